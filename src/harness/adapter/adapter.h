#pragma once

// The C interface between the harness and a Detour. Each function makes one call of Detour's, with its
// arguments and its status. One that this Detour lacks is null.
//
// A single ref has 64 bits. A `void*` list of refs holds Detour's own, of `ref_bits` each.

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Any change to this file raises it.
enum { VICINITY_ADAPTER_VERSION = 1 };

struct VicinityTile {
    int x, y, polygon_count, link_count;
    uint32_t first_free_link;
};

struct VicinityPolygon {
    float corners[6][3];
    int corner_count, flags, is_connection;
    uint32_t first_link;
};

struct VicinityLink {
    uint64_t target;
    uint32_t next;
    uint8_t edge, side, from, to;
};

struct VicinityNode {
    uint64_t ref;
    uint32_t index, parent, state, flags;
    float position[3], cost, total;
};

struct VicinityHit {
    float t, normal[3], cost;
    int edge;
};

/// dtNavMeshCreateParams.
struct VicinityTileSource {
    const uint16_t *vertices, *polygons, *flags;
    const uint8_t* areas;
    int vertex_count, polygon_count, most_corners;
    const uint32_t* detail_meshes;
    const float* detail_vertices;
    const uint8_t* detail_triangles;
    int detail_vertex_count, detail_triangle_count;
    const float *connection_ends, *connection_radii;
    const uint16_t* connection_flags;
    const uint8_t *connection_areas, *connection_ways;
    const uint32_t* connection_ids;
    int connection_count, x, y, layer, has_tree;
    uint32_t id;
    float low[3], high[3], height, radius, climb, cell_size, cell_height;
};

/// An asker is a dtNavMeshQuery with a filter.
struct VicinityQueries {
    uint32_t (*neighbourhood)(void* asker, uint64_t start, const float* centre, float radius, void* refs,
                              void* parents, int* count, int room);
    uint32_t (*walls)(void* asker, uint64_t ref, float* ends, void* refs, int* count, int room);
    uint32_t (*distance)(void* asker, uint64_t start, const float* centre, float radius, float* distance,
                         float* position, float* normal);
    /// dtLocalBoundary::update. Its counts may pass the room, which only that many are copied into.
    uint32_t (*boundary)(void* asker, uint64_t start, const float* centre, float radius, float* ends,
                         int* wall_count, void* refs, int* count, int room);
    uint32_t (*move)(void* asker, uint64_t start, const float* from, const float* to, float* position,
                     void* refs, int* count, int room);
    uint32_t (*height)(void* asker, uint64_t ref, const float* at, float* height);
    uint32_t (*straight)(void* asker, const float* from, const float* to, const void* corridor, int length,
                         float* points, uint8_t* flags, void* refs, int* count, int room, int options);
    uint32_t (*ray)(void* asker, uint64_t start, const float* from, const float* to, struct VicinityHit* hit,
                    void* refs, int* count, int room);
    uint32_t (*ray_with_costs)(void* asker, uint64_t start, const float* from, const float* to,
                               struct VicinityHit* hit, void* refs, int* count, int room, uint64_t previous);

    uint32_t (*nearest)(void* asker, const float* centre, const float* extents, void* ref, float* position);
    uint32_t (*nearest_over)(void* asker, const float* centre, const float* extents, void* ref,
                             float* position, bool* is_over);
    uint32_t (*in_box)(void* asker, const float* centre, const float* extents, void* refs, int* count,
                       int room);
    uint32_t (*closest)(void* asker, uint64_t ref, const float* at, float* position, bool* is_over);
    uint32_t (*closest_on_outline)(void* asker, uint64_t ref, const float* at, float* position);
    uint32_t (*path)(void* asker, uint64_t start, uint64_t goal, const float* from, const float* to,
                     void* refs, int* count, int room);
    uint32_t (*begin_path)(void* asker, uint64_t start, uint64_t goal, const float* from, const float* to,
                           unsigned options);
    uint32_t (*continue_path)(void* asker, int most_steps, int* steps);
    uint32_t (*finish_path)(void* asker, void* refs, int* count, int room);
    uint32_t (*finish_path_on)(void* asker, const void* corridor, int length, void* refs, int* count,
                               int room);
    uint32_t (*around_circle)(void* asker, uint64_t start, const float* centre, float radius, void* refs,
                              void* parents, float* costs, int* count, int room);
    uint32_t (*around_shape)(void* asker, uint64_t start, const float* corners, int corner_count, void* refs,
                             void* parents, float* costs, int* count, int room);
    uint32_t (*path_from_flood)(void* asker, uint64_t goal, void* refs, int* count, int room);
    uint32_t (*random)(void* asker, float (*next)(), void* ref, float* position);
    uint32_t (*random_around)(void* asker, uint64_t start, const float* centre, float radius, float (*next)(),
                              void* ref, float* position);
    uint32_t (*is_closed)(void* asker, uint64_t ref);
    uint32_t (*passes)(void* asker, uint64_t ref);
};

struct VicinityAdapter {
    uint32_t version;
    uint32_t ref_bits;
    uint32_t salt_bits, tile_bits, polygon_bits;  ///< of refs of 64 bits
    bool has_rim_flags;                           ///< dtGetDetailTriEdgeFlags, which tells its age
    const void* detour_function;                  ///< any one, to tell which library it is bound to

    /// Gives what is wrong with the way that it was compiled, or null.
    const char* (*start)(void (*out_of_memory)(), void (*failed_assert)(const char*, const char*, int));

    void* (*new_mesh)();
    void (*free_mesh)(void* mesh);
    uint32_t (*init_mesh)(void* mesh, const float* origin, float width, float depth, int tiles, int polygons);
    uint32_t (*init_mesh_of_tile)(void* mesh, void* data, int size);
    uint32_t (*add_tile)(void* mesh, void* data, int size, uint64_t restore, uint64_t* tile);
    uint32_t (*remove_tile)(void* mesh, uint64_t tile, uint8_t** data, int* size);
    uint32_t (*set_flags)(void* mesh, uint64_t ref, uint16_t flags);
    uint32_t (*get_flags)(void* mesh, uint64_t ref, uint16_t* flags);
    uint32_t (*set_area)(void* mesh, uint64_t ref, uint8_t area);
    uint32_t (*get_area)(void* mesh, uint64_t ref, uint8_t* area);
    bool (*is_valid)(void* mesh, uint64_t ref);
    void (*cell_of)(void* mesh, const float* position, int* x, int* y);
    uint64_t (*tile_at)(void* mesh, int x, int y, int layer);
    uint64_t (*tile_ref_at)(void* mesh, int x, int y, int layer);
    int (*tiles_at)(void* mesh, int x, int y, uint64_t* tiles, int room);  ///< with room for up to 64
    uint32_t (*connection_ends)(void* mesh, uint64_t previous, uint64_t ref, float* start, float* end);
    int (*connection_polygon)(void* mesh, uint64_t ref);  ///< its index in its tile, or -1
    int (*state_size)(void* mesh, uint64_t tile);
    uint32_t (*store_state)(void* mesh, uint64_t tile, uint8_t* data, int size);
    uint32_t (*restore_state)(void* mesh, uint64_t tile, const uint8_t* data, int size);

    /// Null if there is none. Otherwise it is the `tile` of the next three.
    const void* (*read_tile)(void* mesh, uint64_t ref, struct VicinityTile* read);
    void (*read_polygon)(const void* tile, int index, struct VicinityPolygon* read);
    void (*read_link)(const void* tile, uint32_t index, struct VicinityLink* read);
    void (*drop_links)(void* mesh, const void* tile, uint64_t into_tile);

    /// Null if it refuses.
    uint8_t* (*build_tile)(const struct VicinityTileSource* source, int* size);
    void (*free_data)(void* data);
    bool (*swap_header)(uint8_t* data, int size);
    bool (*swap_data)(uint8_t* data, int size);

    void* (*new_asker)();
    void (*free_asker)(void* asker);
    uint32_t (*init_asker)(void* asker, void* mesh, int nodes);
    void (*set_filter)(void* asker, uint16_t include, uint16_t exclude, const float* costs);  ///< 64 costs
    uint32_t (*portal)(void* asker, uint64_t from, uint64_t to, float* left, float* right);
    void* (*pool_of)(void* asker);
    struct VicinityQueries queries;

    /// Nodes are numbered from 1, and 0 is none.
    void* (*new_pool)(int capacity, int buckets);
    void (*free_pool)(void* pool);
    uint32_t (*get_node)(void* pool, uint64_t ref, uint8_t state);
    uint32_t (*find_node)(void* pool, uint64_t ref, uint8_t state);
    uint32_t (*find_nodes)(void* pool, uint64_t ref, uint32_t* nodes, int room);  ///< with room for up to 8
    void (*read_node)(void* pool, uint32_t node, struct VicinityNode* read);
    void (*mark_node)(void* pool, uint32_t node, uint32_t parent, float total);
    uint32_t (*first_node)(void* pool, uint32_t bucket);
    uint32_t (*next_node)(void* pool, uint32_t node);
    uint32_t (*node_count)(void* pool);
    void (*clear_pool)(void* pool);

    void* (*new_queue)(int capacity);
    void (*free_queue)(void* queue);
    void (*push)(void* queue, void* pool, uint32_t node);
    void (*modify)(void* queue, void* pool, uint32_t node);
    uint32_t (*top)(void* queue, void* pool);
    uint32_t (*pop)(void* queue, void* pool);
    bool (*is_empty)(void* queue);
    void (*clear_queue)(void* queue);

    bool (*overlap)(const float* a, int a_count, const float* b, int b_count);
};

/// All that a module exports.
const struct VicinityAdapter* vicinity_adapter();

#ifdef __cplusplus
}
#endif
