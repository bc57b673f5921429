#pragma once

#include "vicinity/core/detail/landing.hpp"
#include "vicinity/detour/detail/link_editor.hpp"

namespace vicinity::detail {

/// Those of `tile` that lead into `other`, or anywhere if that is null.
inline void remove_false_links(const dtNavMesh& mesh, const dtMeshTile& tile,
                               const dtMeshTile* other) noexcept {
    const unsigned slot = mesh.decodePolyIdTile(mesh.getPolyRefBase(other));
    for (const dtPoly& poly : std::span(tile.polys, tile.header->polyCount)) {
        const DetourPolygon from{&tile, &poly};
        const auto is_false = [&](const dtLink& link) {
            return crosses_border(from, link) &&
                   (other == nullptr || mesh.decodePolyIdTile(link.ref) == slot) &&
                   mesh.isValidPolyRef(link.ref) &&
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
        bool is_made;
    };
    std::array<Due, DT_VERTS_PER_POLYGON> due;
    auto end = due.begin();
    for_each_facing_edge(profile_of(from, edge, side), side, to, [&](const SharedStretch& shared) {
        if (shared.is_to_be_linked(to.tile->header->walkableClimb))
            *end++ = {shared.stretch(), shared.steps(), false};
    });
    if (end == due.begin()) return;

    // Each link that is there stands for the one that it fits best. The oldest chooses first, as it did when
    // the others were added.
    std::array<dtLink, DT_VERTS_PER_POLYGON> there;
    std::size_t count = 0;
    for (const dtLink& made : from.links()) {
        if (made.ref == to.ref && made.edge == edge && count < there.size()) there[count++] = made;
    }
    while (count > 0) {
        const dtLink& made = there[--count];
        const auto best = std::min_element(due.begin(), end, [&](const Due& a, const Due& b) {
            return std::pair(a.is_made, limit_error(made, a.stretch)) <
                   std::pair(b.is_made, limit_error(made, b.stretch));
        });
        best->is_made |= fits(made, best->stretch);
    }
    for (auto link = due.begin(); link != end; ++link) {
        if (link->is_made) continue;
        const auto later = std::count_if(link, end, [](const Due& other) { return other.is_made; });
        editor.add(from, new_link(to.ref, edge, side, link->steps), allowed, later);
    }
}

/// A polygon with edges on one side of its tile, and how far along that side they reach.
struct BorderPolygon {
    int index;
    Range along;
};

/// Fills `room` with those from the polygon `next` on, and moves that past them.
inline std::span<BorderPolygon> take_border(const dtMeshTile& tile, std::uint8_t side, int& next,
                                            std::span<BorderPolygon> room) noexcept {
    std::size_t count = 0;
    for (; next < tile.header->polyCount && count < room.size(); ++next) {
        const DetourPolygon polygon{&tile, tile.polys + next};
        unsigned edges = edges_facing(opposite(side), polygon);
        if (edges == 0) continue;
        BorderPolygon& taken = room[count++] = {next, {}};
        for (; edges != 0; edges &= edges - 1) {
            for (const float end : profile_of(polygon, std::countr_zero(edges), side).along)
                taken.along.include(end);
        }
    }
    return room.first(count);
}

/// Makes the links that `tile` lacks across one of its four sides to `other`.
inline void mend_side(LinkEditor& editor, const dtMeshTile& tile, const dtMeshTile& other, std::uint8_t side,
                      bool allowed) noexcept {
    std::array<BorderPolygon, 32> near_room;
    std::array<BorderPolygon, 32> far_room;
    for (int near_next = 0; near_next < tile.header->polyCount;) {
        const std::span<BorderPolygon> nears = take_border(tile, side, near_next, near_room);
        for (int far_next = 0; !nears.empty() && far_next < other.header->polyCount;) {
            const std::span<BorderPolygon> fars = take_border(other, opposite(side), far_next, far_room);
            for (const BorderPolygon& own : nears) {
                const LinkEditor::Polygon from = editor.polygon(tile, own.index);
                for (unsigned edges = edges_facing(opposite(side), from); edges != 0; edges &= edges - 1) {
                    for (const BorderPolygon& facing : fars) {
                        if (facing.along.low < own.along.high && own.along.low < facing.along.high)
                            mend_edge(editor, from, std::countr_zero(edges), side,
                                      editor.polygon(other, facing.index), allowed);
                    }
                }
            }
        }
    }
}

/// The same for `other` that lies `towards` a side or a corner, or in the tile's cell.
inline void mend_borders(LinkEditor& editor, const dtMeshTile& tile, const dtMeshTile& other,
                         std::uint8_t towards, bool allowed) noexcept {
    for (std::uint8_t side = 0; side < 8; side += 2) {
        if (towards == side || towards == Tile::no_side) mend_side(editor, tile, other, side, allowed);
    }
}

}  // namespace vicinity::detail
