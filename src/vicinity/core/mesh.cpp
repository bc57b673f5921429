#include "vicinity/core/mesh.hpp"

#include <atomic>
#include <limits>
#include <string>

#include "vicinity/core/detail/floats.hpp"
#include "vicinity/core/detail/nearest_point.hpp"
#include "vicinity/core/mesh/linking.hpp"
#include "vicinity/core/mesh/mesh_state.hpp"
#include "vicinity/core/mesh/overlap_lists.hpp"
#include "vicinity/core/mesh/own_mesh_view.hpp"

namespace vicinity {

using detail::StoredPolygon;
using detail::TileState;

namespace {

double distance_squared(const detail::Box& box, const Vec3& point) noexcept {
    const double x = std::max({0.0, double{box.min_x} - point.x, double{point.x} - box.max_x});
    const double z = std::max({0.0, double{box.min_z} - point.z, double{point.z} - box.max_z});
    return x * x + z * z;
}

/// Takes a tile off the grid, and out of the other tiles' links and lists. Gives how many links those lose.
std::size_t detach(detail::TileGrid& grid, const TileState& gone) noexcept {
    std::size_t links = 0;
    grid.for_each_neighbour(gone, [&](TileState& other, std::uint8_t /*side*/) {
        links += other.remove_links_to(gone);
        forget_overlaps(other, gone);
    });
    grid.for_each_stray_meeting(gone, [&gone](TileState& other) { forget_overlaps(other, gone); });
    grid.erase(gone);
    return links;
}

/// Undoes the adding of a tile that is refused halfway, or for which an allocation throws.
struct Undo {
    detail::TileGrid& grid;
    const std::unique_ptr<TileState>& tile;  ///< null once the mesh has taken it
    ~Undo() {
        if (tile) detach(grid, *tile);
    }
};

void attach(detail::TileGrid& grid, TileState& added, float tolerance, detail::LinkRoom& room) {
    grid.insert(added);
    land_starts(added, room);
    land_ends(added, added, Tile::no_side, room);
    list_overlaps_within(added, tolerance);
    grid.for_each_neighbour(added, [&](TileState& other, std::uint8_t side) {
        if (room.is_overdrawn()) return;
        link_borders(added, other, side, room);
        link_borders(other, added, detail::opposite(side), room);
        land_ends(other, added, detail::opposite(side), room);
        land_ends(added, other, side, room);
        list_overlaps_between(added, other, tolerance);
    });
    grid.for_each_stray_meeting(added,
                                [&](TileState& other) { list_overlaps_between(added, other, tolerance); });
}

}  // namespace

std::uint64_t detail::MeshState::fresh_stamp() noexcept {
    static std::atomic<std::uint64_t> last = 0;
    return ++last;
}

Mesh::Mesh(std::unique_ptr<detail::MeshState> state) noexcept : state_(std::move(state)) {}
Mesh::Mesh(Mesh&&) noexcept = default;
Mesh& Mesh::operator=(Mesh&&) noexcept = default;
Mesh::~Mesh() = default;

Result<Mesh> Mesh::create(const MeshOptions& options) {
    if (std::optional<Error> error = validate(options)) return std::move(*error);
    return Mesh(std::make_unique<detail::MeshState>(options));
}

Result<TileRef> Mesh::add_tile(const Tile& tile, TileRef restore) {
    const auto refuse = [&tile](const std::string& why) {
        return Error{"tile (" + std::to_string(tile.x) + ", " + std::to_string(tile.y) + ", layer " +
                     std::to_string(tile.layer) + "): " + why};
    };
    if (const std::optional<Error> error = validate(tile)) return refuse(error->message);
    if (tile_at(tile.x, tile.y, tile.layer) != TileRef::none) return refuse("another tile is in its place");
    const Result<TileRef> ref = state_->slots.choose(tile.polygons.size(), restore);
    if (!ref) return refuse(ref.error().message);

    auto made = std::make_unique<TileState>(tile, *ref, options().refs.width());
    if (const std::optional<Error> excess = state_->find_excess(*made)) return refuse(excess->message);
    state_->slots.reserve(*ref);

    const Undo undo{state_->grid, made};
    const auto most_links = static_cast<std::int64_t>(state_->most_links_with(*made));
    detail::LinkRoom room{most_links - static_cast<std::int64_t>(state_->link_count + made->link_count),
                          most_links};
    // Removals may have left the mesh over its limit, and a tile that links to nothing does no harm then.
    const std::int64_t before = room.left = std::max<std::int64_t>(room.left, 0);
    const std::size_t inner_links = made->link_count;
    attach(state_->grid, *made, options().tolerance, room);
    if (room.is_overdrawn()) {
        return refuse(
            "so many border edges or off-mesh ends lie over one another that the mesh would pass its "
            "limit of " +
            std::to_string(most_links) + " links");
    }
    state_->link_count += inner_links + static_cast<std::size_t>(before - room.left);
    state_->polygon_count += made->polygons.size();
    state_->slots.insert(std::move(made));
    state_->stamp = detail::MeshState::fresh_stamp();
    return *ref;
}

bool Mesh::remove_tile(TileRef tile) noexcept {
    const TileState* const gone = state_->slots.find(tile);
    if (gone == nullptr) return false;

    state_->link_count -= gone->link_count + detach(state_->grid, *gone);
    state_->polygon_count -= gone->polygons.size();
    state_->slots.erase(*gone);
    state_->stamp = detail::MeshState::fresh_stamp();
    return true;
}

bool Mesh::set_flags(PolyRef polygon, std::uint16_t flags) noexcept {
    StoredPolygon* const found = state_->slots.find(polygon);
    if (found != nullptr) found->flags = flags;
    return found != nullptr;
}

const MeshOptions& Mesh::options() const noexcept {
    return state_->options;
}

std::vector<TileRef> Mesh::tiles() const {
    std::vector<TileRef> refs;
    for (const auto& slot : state_->slots.all()) {
        if (slot.tile) refs.push_back(slot.tile->ref);
    }
    return refs;
}

TileRef Mesh::tile_at(std::int32_t x, std::int32_t y, std::int32_t layer) const noexcept {
    const TileState* const tile =
        state_->grid.find_at(x, y, [layer](const TileState& each) { return each.layer == layer; });
    return tile != nullptr ? tile->ref : TileRef::none;
}

std::size_t Mesh::polygon_count(TileRef tile) const noexcept {
    const TileState* const found = state_->slots.find(tile);
    return found == nullptr ? 0 : found->polygons.size();
}

PolyRef Mesh::polygon_ref(TileRef tile, std::size_t index) const noexcept {
    return index < polygon_count(tile) ? PolyRef{static_cast<std::uint64_t>(tile) + index} : PolyRef::none;
}

std::optional<Polygon> Mesh::polygon(PolyRef ref) const noexcept {
    const StoredPolygon* const polygon = state_->slots.find(ref);
    if (polygon == nullptr) return std::nullopt;
    return polygon->polygon();
}

std::vector<Link> Mesh::links(PolyRef ref) const {
    std::vector<Link> found;
    const StoredPolygon* const polygon = state_->slots.find(ref);
    if (polygon == nullptr) return found;
    found.reserve(polygon->ground_link_count);
    for (const detail::StoredLink& link : polygon->tile->links_of(*polygon)) {
        found.push_back({link.target->ref, link.edge, link.side, link.from, link.to,
                         polygon->tile->portal_of(*polygon, link).ends()});
    }
    return found;
}

std::optional<Portal> Mesh::portal_points(PolyRef from, PolyRef to) const noexcept {
    const std::optional<detail::ExactPortal> portal = portal_between(
        detail::OwnMeshView(*this), static_cast<std::uint64_t>(from), static_cast<std::uint64_t>(to));
    if (!portal) return std::nullopt;
    return portal->ends();
}

PolyRef Mesh::nearest_polygon(const Vec3& point) const noexcept {
    if (!detail::is_finite(point)) return PolyRef::none;
    std::pair nearest{std::numeric_limits<double>::infinity(), PolyRef::none};
    state_->grid.for_each_near(point, nearest.first, [&](const TileState& tile) {
        if (distance_squared(tile.bounds, point) > nearest.first) return;
        // Those underfoot go first, since they rule out most of the others.
        for (const bool underfoot : {true, false}) {
            const auto due = [&] {
                detail::Space space = detail::Space::within(point, std::sqrt(nearest.first));
                return underfoot ? detail::Space{{point.x, point.x}, space.y, {point.z, point.z}} : space;
            };
            detail::Space space = due();
            tile.box_index.all_meeting(space, [&](std::uint32_t index) {
                const detail::Space box = tile.boxes[index].space();
                const double level = box.level_gap_squared(point);
                const double rise = box.y.gap(point.y);
                if ((level == 0) != underfoot || std::max(level, rise * rise) > nearest.first) return true;
                const StoredPolygon& polygon = tile.polygons[index];
                nearest = std::min(
                    nearest,
                    {detail::nearest_point_on<detail::OwnMeshView<>>(&polygon, point).distance_squared(),
                     polygon.ref});
                space = due();
                return true;
            });
        }
    });
    return nearest.second;
}

}  // namespace vicinity
