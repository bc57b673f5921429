// Stand-ins that change which border edges are linked, and the portal ends that their links store.
#include "border.hpp"

#include <array>

using namespace forks;

namespace {

using Point = std::array<float, 3>;

Point with(const float* point, int axis, float value) {
    Point moved{point[0], point[1], point[2]};
    moved[axis] = value;
    return moved;
}

// Stock reports a polygon's first edge that touches, which may hide a later one that shares a stretch.
// Walling its edges off one by one, for a moment, finds the later one.
void look_past_corners(Facing& facing, const dtNavMesh* mesh, const float* start, const float* end,
                       const dtMeshTile* tile, int side) {
    for (int i = 0; i < facing.count; ++i) {
        dtPoly& poly = tile->polys[mesh->decodePolyIdPoly(facing.refs[i])];
        const dtPoly whole = poly;
        for (int edge = 0; edge < poly.vertCount && facing.high(i) - facing.low(i) <= 0.02f; ++edge) {
            poly.neis[edge] = 0;
            const Facing later(mesh, start, end, tile, side);
            const int k = later.index_of(facing.refs[i]);
            if (k == later.count) break;
            facing.shares[2 * i] = later.low(k);
            facing.shares[2 * i + 1] = later.high(k);
        }
        poly = whole;
    }
}

int copy_longer_than(float length, const Facing& facing, dtPolyRef* refs, float* shares, int room) {
    int kept = 0;
    for (int i = 0; i < facing.count && kept < room; ++i) {
        if (facing.high(i) - facing.low(i) <= length) continue;
        std::copy_n(facing.shares + 2 * i, 2, shares + 2 * kept);
        refs[kept++] = facing.refs[i];
    }
    return kept;
}

}  // namespace

int dtNavMesh::findConnectingPolys(const float* va, const float* vb, const dtMeshTile* tile, int side,
                                   dtPolyRef* con, float* conarea, int maxcon) const {
    const int axis = border_axis(side);
    if (is_fork("corner-links-mended")) {
        Facing facing(this, va, vb, tile, side);
        look_past_corners(facing, this, va, vb, tile, side);
        return copy_longer_than(0.02f, facing, con, conarea, maxcon);
    }
    if (is_fork("short-share-unlinked")) {
        const float least = 0.02f * std::abs(vb[axis] - va[axis]);
        return copy_longer_than(least, Facing(this, va, vb, tile, side), con, conarea, maxcon);
    }
    if (is_fork("corner-links-near-origin")) {
        // Just over the 0.01 that stock takes off each of the two edges.
        const float growth = std::copysign(0.025f, vb[axis] - va[axis]);
        const Point start = with(va, axis, va[axis] - growth);
        const Point end = with(vb, axis, vb[axis] + growth);
        return stock_connecting_polys(this, start.data(), end.data(), tile, side, con, conarea, maxcon);
    }
    if (is_fork("border-climb-halved") && tile) {
        const float climb = tile->header->walkableClimb;
        tile->header->walkableClimb = climb / 2;
        const int count = stock_connecting_polys(this, va, vb, tile, side, con, conarea, maxcon);
        tile->header->walkableClimb = climb;
        return count;
    }
    return stock_connecting_polys(this, va, vb, tile, side, con, conarea,
                                  is_fork("links-per-edge-3") ? 3 : maxcon);
}

void dtNavMesh::connectExtLinks(dtMeshTile* tile, dtMeshTile* target, int side) {
    static const auto stock = original<void(dtNavMesh*, dtMeshTile*, dtMeshTile*, int)>(
        "_ZN9dtNavMesh15connectExtLinksEP10dtMeshTileS1_i");
    stock(this, tile, target, side);
    if (!is_fork("portal-ends-rounded") && !is_fork("portal-ends-whole") && !is_fork("portal-ends-mirrored"))
        return;

    each_link(*tile, [&](const dtPoly& poly, dtLink& link) {
        if (!crosses_border(poly, link) || !leads_to(*this, link, target)) return;
        if (is_fork("portal-ends-rounded")) {
            const float* start = corner(*tile, poly, link.edge);
            const float* end = corner(*tile, poly, link.edge + 1);
            const Facing facing(this, start, end, target, opposite(link.side));
            set_portal_ends(link, start, end, facing, facing.index_of(link.ref), true);
        } else if (is_fork("portal-ends-whole")) {
            link.bmin = 0;
            link.bmax = 255;
        } else {
            std::swap(link.bmin, link.bmax);
            link.bmin ^= 0xff;
            link.bmax ^= 0xff;
        }
    });
}
