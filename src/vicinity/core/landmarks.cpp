#include <numeric>

#include "vicinity/core/mesh/landmark_table.hpp"

namespace vicinity {
namespace detail {
namespace {

Vec3 middle_of(const StoredPolygon* polygon) noexcept {
    Vec3 middle = polygon->first_corner[0];
    for (std::size_t i = 1; i < polygon->corner_count; ++i)
        middle = point_between(middle, polygon->first_corner[i], 1 / static_cast<float>(i + 1));
    return middle;
}

/// Flags may change, so they are not looked at.
struct EveryPolygon : OwnMeshView<> {
    using OwnMeshView::OwnMeshView;
    static bool passes(Polygon /*polygon*/) noexcept { return true; }
};

/// Spreads evenly, and prefers the line that is shortest to a polygon's middle.
struct OutwardGuide {
    static StraightAim aim(const StoredPolygon* polygon, const Portal& /*portal*/) noexcept {
        return {middle_of(polygon), 1};
    }
};

class Survey {
public:
    Survey(const Mesh& mesh, LandmarkTable& table, std::size_t largest_island)
        : view_(mesh),
          table_(table),
          nodes_(largest_island),
          least_(table.bearings.size(), std::numeric_limits<float>::max()) {}

    /// Each landmark is the polygon that is farthest from those before it.
    void place_landmarks(std::span<const StoredPolygon* const> polygons, LandmarkTable::Island& island) {
        const StoredPolygon* landmark = polygons[0];
        float widest = 0;
        for (const auto& node : spread_from(landmark)) {
            if (node.payload.crossing.cost > widest) landmark = node.ref;
            widest = std::max(widest, node.payload.crossing.cost);
        }
        // No two of its points are over twice as far apart, but for the polygons at the ends.
        island.step = std::clamp(4 * widest / Bearings::farthest, 1e-20F, 1e30F);
        for (std::size_t i = 0; i < Bearings::count; ++i) {
            for (const StoredPolygon* polygon : polygons)
                table_.bearings[table_.index_of(polygon)].distances[i] = 0xffff;
            for (const auto& node : spread_from(landmark)) note(i, node.payload, island.step);
            landmark =
                *std::max_element(polygons.begin(), polygons.end(), [this](const auto* a, const auto* b) {
                    return least_[table_.index_of(a)] < least_[table_.index_of(b)];
                });
        }
    }

private:
    std::span<OwnPathNodes::Node> spread_from(const StoredPolygon* landmark) {
        const auto price = [](const auto&... /*unused*/) { return 1.0F; };
        WedgeSearch(view_, nodes_, max_search_nodes, price, OutwardGuide())
            .run(landmark, middle_of(landmark), nullptr);
        return nodes_.reached.nodes();
    }

    void note(std::size_t landmark, const OwnPathNodes::Reached& reached, float step) {
        const StoredPolygon* const polygon = reached.polygon;
        const Vec3 middle = middle_of(polygon);
        const Vec3& entry = reached.crossing.point;
        const float last = length_between(entry, middle);
        const float distance = reached.crossing.cost + last;
        const auto slope = [&](float offset) {
            return std::min(1.0F, std::max(-1.0F, offset / (last + 1e-30F)));
        };
        const float x = slope(middle.x - entry.x);
        const float z = slope(middle.z - entry.z);
        const float at_corner =
            distance + x * (polygon->anchor_x - middle.x) + z * (polygon->anchor_z - middle.z);

        const std::size_t index = table_.index_of(polygon);
        Bearings& bearings = table_.bearings[index];
        bearings.distances[landmark] =
            static_cast<std::uint16_t>(std::min(Bearings::farthest, std::max(0.0F, at_corner / step)));
        bearings.along_x[landmark] = static_cast<std::int8_t>(x * Bearings::full_slope);
        bearings.along_z[landmark] = static_cast<std::int8_t>(z * Bearings::full_slope);
        least_[index] = std::min(least_[index], distance);
    }

    EveryPolygon view_;
    LandmarkTable& table_;
    OwnPathNodes nodes_;
    std::vector<float> least_;  ///< each polygon's distance from its nearest landmark
};

/// Numbers the islands, and gives their polygons.
std::vector<std::vector<const StoredPolygon*>> find_islands(const Mesh& mesh, LandmarkTable& table) {
    const OwnMeshView<> view(mesh);
    std::vector<const StoredPolygon*> polygons;
    for (const Slots::Slot& slot : MeshState::of(mesh).slots.all())
        for (const StoredPolygon& polygon : slot.polygons) polygons.push_back(&polygon);
    std::vector<std::size_t> leaders(polygons.size());
    std::iota(leaders.begin(), leaders.end(), 0);
    const auto leader_of = [&leaders](std::size_t index) {
        while (leaders[index] != index) index = leaders[index] = leaders[leaders[index]];
        return index;
    };
    for (std::size_t i = 0; i < polygons.size(); ++i) {
        for (const StoredLink& link : OwnMeshView<>::links(polygons[i])) {
            const std::size_t a = leader_of(i);
            const std::size_t b = leader_of(table.index_of(link.target));
            leaders[std::max(a, b)] = std::min(a, b);
        }
    }

    std::vector<std::vector<const StoredPolygon*>> islands;
    for (std::size_t i = 0; i < polygons.size(); ++i) {
        if (leader_of(i) == i) {
            table.bearings[i].island = static_cast<std::uint32_t>(islands.size());
            islands.emplace_back();
            table.islands.emplace_back();
        }
        const std::uint32_t island = table.bearings[i].island = table.bearings[leader_of(i)].island;
        islands[island].push_back(polygons[i]);
        if (!polygons[i]->off_mesh) continue;
        for (const StoredLink& link : OwnMeshView<>::links(polygons[i]))
            table.islands[island].is_two_way &=
                first_link(view, link.target, OwnMeshView<>::ref(polygons[i])) != nullptr;
    }
    return islands;
}

}  // namespace

LandmarkTable::LandmarkTable(const MeshState& mesh)
    : mesh_stamp(mesh.stamp), layout(mesh.options.refs), bearings(mesh.polygon_count) {
    std::size_t count = 0;
    for (const Slots::Slot& slot : mesh.slots.all())
        firsts.push_back(static_cast<std::uint32_t>(std::exchange(count, count + slot.polygons.size())));
}

}  // namespace detail

Landmarks::Landmarks(const Mesh& mesh)
    : table_(std::make_unique<detail::LandmarkTable>(detail::MeshState::of(mesh))) {
    const auto islands = detail::find_islands(mesh, *table_);
    table_->islands.shrink_to_fit();
    std::size_t largest = 1;
    for (const auto& polygons : islands) largest = std::max(largest, polygons.size());
    detail::Survey survey(mesh, *table_, largest);
    for (std::size_t i = 0; i < islands.size(); ++i)
        if (islands[i].size() > 2) survey.place_landmarks(islands[i], table_->islands[i]);
}

Landmarks::Landmarks(Landmarks&&) noexcept = default;
Landmarks& Landmarks::operator=(Landmarks&&) noexcept = default;
Landmarks::~Landmarks() = default;

bool Landmarks::is_current(const Mesh& mesh) const noexcept {
    return table_ && table_->mesh_stamp == detail::MeshState::of(mesh).stamp;
}

bool Landmarks::are_on_different_islands(const Mesh& mesh, PolyRef a, PolyRef b) const noexcept {
    const detail::StoredPolygon* const first = detail::MeshState::of(mesh).slots.find(a);
    const detail::StoredPolygon* const second = detail::MeshState::of(mesh).slots.find(b);
    return is_current(mesh) && first != nullptr && second != nullptr &&
           table_->bearings[table_->index_of(first)].island !=
               table_->bearings[table_->index_of(second)].island;
}

}  // namespace vicinity
