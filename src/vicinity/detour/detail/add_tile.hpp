#pragma once

#include "vicinity/detour/detail/memory.hpp"
#include "vicinity/detour/detail/mend.hpp"

// The cured addTile. Links that only mending makes are *extra*, and give way to Detour's own.
namespace vicinity::detail {

// Detour's linker says which those are, rounding and all.
using FindFacing = int (dtNavMesh::*)(const float*, const float*, const dtMeshTile*, int, dtPolyRef*, float*,
                                      int) const;
using FindGround = dtPolyRef (dtNavMesh::*)(const dtMeshTile*, const float*, const float*, float*) const;
inline FindFacing member(Private<FindFacing>) noexcept;
inline FindGround member(Private<FindGround>) noexcept;
template struct Reveal<FindFacing, &dtNavMesh::findConnectingPolys>;
template struct Reveal<FindGround, &dtNavMesh::findNearestPolyInTile>;

/// The polygon of `tile` that stock lands an end on, or 0. It lands a far end only if it lands the start.
inline dtPolyRef stock_landing(const dtNavMesh& mesh, const dtMeshTile& owner,
                               const dtOffMeshConnection& given, std::size_t end, const dtMeshTile& tile) {
    const auto land = [&](const float* point, const dtMeshTile& on) -> dtPolyRef {
        const std::array reach{given.rad, owner.header->walkableClimb, given.rad};
        std::array<float, 3> nearest{};
        const dtPolyRef ground =
            (mesh.*member(Private<FindGround>()))(&on, point, reach.data(), nearest.data());
        const float x = nearest[0] - point[0];
        const float z = nearest[2] - point[2];
        return x * x + z * z > given.rad * given.rad ? 0 : ground;
    };
    if (end == 0) return &tile == &owner ? land(given.pos, owner) : 0;
    return land(given.pos, owner) != 0 ? land(given.pos + 3, tile) : 0;
}

/// Whether stock would leave the link out though it had room, given the `older` links of its polygon.
inline bool is_extra(const dtNavMesh& mesh, const LinkEditor::Polygon& from, const dtLink& link,
                     LinkChain<dtLink> older) {
    if (!mesh.isValidPolyRef(link.ref)) return false;
    const DetourPolygon to = DetourPolygon::find(mesh, link.ref);
    int twins = 0;
    for (const dtLink& other : older) twins += other.ref == link.ref && other.edge == link.edge ? 1 : 0;

    if (crosses_border(from, link)) {
        // One that a game has made by hand stays, since mending could not make it again.
        bool is_due = false;
        for_each_facing_edge(profile_of(from, link.edge, link.side), link.side, to,
                             [&](const SharedStretch& shared) {
                                 is_due |= shared.is_to_be_linked(to.tile->header->walkableClimb);
                             });
        if (!is_due || twins > 0) return is_due;
        std::array<float, 6> ends;
        write(ends.data(), from.corner(link.edge));
        write(ends.data() + 3, from.corner_after(link.edge));
        std::array<dtPolyRef, stock_links_per_edge> refs{};
        std::array<float, std::size_t{2} * stock_links_per_edge> stretches;
        (mesh.*member(Private<FindFacing>()))(ends.data(), ends.data() + 3, to.tile, opposite(link.side),
                                              refs.data(), stretches.data(), stock_links_per_edge);
        return std::count(refs.begin(), refs.end(), link.ref) == 0;
    }

    const dtOffMeshConnection* const given =
        mesh.getOffMeshConnectionByRef(from.off_mesh() ? from.ref : link.ref);
    if (given == nullptr) return false;
    if (from.off_mesh()) return stock_landing(mesh, *from.tile, *given, link.edge, *to.tile) != link.ref;
    const auto links_back = [&](std::size_t end) {
        return stock_landing(mesh, *to.tile, *given, end, *from.tile) == from.ref ? 1 : 0;
    };
    return twins >= links_back(0) + ((given->flags & DT_OFFMESH_CON_BIDIR) != 0 ? links_back(1) : 0);
}

/// An extra link that has been taken out of its tile.
struct SetAside {
    DetourPolygon from;
    dtLink link;
    int older;  ///< how many links stood behind it
};

inline int count_behind(DetourPolygon polygon, const dtLink& link) noexcept {
    int count = 0;
    for (unsigned i = link.next; i != DT_NULL_LINK; i = polygon.tile->links[i].next) ++count;
    return count;
}

/// Calls `note(link)` for each extra link of the tile, and frees it.
template <class Note>
void free_extra_links(const dtNavMesh& mesh, const dtMeshTile& tile, Note note) {
    for (int i = 0; i < tile.header->polyCount; ++i) {
        const LinkEditor::Polygon from{{&tile, tile.polys + i},
                                       mesh.getPolyRefBase(&tile) | static_cast<dtPolyRef>(i)};
        const auto is_freed = [&](const dtLink& link) {
            if (!is_extra(mesh, from, link, {tile.links, link.next})) return false;
            note(SetAside{from, link, count_behind(from, link)});
            return true;
        };
        while (LinkEditor::free_first(from, is_freed)) {
        }
    }
}

/// A link onto a connection has no portal once the connection's link to that ground is lost.
inline void free_way_onto(const dtNavMesh& mesh, const SetAside& lost) noexcept {
    for (const dtLink& kept : lost.from.links()) {
        if (kept.ref == lost.link.ref) return;
    }
    const dtPolyRef connection =
        mesh.getPolyRefBase(lost.from.tile) | static_cast<dtPolyRef>(lost.from.poly - lost.from.tile->polys);
    const auto leads_onto = [connection](const dtLink& link) { return link.ref == connection; };
    while (LinkEditor::free_first(DetourPolygon::find(mesh, lost.link.ref), leads_onto)) {
    }
}

/// Stock drops the links for which an array has no room, and extra ones may have taken it. So where one is
/// full, the tile is added again, with those out of the way. They go back as far as they then fit, unless
/// dtAlloc fails.
template <class Add>
VICINITY_APART dtStatus add_again_if_short(dtNavMesh& mesh, dtMeshTile& tile, Add add) {
    const auto for_each_suspect = [&](auto visit) {
        for_each_neighbour(mesh, tile, [&](const dtMeshTile& other, std::uint8_t, bool) {
            // The tile's own room may have gone to the far end of a connection whose start is extra.
            if (other.linksFreeList == DT_NULL_LINK || tile.linksFreeList == DT_NULL_LINK) visit(other);
        });
    };
    std::size_t most = 0;
    for_each_suspect(
        [&](const dtMeshTile& other) { most += static_cast<std::size_t>(other.header->maxLinkCount); });
    if (most == 0) return DT_SUCCESS;

    const Temporary block = take_temporary(most * sizeof(SetAside));
    auto* const set_aside = static_cast<SetAside*>(block.get());
    std::size_t count = 0;
    bool had_any = false;
    const dtTileRef ref = mesh.getTileRef(&tile);
    for_each_suspect([&](const dtMeshTile& other) {
        free_extra_links(mesh, other, [&](const SetAside& extra) {
            had_any = true;
            const bool is_to_tile = mesh.decodePolyIdTile(extra.link.ref) == mesh.decodePolyIdTile(ref);
            if (set_aside != nullptr && !is_to_tile) set_aside[count++] = extra;
        });
    });
    if (!had_any) return DT_SUCCESS;

    tile.flags &= ~DT_TILE_FREE_DATA;
    mesh.removeTile(ref, nullptr, nullptr);
    const dtStatus status = add(ref, nullptr);
    // The oldest of a polygon's first, and a connection's before those of the ground.
    while (count > 0) {
        const SetAside& extra = set_aside[--count];
        if (extra.from.tile->linksFreeList == DT_NULL_LINK) {
            if (extra.from.off_mesh()) free_way_onto(mesh, extra);
            continue;
        }
        LinkEditor::insert(extra.from, extra.link, [&](const dtLink& other) {
            return count_behind(extra.from, other) < extra.older;
        });
    }
    return status;
}

inline void mend_new_tile(dtNavMesh& mesh, const dtMeshTile& tile) {
    LinkEditor editor(mesh, tile, {}, false);
    mend_tile(editor);
}

/// `add(last_ref, result)` is Detour's addTile.
template <class Add>
dtStatus add_and_mend(dtNavMesh& mesh, dtTileRef last_ref, dtTileRef* result, Add add) {
    dtTileRef ref = 0;
    const dtStatus status = add(last_ref, &ref);
    if (dtStatusFailed(status)) return status;
    if (result != nullptr) *result = ref;
    auto* const tile = const_cast<dtMeshTile*>(mesh.getTileByRef(ref));
    if (tile == nullptr) return status;
    if (const dtStatus again = add_again_if_short(mesh, *tile, add); dtStatusFailed(again)) return again;
    mend_new_tile(mesh, *tile);
    return status;
}

}  // namespace vicinity::detail
