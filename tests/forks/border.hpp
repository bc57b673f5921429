// What the stand-ins that link tile borders share.
#pragma once

#include <cmath>

#include "fork.hpp"

namespace forks {

// The coordinate that varies along a border.
inline int border_axis(int side) {
    return side % 4 == 0 ? 2 : 0;
}

inline int opposite(int side) {
    return (side + 4) % 8;
}

inline int stock_connecting_polys(const dtNavMesh* mesh, const float* start, const float* end,
                                  const dtMeshTile* tile, int side, dtPolyRef* refs, float* shares,
                                  int room) {
    static const auto stock =
        original<int(const dtNavMesh*, const float*, const float*, const dtMeshTile*, int, dtPolyRef*, float*,
                     int)>("_ZNK9dtNavMesh19findConnectingPolysEPKfS1_PK10dtMeshTileiPjPfi");
    return stock(mesh, start, end, tile, side, refs, shares, room);
}

// The polygons on one side of a tile that stock finds facing an edge, and the stretch that each shares with
// it.
struct Facing {
    static constexpr int room = 16;
    dtPolyRef refs[room] = {};
    float shares[2 * room] = {};
    int count;

    Facing(const dtNavMesh* mesh, const float* start, const float* end, const dtMeshTile* tile, int side)
        : count(stock_connecting_polys(mesh, start, end, tile, side, refs, shares, room)) {}

    float low(int i) const { return shares[2 * i]; }
    float high(int i) const { return shares[2 * i + 1]; }

    // `count` if the polygon is not there.
    int index_of(dtPolyRef ref) const { return static_cast<int>(std::find(refs, refs + count, ref) - refs); }
};

// Sets bmin and bmax to the ends of share `i`, measured along the link's edge.
inline void set_portal_ends(dtLink& link, const float* start, const float* end, const Facing& facing, int i,
                            bool rounded) {
    const int axis = border_axis(link.side);
    const auto byte = [&](float at) {
        const float scaled = 255 * std::clamp((at - start[axis]) / (end[axis] - start[axis]), 0.0f, 1.0f);
        // An edge of no length gives NaN.
        return static_cast<unsigned char>(std::fmax(rounded ? std::round(scaled) : scaled, 0.0f));
    };
    link.bmin = std::min(byte(facing.low(i)), byte(facing.high(i)));
    link.bmax = std::max(byte(facing.low(i)), byte(facing.high(i)));
}

// The links past stock's 4 per edge, for the tiles in and around one grid cell.
void drop_extra_links(const dtNavMesh& mesh, int x, int y);
void add_extra_links(const dtNavMesh& mesh, int x, int y);

}  // namespace forks
