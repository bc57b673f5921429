#include "harness/subjects/detour_mesh.hpp"

#include <cstdlib>
#include <cstring>
#include <new>
#include <type_traits>

#include <DetourAlloc.h>

#include "harness/subjects/subject.hpp"
#include "vicinity/io/tile_data.hpp"

namespace vicinity::subjects {

static_assert(DT_VERTS_PER_POLYGON == 6, "the harness writes tiles for a Detour with 6 corners to a polygon");

namespace {

// getPortalPoints is private. Access is not checked in an explicit instantiation, which hands it to a friend.
using GetPortalPoints = dtStatus (dtNavMeshQuery::*)(dtPolyRef, dtPolyRef, float*, float*, unsigned char&,
                                                     unsigned char&) const;
GetPortalPoints get_portal_points();
template <GetPortalPoints Member>
struct Reveal {
    friend GetPortalPoints get_portal_points() { return Member; }
};
template struct Reveal<&dtNavMeshQuery::getPortalPoints>;

/// One for each edge, two more for each border edge, and two for each end of a connection in the tile's cell.
std::int32_t builders_link_count(const Tile& tile) {
    std::int32_t count = 0;
    for (const Tile::Polygon& polygon : std::span(tile.polygons).first(tile.ground_count()))
        for (const std::uint16_t neighbour : std::span(polygon.neighbours).first(polygon.corner_count))
            count += neighbour >= Tile::border ? 3 : 1;
    for (const Tile::Connection& connection : tile.connections)
        count += connection.side == Tile::no_side ? 4 : 2;
    return std::max(count, 1);
}

/// Detour does not check what its allocator gives it. Too little memory is the machine's trouble, not its.
void* allocate(std::size_t size, dtAllocHint /*hint*/) {
    void* const memory = std::malloc(size);
    if (memory == nullptr && size != 0 && std::get_new_handler() != nullptr) std::get_new_handler()();
    return memory;
}

/// The define adds a pointer in front of a filter's costs, which the library's constructor sets to 1.
void check_filter_layout() {
    alignas(dtQueryFilter) std::array<float, 2 * sizeof(dtQueryFilter)> room{};
    new (room.data()) dtQueryFilter;
    float first = 0;
    std::memcpy(&first, room.data(), sizeof(first));
    const bool library_has_it = first != 1;
    if (library_has_it == std::is_polymorphic_v<dtQueryFilter>) return;
    throw std::runtime_error(std::string("Detour was compiled ") + (library_has_it ? "with" : "without") +
                             " DT_VIRTUAL_QUERYFILTER and this program " +
                             (library_has_it ? "without" : "with") + " it. Give both the same defines");
}

[[maybe_unused]] const bool has_allocator = (dtAllocSetCustom(allocate, std::free), true);

}  // namespace

dtStatus detour_portal_points(const dtNavMeshQuery& query, dtPolyRef from, dtPolyRef to, float* left,
                              float* right) {
    unsigned char type = 0;
    return (query.*get_portal_points())(from, to, left, right, type, type);
}

MeshOptions DetourMesh::fit(MeshOptions options) {
#ifdef DT_POLYREF64
    options.refs = {DT_SALT_BITS, DT_TILE_BITS, DT_POLY_BITS};
#else
    const bool is_narrow = options.refs.width() == 32;
    options.refs = RefLayout::narrow(is_narrow ? 1U << options.refs.tile_bits : 64,
                                     is_narrow ? 1U << options.refs.polygon_bits : 65536);
#endif
    options.max_tiles = std::min({options.max_tiles, 1U << options.refs.tile_bits, max_tile_slots});
    return options;
}

DetourMesh::DetourMesh(const MeshOptions& fitted)
    : mesh_(dtAllocNavMesh(), dtFreeNavMesh), polygon_bits_(fitted.refs.polygon_bits) {
    [[maybe_unused]] static const bool checked = (check_filter_layout(), true);
    // A 32-bit Detour works its tile bits out from the slot count, so that must not fall to the power below.
    const std::uint32_t least_slots = ref_bits == 32 ? (1U << fitted.refs.tile_bits) / 2 + 1 : 1;
    const dtNavMeshParams params{{fitted.origin.x, fitted.origin.y, fitted.origin.z},
                                 fitted.tile_width,
                                 fitted.tile_depth,
                                 static_cast<int>(std::max(fitted.max_tiles, least_slots)),
                                 1 << std::min(polygon_bits_, 30U)};
    dtStatus status = 0;
    guarded([&] { status = mesh_->init(&params); });
    if (dtStatusFailed(status)) throw Unsupported("Detour refuses the mesh's options");
}

std::optional<dtTileRef> DetourMesh::add(Tile tile, dtTileRef restore) {
    if (tile.polygons.size() > std::uint64_t{1} << polygon_bits_)
        return std::nullopt;  // Detour may not check
    if (tile.max_link_count <= 0) tile.max_link_count = builders_link_count(tile);
    Result<std::vector<std::byte>> written = io::write_tile(tile, ref_bits);
    if (!written) throw Unsupported("Detour cannot hold this tile: " + written.error().message);
    return add_data(std::move(*written), restore);
}

std::optional<dtTileRef> DetourMesh::add_data(std::vector<std::byte> data, dtTileRef restore) {
    std::vector<std::byte>& bytes = bytes_.emplace_back(std::move(data));
    dtTileRef ref = 0;
    dtStatus status = 0;
    guarded([&] {
        status = mesh_->addTile(reinterpret_cast<unsigned char*>(bytes.data()),
                                static_cast<int>(bytes.size()), 0, restore, &ref);
    });
    if (dtStatusFailed(status)) return std::nullopt;
    static_cast<void>(tile(ref));
    tiles_.insert(std::upper_bound(tiles_.begin(), tiles_.end(), ref), ref);
    polygons_ever_ += reinterpret_cast<const dtMeshHeader*>(bytes.data())->polyCount;
    return ref;
}

bool DetourMesh::remove(dtTileRef tile) {
    dtStatus status = 0;
    guarded([&] { status = mesh_->removeTile(tile, nullptr, nullptr); });
    std::erase(tiles_, tile);
    return dtStatusSucceed(status);
}

const dtMeshTile& DetourMesh::tile(dtTileRef ref) const {
    const dtMeshTile* const found = mesh_->getTileByRef(ref);
    if (found == nullptr || found->header == nullptr)
        throw SubjectCrash("Detour cannot find its own tile " + std::to_string(ref));
    return *found;
}

DetourMesh::QueryHandle DetourMesh::make_query(int nodes) const {
    QueryHandle query(dtAllocNavMeshQuery(), dtFreeNavMeshQuery);
    if (dtStatusFailed(query->init(mesh_.get(), nodes)))
        throw std::runtime_error("Detour could not make a query");
    return query;
}

}  // namespace vicinity::subjects
