#include "vicinity/subjects/detour_omissions.hpp"

#include "vicinity/detour/detail/mesh_view.hpp"
#include "vicinity/subjects/subject.hpp"

namespace vicinity::subjects {

LinkCount::LinkCount(const dtMeshTile& tile) {
    std::vector<bool> seen(static_cast<std::size_t>(tile.header->maxLinkCount));
    const auto length_from = [&](unsigned first) {
        int length = 0;
        for (unsigned i = first; i != DT_NULL_LINK; i = tile.links[i].next, ++length) {
            if (i >= seen.size() || seen[i]) throw SubjectCrash("Detour's chain of links is broken");
            seen[i] = true;
        }
        return length;
    };
    for (int i = 0; i < tile.header->polyCount; ++i) used += length_from(tile.polys[i].firstLink);
    free = length_from(tile.linksFreeList);
}

/// With links that are in use. One that has lost some is not full.
bool StockOmissions::is_full(dtTileRef tile) const {
    const dtMeshTile& found = *mesh_.getTileByRef(tile);
    return found.linksFreeList == DT_NULL_LINK && LinkCount(found).used == found.header->maxLinkCount;
}

void StockOmissions::note_added(dtTileRef tile) {
    const dtMeshHeader& header = *mesh_.getTileByRef(tile)->header;
    cells_[{header.x, header.y}].push_back(tile);
    const bool ran_out = is_full(tile);
    for (std::int64_t around = 0; around < 9; ++around) {
        const auto cell = cells_.find({header.x + around % 3 - 1, header.y + around / 3 - 1});
        for (std::size_t i = 0; cell != cells_.end() && i < cell->second.size(); ++i) {
            const dtTileRef other = cell->second[i];
            const bool is_unseen = cell->second.size() - i > layers;  // it looks at the newest
            if (is_unseen || ran_out) cut_short_.emplace(tile, other);
            if (is_unseen || is_full(other)) cut_short_.emplace(other, tile);
        }
    }
}

void StockOmissions::note_removed(dtTileRef tile) {
    for (auto& [cell, tiles] : cells_) std::erase(tiles, tile);
    std::erase_if(cut_short_, [tile](const auto& pair) { return pair.first == tile || pair.second == tile; });
}

bool StockOmissions::includes(model::Ref from, const model::Link& missing) const {
    const dtPolyRef to = to_detour(missing.target);
    if (!mesh_.isValidPolyRef(to_detour(from)) || !mesh_.isValidPolyRef(to)) return false;
    const auto polygon = detail::DetourPolygon::find(mesh_, to_detour(from));
    const dtTileRef target_tile = mesh_.getTileRef(detail::DetourPolygon::find(mesh_, to).tile);
    if (cut_short_.contains({mesh_.getTileRef(polygon.tile), target_tile})) return true;
    if (polygon.off_mesh() || missing.edge == 0xff || missing.side == model::no_side) return false;

    // An edge is also linked to a polygon by only one of that polygon's edges.
    std::uint32_t into_tile = 0;
    for (const dtLink& link : detail::LinkChain(polygon.tile->links, polygon.poly->firstLink)) {
        if (link.edge != missing.edge || mesh_.decodePolyIdTile(link.ref) != mesh_.decodePolyIdTile(to))
            continue;
        if (link.ref == to) return true;
        ++into_tile;
    }
    return into_tile >= links_per_edge;
}

}  // namespace vicinity::subjects
