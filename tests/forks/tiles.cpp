// Stand-ins that change how tiles are added and removed.
#include <csignal>
#include <utility>
#include <vector>

#include "border.hpp"

using namespace forks;

// The overload that the linker uses; the public one stays as it is.
int dtNavMesh::getTilesAt(const int x, const int y, dtMeshTile** tiles, const int maxTiles) const {
    static const auto stock = original<int(const dtNavMesh*, int, int, dtMeshTile**, int)>(
        "_ZNK9dtNavMesh10getTilesAtEiiPP10dtMeshTilei");
    int room = maxTiles;
    if (is_fork("layers-16")) room = std::min(room, 16);
    if (is_fork("layers-31")) room = std::min(room, 31);
    return stock(this, x, y, tiles, room);
}

dtStatus dtNavMesh::addTile(unsigned char* data, int dataSize, int flags, dtTileRef lastRef,
                            dtTileRef* result) {
    static const auto stock = original<dtStatus(dtNavMesh*, unsigned char*, int, int, dtTileRef, dtTileRef*)>(
        "_ZN9dtNavMesh7addTileEPhiijPj");
    if (is_fork("adding-crashes")) std::raise(SIGSEGV);
    const unsigned slot = decodePolyIdTile(lastRef);
    if (is_fork("last-ref-salt-ignored") && lastRef && std::cmp_less(slot, m_maxTiles)) {
        lastRef = encodePolyId(m_tiles[slot].salt, slot, 0);
    }

    const auto* header = reinterpret_cast<const dtMeshHeader*>(data);
    const bool extra_links = is_fork("links-per-edge-16") && header->magic == DT_NAVMESH_MAGIC;
    if (extra_links) drop_extra_links(*this, header->x, header->y);
    const dtStatus status = stock(this, data, dataSize, flags, lastRef, result);
    if (is_fork("restoring-loses-free-slots") && lastRef && dtStatusSucceed(status)) m_nextFree = nullptr;
    if (extra_links) add_extra_links(*this, header->x, header->y);
    return status;
}

// Takes from `tile` its links to `target`, which is being removed.
void dtNavMesh::unconnectLinks(dtMeshTile* tile, dtMeshTile* target) {
    static const auto stock = original<void(dtNavMesh*, dtMeshTile*, dtMeshTile*)>(
        "_ZN9dtNavMesh14unconnectLinksEP10dtMeshTileS1_");
    const bool diagonal = tile->header->x != target->header->x && tile->header->y != target->header->y;
    if (is_fork("diagonal-links-survive") && diagonal) return;
    if (is_fork("endless-on-removal")) {
        const dtPoly* linked = nullptr;
        each_link(*tile, [&](const dtPoly& poly, const dtLink& link) {
            if (leads_to(*this, link, target) && std::exchange(linked, &poly) == &poly) spin_forever();
        });
    }

    // Stock spares a link that seems to stay inside its tile.
    std::vector<std::pair<dtLink*, dtPolyRef>> disguised;
    if (is_fork("layer-links-survive")) {
        each_link(*tile, [&](const dtPoly&, dtLink& link) {
            if (link.side == 0xff)
                disguised.emplace_back(&link, std::exchange(link.ref, getPolyRefBase(tile)));
        });
    }
    const unsigned free_list = tile->linksFreeList;
    stock(this, tile, target);
    if (is_fork("links-leaked")) tile->linksFreeList = free_list;
    for (const auto& [link, ref] : disguised) link->ref = ref;
}

dtStatus dtNavMesh::removeTile(dtTileRef ref, unsigned char** data, int* dataSize) {
    static const auto stock =
        original<dtStatus(dtNavMesh*, dtTileRef, unsigned char**, int*)>("_ZN9dtNavMesh10removeTileEjPPhPi");
    const dtStatus status = stock(this, ref, data, dataSize);
    if (dtStatusFailed(status)) return status;

    unsigned& salt = m_tiles[decodePolyIdTile(ref)].salt;
    const unsigned old_salt = decodePolyIdSalt(ref);
    if (is_fork("salt-stuck")) salt = old_salt;
    if (is_fork("salt-reaches-0") && salt < old_salt) salt = 0;
    return status;
}
