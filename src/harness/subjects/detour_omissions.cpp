#include <utility>

#include "harness/subjects/detour_mesh.hpp"
#include "harness/subjects/subject.hpp"
#include "vicinity/detour/detail/mesh_view.hpp"

namespace vicinity::subjects {

namespace {

/// False if it had none.
bool free_links_to(dtMeshTile& tile, dtTileRef gone, const dtNavMesh& mesh) {
    const int used = LinkCount(tile).used;
    for (dtPoly& poly : std::span(tile.polys, tile.header->polyCount)) {
        for (unsigned* index = &poly.firstLink; *index != DT_NULL_LINK;) {
            dtLink& link = tile.links[*index];
            if (mesh.decodePolyIdTile(link.ref) == mesh.decodePolyIdTile(gone))
                *index = std::exchange(link.next, std::exchange(tile.linksFreeList, *index));
            else
                index = &link.next;
        }
    }
    return LinkCount(tile).used != used;
}

}  // namespace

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
    const dtMeshTile& found = mesh_.tile(tile);
    return found.linksFreeList == DT_NULL_LINK && LinkCount(found).used == found.header->maxLinkCount;
}

template <class Visit>
void StockOmissions::for_each_around(GridCell middle, Visit visit) const {
    for (std::int64_t around = 0; around < 9; ++around) {
        const auto cell = cells_.find({middle.first + around % 3 - 1, middle.second + around / 3 - 1});
        for (std::size_t i = 0; cell != cells_.end() && i < cell->second.size(); ++i)
            visit(cell->second[i], cell->second.size() - i > layers);  // it looks at the newest
    }
}

void StockOmissions::note_added(dtTileRef tile) {
    const dtMeshHeader& header = *mesh_.tile(tile).header;
    const GridCell cell = cell_of_[tile] = {header.x, header.y};
    cells_[cell].push_back(tile);
    const bool ran_out = is_full(tile);
    for_each_around(cell, [&](dtTileRef other, bool is_unseen) {
        if (is_unseen || ran_out) cut_short_.emplace(tile, other);
        if (is_unseen || is_full(other)) cut_short_.emplace(other, tile);
        if (is_full(other)) filled_.insert(other);
    });
}

bool StockOmissions::finish_removing(dtTileRef tile) {
    const auto place = cell_of_.extract(tile);
    if (!place) return false;
    std::erase(cells_[place.mapped()], tile);
    filled_.erase(tile);
    std::erase_if(cut_short_, [tile](const auto& pair) { return pair.first == tile || pair.second == tile; });

    bool had_stale_links = false;
    for_each_around(place.mapped(), [&](dtTileRef other, bool is_unseen) {
        if (is_unseen)
            had_stale_links |= free_links_to(const_cast<dtMeshTile&>(mesh_.tile(other)), tile, mesh_.mesh());
    });
    return had_stale_links;
}

bool StockOmissions::includes(model::Ref from, const model::Link& missing) const {
    const dtNavMesh& mesh = mesh_.mesh();
    const dtPolyRef to = to_detour(missing.target);
    if (!mesh.isValidPolyRef(to_detour(from)) || !mesh.isValidPolyRef(to)) return false;
    const auto polygon = detail::DetourPolygon::find(mesh, to_detour(from));
    const dtTileRef target_tile = mesh.getTileRef(detail::DetourPolygon::find(mesh, to).tile);
    if (cut_short_.contains({mesh.getTileRef(polygon.tile), target_tile})) return true;
    // A landing that only a cured addTile makes gives way, or is not made, when an array fills.
    if (polygon.off_mesh() || missing.edge == 0xff)
        return filled_.contains(mesh.getTileRef(polygon.tile)) || filled_.contains(target_tile);
    if (missing.side == model::no_side) return false;
    // So does one that stands in for a false link, which is why the edge may be left with fewer than stock's.
    if (filled_.contains(mesh.getTileRef(polygon.tile)) &&
        detail::corner_length(detail::profile_of(polygon, missing.edge, missing.side)) > 0)
        return true;

    // An edge is also linked to a polygon by only one of that polygon's edges.
    std::uint32_t into_tile = 0;
    for (const dtLink& link : detail::LinkChain(polygon.tile->links, polygon.poly->firstLink)) {
        if (link.edge != missing.edge || mesh.decodePolyIdTile(link.ref) != mesh.decodePolyIdTile(to))
            continue;
        if (link.ref == to) return true;
        ++into_tile;
    }
    return into_tile >= links_per_edge;
}

}  // namespace vicinity::subjects
