// Stand-ins that change the builder of tiles, and a mesh's small methods.
#include <DetourNavMeshBuilder.h>

#include <utility>
#include <vector>

#include "fork.hpp"

using namespace forks;

bool dtCreateNavMeshData(dtNavMeshCreateParams* params, unsigned char** outData, int* outDataSize) {
    static const auto stock = original<bool(dtNavMeshCreateParams*, unsigned char**, int*)>(
        "_Z19dtCreateNavMeshDataP21dtNavMeshCreateParamsPPhPi");
    if (!stock(params, outData, outDataSize)) return false;

    // A tile's bytes end with its detail triangles, its tree and its connections.
    const auto& header = *reinterpret_cast<dtMeshHeader*>(*outData);
    auto* const connections =
        reinterpret_cast<dtOffMeshConnection*>(*outData + *outDataSize) - header.offMeshConCount;
    auto* const tree = reinterpret_cast<dtBVNode*>(connections) - header.bvNodeCount;
    unsigned char* const triangles = reinterpret_cast<unsigned char*>(tree) - 4 * header.detailTriCount;
    for (int i = 0; is_fork("built-connections-two-way") && i < header.offMeshConCount; ++i)
        connections[i].flags = DT_OFFMESH_CON_BIDIR;
    for (int i = 0; is_fork("built-tree-is-flat") && i < header.bvNodeCount; ++i)
        tree[i].bmax[1] = tree[i].bmin[1];
    for (int i = 0; is_fork("built-rim-unflagged") && i < header.detailTriCount; ++i)
        triangles[4 * i + 3] &= 0x0f;
    return true;
}

void dtNavMesh::calcTileLoc(const float* pos, int* tx, int* ty) const {
    static const auto stock = original(&dtNavMesh::calcTileLoc, "_ZNK9dtNavMesh11calcTileLocEPKfPiS2_");
    stock(this, pos, tx, ty);
    if (is_fork("cell-rounded-to-zero") && *tx < 0) ++*tx;
}

dtStatus dtNavMesh::restoreTileState(dtMeshTile* tile, const unsigned char* data, const int maxDataSize) {
    static const auto stock =
        original(&dtNavMesh::restoreTileState, "_ZN9dtNavMesh16restoreTileStateEP10dtMeshTilePKhi");
    const std::vector<dtPoly> connections(tile->polys + tile->header->offMeshBase,
                                          tile->polys + tile->header->polyCount);
    const dtStatus status = stock(this, tile, data, maxDataSize);
    if (is_fork("state-skips-connections"))
        std::ranges::copy(connections, tile->polys + tile->header->offMeshBase);
    return status;
}

void dtNavMesh::connectIntLinks(dtMeshTile* tile) {
    static const auto stock =
        original(&dtNavMesh::connectIntLinks, "_ZN9dtNavMesh15connectIntLinksEP10dtMeshTile");
    stock(this, tile);
    for (int i = 0; is_fork("inner-links-reversed") && i < tile->header->polyCount; ++i) {
        unsigned& first = tile->polys[i].firstLink;
        for (unsigned rest = std::exchange(first, DT_NULL_LINK); rest != DT_NULL_LINK;)
            first = std::exchange(rest, std::exchange(tile->links[rest].next, first));
    }
}
