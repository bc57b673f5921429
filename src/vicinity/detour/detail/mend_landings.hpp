#pragma once

#include "vicinity/core/detail/landing.hpp"
#include "vicinity/detour/detail/link_editor.hpp"
#include "vicinity/detour/detail/mesh_view.hpp"

namespace vicinity::detail {

inline std::optional<Landing> find_landing(const dtMeshTile& tile, const float* end, float radius,
                                           float climb) noexcept {
    LandingSearch search(to_vec3(end), radius, climb);
    for (int i = 0; i < tile.header->polyCount; ++i) {
        const DetourPolygon polygon{&tile, tile.polys + i};
        if (polygon.off_mesh()) continue;
        std::array<Vec3, DT_VERTS_PER_POLYGON> room;
        const Corners corners = polygon.corners(room);
        Range heights;
        for (const Vec3& corner : corners) heights.include(corner.y);
        for (std::size_t k = 0; i < tile.header->detailMeshCount && k < tile.detailMeshes[i].vertCount; ++k)
            heights.include(tile.detailVerts[3 * (tile.detailMeshes[i].vertBase + k) + 1]);
        search.consider<DetourMeshView>(static_cast<std::uint32_t>(i), {polygon, 0}, heights);
    }
    return search.best();
}

/// With no room for a far end's link, Detour still lands it and links the ground to it. 0 if it has not.
inline dtPolyRef ground_linked_to(const LinkEditor& editor, const dtMeshTile& tile,
                                  dtPolyRef connection) noexcept {
    for (int i = 0; i < tile.header->polyCount; ++i) {
        const LinkEditor::Polygon ground = editor.polygon(tile, i);
        for (const dtLink& link : ground.links()) {
            if (link.ref == connection) return ground.ref;
        }
    }
    return 0;
}

/// Makes whichever is missing of the two links between one end of a connection and the ground of `tile`.
inline void mend_landing(LinkEditor& editor, const dtMeshTile& owner, const dtOffMeshConnection& given,
                         std::uint8_t end, const dtMeshTile& tile, bool allowed) noexcept {
    const LinkEditor::Polygon connection = editor.polygon(owner, given.poly);
    const std::uint8_t side = end == 0 ? Tile::no_side : given.side;
    std::array<bool, 2> has_landed{};
    dtPolyRef ground = 0;
    for (const dtLink& link : connection.links()) {
        has_landed[link.edge % 2] = true;
        if (link.edge == end && editor.in_one_tile(link.ref, editor.mesh().getPolyRefBase(&tile)))
            ground = link.ref;
    }

    bool is_linked = ground != 0;
    if (!is_linked && &tile != &owner) ground = ground_linked_to(editor, tile, connection.ref);
    if (!is_linked && ground != 0) {
        is_linked = editor.add(connection, new_link(ground, end, side), allowed && has_landed[0]);
    } else if (!is_linked) {
        const float climb = owner.header->walkableClimb;
        const auto landing = find_landing(tile, given.pos + 3 * std::size_t{end}, given.rad, climb);
        // A far end is linked only once the start is, and is not even due if the start has no ground.
        const bool lacks_start = end == 1 && !has_landed[0];
        if (!landing || (lacks_start && !find_landing(owner, given.pos, given.rad, climb))) return;
        ground = editor.polygon(tile, static_cast<int>(landing->polygon)).ref;
        is_linked = editor.add(connection, new_link(ground, end, side), allowed && !lacks_start);
        if (is_linked && !has_landed[end])
            write(owner.verts + 3 * std::size_t{connection.poly->verts[end]}, landing->point);
    }
    if (end == 1 && (given.flags & DT_OFFMESH_CON_BIDIR) == 0) return;

    // Both ends may land on one polygon, so the links back are counted.
    const LinkEditor::Polygon from{DetourPolygon::find(editor.mesh(), ground), ground};
    int lacking = is_linked ? 0 : 1;
    for (const dtLink& link : connection.links()) lacking += link.ref == ground && link.edge <= end ? 1 : 0;
    for (const dtLink& link : from.links()) lacking -= link.ref == connection.ref ? 1 : 0;
    if (lacking > 0)
        editor.add(from, new_link(connection.ref, no_edge, opposite(side)), allowed && is_linked);
}

/// Of `owner`'s connections, on the ground of `tile`: their starts, or their far ends that lie `towards` it.
inline void mend_landings(LinkEditor& editor, const dtMeshTile& owner, std::uint8_t end,
                          const dtMeshTile& tile, std::uint8_t towards, bool allowed) noexcept {
    for (const dtOffMeshConnection& connection :
         std::span(owner.offMeshCons, owner.header->offMeshConCount)) {
        if (end == 0 || connection.side == towards)
            mend_landing(editor, owner, connection, end, tile, allowed);
    }
}

}  // namespace vicinity::detail
