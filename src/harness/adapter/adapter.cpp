// All of the harness that is compiled against a user's Detour. It needs no other library.

#include <stdlib.h>
#include <string.h>

#include <new>

#include <DetourAlloc.h>
#include <DetourCommon.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNode.h>

#include "queries.hpp"

// Only a Detour that was built with asserts has it.
[[gnu::weak]] void dtAssertFailSetCustom(void (*handler)(const char*, const char*, int));

// A function that may not be declared is looked for in the namespace of its argument.
struct VicinityByte {
    operator unsigned char() const;
};
template <class Byte>
constexpr bool vicinity_has_rim_flags = requires { dtGetDetailTriEdgeFlags(Byte{}, 0); };

static_assert(DT_VERTS_PER_POLYGON == 6, "the harness writes tiles for a Detour with 6 corners to a polygon");

namespace vicinity::adapter {
namespace {

// Access is not checked in an explicit instantiation, which hands a private member to a friend.
using GetPortalPoints = dtStatus (dtNavMeshQuery::*)(dtPolyRef, dtPolyRef, float*, float*, unsigned char&,
                                                     unsigned char&) const;
GetPortalPoints get_portal_points();
template <GetPortalPoints Member>
struct RevealPortal {
    friend GetPortalPoints get_portal_points() { return Member; }
};
template struct RevealPortal<&dtNavMeshQuery::getPortalPoints>;

#ifdef VICINITY_WITH_CROWD
struct Remembered {
    const dtPolyRef* refs;
    int count;
    size_t bytes;  ///< of the array
};
Remembered polygons_of(const dtLocalBoundary& boundary);
template <auto Polygons, auto Count>
struct RevealPolygons {
    friend Remembered polygons_of(const dtLocalBoundary& boundary) {
        return {boundary.*Polygons, boundary.*Count, sizeof(boundary.*Polygons)};
    }
};
template struct RevealPolygons<&dtLocalBoundary::m_polys, &dtLocalBoundary::m_npolys>;

/// It has no status. One that remembers no polygon is not valid.
uint32_t update_boundary(void* held, uint64_t start, const float* centre, float radius, float* ends,
                         int* wall_count, void* refs, int* count, int room) {
    auto& [query, filter, boundary] = *static_cast<Asker*>(held);
    boundary.update(ref_of(start), centre, radius, &query, &filter);
    *wall_count = boundary.getSegmentCount();
    for (int i = 0; i < dtMin(*wall_count, room); ++i)
        memcpy(ends + 6 * i, boundary.getSegment(i), 6 * sizeof(float));
    const Remembered polygons = polygons_of(boundary);
    *count = static_cast<size_t>(polygons.count) <= polygons.bytes / sizeof(dtPolyRef) ? polygons.count : -1;
    for (int i = 0; i < dtMin(*count, room); ++i) list(refs)[i] = polygons.refs[i];
    return *count == 0 ? DT_FAILURE | DT_INVALID_PARAM : DT_SUCCESS;
}
#endif

void (*on_out_of_memory)() = nullptr;

/// Detour does not check what its allocator gives it. Too little memory is the machine's trouble, not its.
void* allocate(size_t size) {
    void* const memory = malloc(size);
    if (memory == nullptr && size != 0) on_out_of_memory();
    return memory;
}

/// Stock reads a node's position unset if its portal is missing, and a finding must not hang on what lay
/// there. Zeros would hide a fork that forgets to clear something. A pool's nodes are used from its start.
void* allocate_for_detour(size_t size, dtAllocHint hint) {
    constexpr size_t most_filled = 1 << 16;
    void* const memory = allocate(size);
    if (memory != nullptr && hint == DT_ALLOC_PERM)
        memset(memory, 0x41, size < most_filled ? size : most_filled);
    return memory;
}

template <class T>
void* make(auto... arguments) {
    return new (allocate(sizeof(T))) T(arguments...);
}

template <class T>
void destroy(void* made) {
    static_cast<T*>(made)->~T();
    free(made);
}

const char* start(void (*out_of_memory)(), void (*failed_assert)(const char*, const char*, int)) {
    on_out_of_memory = out_of_memory;
    dtAllocSetCustom(
        [](auto size, dtAllocHint hint) { return allocate_for_detour(static_cast<size_t>(size), hint); },
        free);
    if (dtAssertFailSetCustom != nullptr) dtAssertFailSetCustom(failed_assert);

    // The define adds a pointer in front of a filter's costs, which the library's constructor sets to 1.
    alignas(dtQueryFilter) float room[2 * sizeof(dtQueryFilter)]{};
    new (room) dtQueryFilter;
    float first = 0;
    memcpy(&first, room, sizeof(first));
    if ((first != 1) == __is_polymorphic(dtQueryFilter)) return nullptr;
    return "Detour and its adapter differ in DT_VIRTUAL_QUERYFILTER. Give both the same defines";
}

dtNavMesh& nav(void* mesh) {
    return *static_cast<dtNavMesh*>(mesh);
}

dtNodePool& nodes(void* pool) {
    return *static_cast<dtNodePool*>(pool);
}

dtNodeQueue& heap(void* queue) {
    return *static_cast<dtNodeQueue*>(queue);
}

dtMeshTile* tile_of(const void* tile) {
    return static_cast<dtMeshTile*>(const_cast<void*>(tile));
}

void fill_mesh(VicinityAdapter& table) {
    table.new_mesh = []() -> void* { return dtAllocNavMesh(); };
    table.free_mesh = [](void* mesh) { dtFreeNavMesh(&nav(mesh)); };
    table.init_mesh = [](void* mesh, const float* origin, float width, float depth, int tiles, int polygons) {
        const dtNavMeshParams params{{origin[0], origin[1], origin[2]}, width, depth, tiles, polygons};
        return nav(mesh).init(&params);
    };
    table.init_mesh_of_tile = [](void* mesh, void* data, int size) {
        return nav(mesh).init(static_cast<uint8_t*>(data), size, 0);
    };
    table.add_tile = [](void* mesh, void* data, int size, uint64_t restore, uint64_t* tile) {
        dtTileRef ref = 0;
        const dtStatus status =
            nav(mesh).addTile(static_cast<uint8_t*>(data), size, 0, ref_of(restore), &ref);
        *tile = ref;
        return status;
    };
    table.remove_tile = [](void* mesh, uint64_t tile, uint8_t** data, int* size) {
        return nav(mesh).removeTile(ref_of(tile), data, size);
    };
    table.set_flags = [](void* mesh, uint64_t ref, uint16_t flags) {
        return nav(mesh).setPolyFlags(ref_of(ref), flags);
    };
    table.get_flags = [](void* mesh, uint64_t ref, uint16_t* flags) {
        return nav(mesh).getPolyFlags(ref_of(ref), flags);
    };
    table.set_area = [](void* mesh, uint64_t ref, uint8_t area) {
        return nav(mesh).setPolyArea(ref_of(ref), area);
    };
    table.get_area = [](void* mesh, uint64_t ref, uint8_t* area) {
        return nav(mesh).getPolyArea(ref_of(ref), area);
    };
    table.is_valid = [](void* mesh, uint64_t ref) { return nav(mesh).isValidPolyRef(ref_of(ref)); };
    table.cell_of = [](void* mesh, const float* position, int* x, int* y) {
        nav(mesh).calcTileLoc(position, x, y);
    };
    table.tile_at = [](void* mesh, int x, int y, int layer) -> uint64_t {
        return nav(mesh).getTileRef(nav(mesh).getTileAt(x, y, layer));
    };
    table.tile_ref_at = [](void* mesh, int x, int y, int layer) -> uint64_t {
        return nav(mesh).getTileRefAt(x, y, layer);
    };
    table.tiles_at = [](void* mesh, int x, int y, uint64_t* tiles, int room) {
        const dtMeshTile* found[128]{};
        const int count = static_cast<const dtNavMesh&>(nav(mesh)).getTilesAt(x, y, found, room);
        for (int i = 0; i < dtMin(count, room); ++i) tiles[i] = nav(mesh).getTileRef(found[i]);
        return count;
    };
    table.connection_ends = [](void* mesh, uint64_t previous, uint64_t ref, float* from, float* to) {
        return nav(mesh).getOffMeshConnectionPolyEndPoints(ref_of(previous), ref_of(ref), from, to);
    };
    table.connection_polygon = [](void* mesh, uint64_t ref) {
        const dtOffMeshConnection* const found = nav(mesh).getOffMeshConnectionByRef(ref_of(ref));
        return found == nullptr ? -1 : found->poly;
    };
    table.state_size = [](void* mesh, uint64_t tile) {
        return nav(mesh).getTileStateSize(nav(mesh).getTileByRef(ref_of(tile)));
    };
    table.store_state = [](void* mesh, uint64_t tile, uint8_t* data, int size) {
        return nav(mesh).storeTileState(nav(mesh).getTileByRef(ref_of(tile)), data, size);
    };
    table.restore_state = [](void* mesh, uint64_t tile, const uint8_t* data, int size) {
        return nav(mesh).restoreTileState(tile_of(nav(mesh).getTileByRef(ref_of(tile))), data, size);
    };
}

void fill_tiles(VicinityAdapter& table) {
    table.read_tile = [](void* mesh, uint64_t ref, VicinityTile* read) -> const void* {
        const dtMeshTile* const tile = nav(mesh).getTileByRef(ref_of(ref));
        if (tile == nullptr || tile->header == nullptr) return nullptr;
        const dtMeshHeader& header = *tile->header;
        *read = {header.x, header.y, header.polyCount, header.maxLinkCount, tile->linksFreeList};
        return tile;
    };
    table.read_polygon = [](const void* tile, int index, VicinityPolygon* read) {
        const dtPoly& poly = tile_of(tile)->polys[index];
        *read = {{},
                 dtMin<int>(poly.vertCount, 6),
                 poly.flags,
                 poly.getType() != DT_POLYTYPE_GROUND,
                 poly.firstLink};
        for (int i = 0; i < read->corner_count; ++i)
            memcpy(read->corners[i], tile_of(tile)->verts + 3 * poly.verts[i], sizeof(read->corners[i]));
    };
    table.read_link = [](const void* tile, uint32_t index, VicinityLink* read) {
        const dtLink& link = tile_of(tile)->links[index];
        *read = {link.ref, link.next, link.edge, link.side, link.bmin, link.bmax};
    };
    table.drop_links = [](void* mesh, const void* held, uint64_t into_tile) {
        dtMeshTile& tile = *tile_of(held);
        for (int i = 0; i < tile.header->polyCount; ++i) {
            for (unsigned* index = &tile.polys[i].firstLink; *index != DT_NULL_LINK;) {
                dtLink& link = tile.links[*index];
                if (nav(mesh).decodePolyIdTile(link.ref) != nav(mesh).decodePolyIdTile(ref_of(into_tile))) {
                    index = &link.next;
                    continue;
                }
                dtSwap(tile.linksFreeList, *index);
                dtSwap(link.next, *index);
            }
        }
    };
    table.build_tile = [](const VicinityTileSource* from, int* size) -> uint8_t* {
        dtNavMeshCreateParams to{};
        to.verts = from->vertices, to.vertCount = from->vertex_count, to.nvp = from->most_corners;
        to.polys = from->polygons, to.polyFlags = from->flags, to.polyAreas = from->areas,
        to.polyCount = from->polygon_count;
        to.detailMeshes = from->detail_meshes, to.detailVerts = from->detail_vertices,
        to.detailTris = from->detail_triangles;
        to.detailVertsCount = from->detail_vertex_count, to.detailTriCount = from->detail_triangle_count;
        to.offMeshConVerts = from->connection_ends, to.offMeshConRad = from->connection_radii;
        to.offMeshConFlags = from->connection_flags, to.offMeshConAreas = from->connection_areas;
        to.offMeshConDir = from->connection_ways, to.offMeshConUserID = from->connection_ids;
        to.offMeshConCount = from->connection_count, to.userId = from->id,
        to.buildBvTree = from->has_tree != 0;
        to.tileX = from->x, to.tileY = from->y, to.tileLayer = from->layer, to.cs = from->cell_size,
        to.ch = from->cell_height;
        to.walkableHeight = from->height, to.walkableRadius = from->radius, to.walkableClimb = from->climb;
        memcpy(to.bmin, from->low, sizeof(to.bmin));
        memcpy(to.bmax, from->high, sizeof(to.bmax));
        uint8_t* data = nullptr;
        return dtCreateNavMeshData(&to, &data, size) ? data : nullptr;
    };
    table.free_data = dtFree;
    table.swap_header = dtNavMeshHeaderSwapEndian;
    table.swap_data = dtNavMeshDataSwapEndian;
}

void fill_queries(VicinityAdapter& table) {
    table.new_asker = make<Asker>;
    table.free_asker = destroy<Asker>;
    table.init_asker = [](void* asker, void* mesh, int count) {
        return static_cast<Asker*>(asker)->query.init(&nav(mesh), count);
    };
    table.set_filter = [](void* asker, uint16_t include, uint16_t exclude, const float* costs) {
        dtQueryFilter& filter = static_cast<Asker*>(asker)->filter = dtQueryFilter();
        // The constructor's own values are tried too.
        if (include != 0xffff) filter.setIncludeFlags(include);
        if (exclude != 0) filter.setExcludeFlags(exclude);
        for (int area = 0; costs != nullptr && area < 64; ++area) filter.setAreaCost(area, costs[area]);
    };
    table.portal = [](void* asker, uint64_t from, uint64_t to, float* left, float* right) {
        unsigned char type = 0;
        return (static_cast<Asker*>(asker)->query.*get_portal_points())(ref_of(from), ref_of(to), left, right,
                                                                        type, type);
    };
    table.pool_of = [](void* asker) -> void* { return static_cast<Asker*>(asker)->query.getNodePool(); };
    table.queries = queries_of<Asker>();
#ifdef VICINITY_WITH_CROWD
    table.queries.boundary = update_boundary;
#endif
}

uint32_t from_one(dtNodeIndex index) {
    return index == DT_NULL_IDX ? 0 : index + 1U;
}

void fill_parts(VicinityAdapter& table) {
    table.new_pool = make<dtNodePool, int, int>;
    table.free_pool = destroy<dtNodePool>;
    table.get_node = [](void* pool, uint64_t ref, uint8_t state) {
        return nodes(pool).getNodeIdx(nodes(pool).getNode(static_cast<dtPolyRef>(ref), state));
    };
    table.find_node = [](void* pool, uint64_t ref, uint8_t state) {
        return nodes(pool).getNodeIdx(nodes(pool).findNode(static_cast<dtPolyRef>(ref), state));
    };
    table.find_nodes = [](void* pool, uint64_t ref, uint32_t* indices, int room) {
        dtNode* found[16]{};
        const unsigned count = nodes(pool).findNodes(static_cast<dtPolyRef>(ref), found, room);
        for (int i = 0; i < dtMin(static_cast<int>(count), room); ++i)
            indices[i] = nodes(pool).getNodeIdx(found[i]);
        return count;
    };
    table.read_node = [](void* pool, uint32_t index, VicinityNode* read) {
        const dtNode& node = *nodes(pool).getNodeAtIdx(index);
        *read = {node.id,    nodes(pool).getNodeIdx(&node),           node.pidx, node.state,
                 node.flags, {node.pos[0], node.pos[1], node.pos[2]}, node.cost, node.total};
    };
    table.mark_node = [](void* pool, uint32_t index, uint32_t parent, float total) {
        dtNode& node = *nodes(pool).getNodeAtIdx(index);
        node.cost = static_cast<float>(parent);
        node.total = total;
        node.pidx = parent & 0xffffff;
        node.flags = DT_NODE_CLOSED;
    };
    table.first_node = [](void* pool, uint32_t bucket) {
        return from_one(nodes(pool).getFirst(static_cast<int>(bucket)));
    };
    table.next_node = [](void* pool, uint32_t index) {
        return from_one(nodes(pool).getNext(static_cast<int>(index) - 1));
    };
    table.node_count = [](void* pool) { return static_cast<uint32_t>(nodes(pool).getNodeCount()); };
    table.clear_pool = [](void* pool) { nodes(pool).clear(); };

    table.new_queue = make<dtNodeQueue, int>;
    table.free_queue = destroy<dtNodeQueue>;
    table.push = [](void* queue, void* pool, uint32_t index) {
        heap(queue).push(nodes(pool).getNodeAtIdx(index));
    };
    table.modify = [](void* queue, void* pool, uint32_t index) {
        heap(queue).modify(nodes(pool).getNodeAtIdx(index));
    };
    table.top = [](void* queue, void* pool) { return nodes(pool).getNodeIdx(heap(queue).top()); };
    table.pop = [](void* queue, void* pool) { return nodes(pool).getNodeIdx(heap(queue).pop()); };
    table.is_empty = [](void* queue) { return heap(queue).empty(); };
    table.clear_queue = [](void* queue) { heap(queue).clear(); };
    table.overlap = dtOverlapPolyPoly2D;
}

}  // namespace
}  // namespace vicinity::adapter

[[gnu::visibility("default")]] const VicinityAdapter* vicinity_adapter() {
    using namespace vicinity::adapter;
    static VicinityAdapter table;
    if (table.version != 0) return &table;
    table = {VICINITY_ADAPTER_VERSION, 8 * sizeof(dtPolyRef)};
#ifdef DT_POLYREF64
    table.salt_bits = DT_SALT_BITS, table.tile_bits = DT_TILE_BITS, table.polygon_bits = DT_POLY_BITS;
#endif
    table.detour_function = reinterpret_cast<const void*>(dtAllocNavMesh);
    table.has_rim_flags = vicinity_has_rim_flags<VicinityByte>;
    table.start = start;
    fill_mesh(table);
    fill_tiles(table);
    fill_queries(table);
    fill_parts(table);
    return &table;
}
