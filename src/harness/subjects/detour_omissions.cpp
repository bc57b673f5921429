#include "harness/subjects/adapted_mesh.hpp"

namespace vicinity::subjects {

using model::Ref;

/// With links that are in use. One that has lost some is not full.
bool StockOmissions::is_full(Ref tile) const {
    const AdaptedMesh::ReadTile read = mesh_.read_tile(tile);
    return read.first_free_link == 0xffffffff && mesh_.count_links(tile).used == read.link_count;
}

template <class Visit>
void StockOmissions::for_each_around(GridCell middle, Visit visit) const {
    for (std::int64_t around = 0; around < 9; ++around) {
        const auto cell = cells_.find({middle.first + around % 3 - 1, middle.second + around / 3 - 1});
        for (std::size_t i = 0; cell != cells_.end() && i < cell->second.size(); ++i)
            visit(cell->second[i], cell->second.size() - i > layers);  // it looks at the newest
    }
}

void StockOmissions::note_added(Ref tile) {
    const AdaptedMesh::ReadTile header = mesh_.read_tile(tile);
    const GridCell cell = cell_of_[tile] = {header.x, header.y};
    cells_[cell].push_back(tile);
    const bool ran_out = is_full(tile);
    for_each_around(cell, [&](Ref other, bool is_unseen) {
        if (is_unseen || ran_out) cut_short_.emplace(tile, other);
        if (is_unseen || is_full(other)) cut_short_.emplace(other, tile);
        if (is_full(other)) filled_.insert(other);
    });
}

bool StockOmissions::finish_removing(Ref tile) {
    const auto place = cell_of_.extract(tile);
    if (!place) return false;
    std::erase(cells_[place.mapped()], tile);
    filled_.erase(tile);
    std::erase_if(cut_short_, [tile](const auto& pair) { return pair.first == tile || pair.second == tile; });

    bool had_stale_links = false;
    for_each_around(place.mapped(), [&](Ref other, bool is_unseen) {
        if (!is_unseen) return;
        const int used = mesh_.count_links(other).used;
        mesh_.adapter.drop_links(mesh_.handle(), mesh_.read_tile(other).handle, tile);
        had_stale_links |= mesh_.count_links(other).used != used;
    });
    return had_stale_links;
}

bool StockOmissions::includes(model::Ref from, const model::Link& missing) const {
    const Ref tile = mesh_.tile_of(from);
    const Ref target_tile = mesh_.tile_of(missing.target);
    if (cut_short_.contains({tile, target_tile})) return true;
    const model::Node node = mesh_.node_of(mesh_.read_tile(tile), from);
    // A landing that only a cured addTile makes gives way, or is not made, when an array fills.
    if (node.off_mesh || missing.edge == 0xff) return filled_.contains(tile) || filled_.contains(target_tile);
    if (missing.side == model::no_side) return false;
    // So does one that stands in for a false link, which is why the edge may be left with fewer than stock's.
    const auto is_far = [&](std::size_t corner) {
        const model::Point& at = node.corners[corner % node.corners.size()];
        return std::abs(missing.side % 4 == 0 ? at.z : at.x) >= 65535;
    };
    if (filled_.contains(tile) && (is_far(missing.edge) || is_far(missing.edge + 1U))) return true;

    // An edge is also linked to a polygon by only one of that polygon's edges.
    std::uint32_t into_tile = 0;
    for (const model::Link& link : node.links) {
        if (link.edge != missing.edge || mesh_.tile_of(link.target) != target_tile) continue;
        if (link.target == missing.target) return true;
        ++into_tile;
    }
    return into_tile >= links_per_edge;
}

}  // namespace vicinity::subjects
