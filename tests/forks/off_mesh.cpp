// Stand-ins that change how off-mesh connections are linked.
#include <span>
#include <vector>

#include "fork.hpp"

using namespace forks;

namespace {

std::span<dtOffMeshConnection> connections(const dtMeshTile& tile) {
    return {tile.offMeshCons, static_cast<std::size_t>(tile.header->offMeshConCount)};
}

}  // namespace

void dtNavMesh::baseOffMeshLinks(dtMeshTile* tile) {
    static const auto stock =
        original<void(dtNavMesh*, dtMeshTile*)>("_ZN9dtNavMesh16baseOffMeshLinksEP10dtMeshTile");
    stock(this, tile);
    if (!is_fork("off-mesh-start-unmoved")) return;
    for (const dtOffMeshConnection& connection : connections(*tile)) {
        std::copy_n(connection.pos, 3, corner(*tile, tile->polys[connection.poly], 0));
    }
}

// Lands the connections that `target` owns on `tile`. Side -1 is the same grid cell; odd sides are diagonal.
void dtNavMesh::connectExtOffMeshLinks(dtMeshTile* tile, dtMeshTile* target, int side) {
    static const auto stock = original<void(dtNavMesh*, dtMeshTile*, dtMeshTile*, int)>(
        "_ZN9dtNavMesh22connectExtOffMeshLinksEP10dtMeshTileS1_i");
    if (is_fork("off-mesh-skips-layers") && side == -1 && tile != target) return;
    if (is_fork("off-mesh-skips-diagonals") && side % 2 == 1) return;
    if (is_fork("off-mesh-doubled") && tile == target) stock(this, tile, target, side);

    const bool two_way = is_fork("off-mesh-always-two-way");
    if (tile == target || !(two_way || is_fork("off-mesh-always-one-way")))
        return stock(this, tile, target, side);

    // The flags are put back, so that only the links are wrong.
    const std::span live = connections(*target);
    const std::vector saved(live.begin(), live.end());
    for (dtOffMeshConnection& connection : live) connection.flags = two_way ? DT_OFFMESH_CON_BIDIR : 0;
    stock(this, tile, target, side);
    std::ranges::copy(saved, live.begin());
}
