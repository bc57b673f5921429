#pragma once

#include "vicinity/detour/detail/link_editor.hpp"

namespace vicinity::detail {

inline void remove_false_links(const dtNavMesh& mesh, const dtMeshTile& tile) noexcept {
    for (const dtPoly& poly : std::span(tile.polys, tile.header->polyCount)) {
        const DetourPolygon from{&tile, &poly};
        const auto is_false = [&](const dtLink& link) {
            return crosses_border(from, link) && mesh.isValidPolyRef(link.ref) &&
                   is_false_link(from, link, DetourPolygon::find(mesh, link.ref));
        };
        while (LinkEditor::free_first(from, is_false)) {
        }
    }
}

/// Makes the links that one edge lacks to one polygon, which may face it with several edges.
inline void mend_edge(LinkEditor& editor, const LinkEditor::Polygon& from, std::size_t edge,
                      std::uint8_t side, const LinkEditor::Polygon& to, bool allowed) noexcept {
    struct Due {
        Stretch stretch;
        std::array<std::uint8_t, 2> steps;
    };
    std::array<Due, DT_VERTS_PER_POLYGON> due;
    auto end = due.begin();
    for_each_facing_edge(profile_of(from, edge, side), side, to, [&](const SharedStretch& shared) {
        if (shared.is_to_be_linked(to.tile->header->walkableClimb))
            *end++ = {shared.stretch(), shared.steps()};
    });
    if (end == due.begin()) return;

    // Each link that is there stands for the one that it fits best. The oldest chooses first, as it did when
    // the others were added.
    std::array<dtLink, DT_VERTS_PER_POLYGON> there;
    std::size_t count = 0;
    for (const dtLink& made : from.links()) {
        if (made.ref == to.ref && made.edge == edge && count < there.size()) there[count++] = made;
    }
    while (count > 0 && end != due.begin()) {
        const dtLink& made = there[--count];
        const auto best = std::min_element(due.begin(), end, [&](const Due& a, const Due& b) {
            return misfit(made, a.stretch) < misfit(made, b.stretch);
        });
        if (fits(made, best->stretch)) end = std::move(best + 1, end, best);
    }
    std::for_each(due.begin(), end, [&](const Due& link) {
        editor.add(from, new_link(to.ref, edge, side, link.steps), allowed);
    });
}

/// Makes the links that `tile` lacks across its border to `other`, which lies `towards` that side, or in its
/// cell.
inline void mend_borders(LinkEditor& editor, const dtMeshTile& tile, const dtMeshTile& other,
                         std::uint8_t towards, bool allowed) noexcept {
    const dtPolyRef others_base = editor.mesh().getPolyRefBase(&other);
    for (int i = 0; i < tile.header->polyCount; ++i) {
        const dtPoly& poly = tile.polys[i];
        for (std::size_t edge = 0; edge < poly.vertCount; ++edge) {
            const auto side = static_cast<std::uint8_t>(poly.neis[edge] & 0xff);
            if ((poly.neis[edge] & DT_EXT_LINK) == 0 || side % 2 != 0 ||
                (towards != Tile::no_side && side != towards))
                continue;
            const LinkEditor::Polygon from = editor.polygon(tile, i);
            for (int k = 0; k < other.header->polyCount; ++k)
                mend_edge(editor, from, edge, side,
                          {{&other, other.polys + k}, others_base | static_cast<dtPolyRef>(k)}, allowed);
        }
    }
}

}  // namespace vicinity::detail
