#pragma once

#include <DetourNavMesh.h>
#include <DetourNavMeshQuery.h>
#include <DetourStatus.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "vicinity/core/detail/mesh_view.hpp"
#include "vicinity/core/detail/rim.hpp"
#include "vicinity/core/detail/search.hpp"
#include "vicinity/core/tile.hpp"

// Reading a dtNavMesh.
namespace vicinity::detail {

static_assert(DT_VERTS_PER_POLYGON <= max_corners);

/// dtPolyRef under the name that `hash_ref` knows its width by.
using DetourRef = std::conditional_t<sizeof(dtPolyRef) == 4, std::uint32_t, std::uint64_t>;

inline Vec3 to_vec3(const float* xyz) noexcept {
    return {xyz[0], xyz[1], xyz[2]};
}

inline void write(float* xyz, const Vec3& point) noexcept {
    xyz[0] = point.x;
    xyz[1] = point.y;
    xyz[2] = point.z;
}

struct DetourPolygon {
    const dtMeshTile* tile;
    const dtPoly* poly;

    /// The ref must be valid.
    static DetourPolygon find(const dtNavMesh& mesh, dtPolyRef ref) noexcept {
        const dtMeshTile* tile = nullptr;
        const dtPoly* poly = nullptr;
        mesh.getTileAndPolyByRefUnsafe(ref, &tile, &poly);
        return {tile, poly};
    }

    bool off_mesh() const noexcept { return poly->getType() == DT_POLYTYPE_OFFMESH_CONNECTION; }
    const float* vertex(std::size_t i) const noexcept {
        return tile->verts + 3 * std::size_t{std::data(poly->verts)[i]};
    }
    Vec3 corner(std::size_t i) const noexcept { return to_vec3(vertex(i)); }
    Vec3 corner_after(std::size_t i) const noexcept { return corner(or_first(i + 1, poly->vertCount)); }
    LinkChain<dtLink> links() const noexcept { return {tile->links, poly->firstLink}; }

    std::span<const Vec3> corners(std::span<Vec3> room) const noexcept {
        for (std::size_t i = 0; i < poly->vertCount; ++i) room[i] = corner(i);
        return room.first(poly->vertCount);
    }

    /// For a link of this polygon to the ground.
    ExactPortal portal_of(const dtLink& link) const noexcept {
        if (off_mesh()) return portal_at_landing(corner(link.edge));
        return portal_on_edge(corner(link.edge), corner_after(link.edge), link.side, link.bmin, link.bmax);
    }
};

inline dtStatus to_detour_status(Status status) noexcept {
    if (status == Status::invalid_param) return DT_FAILURE | DT_INVALID_PARAM;
    return DT_SUCCESS | (status == Status::buffer_too_small ? DT_BUFFER_TOO_SMALL : 0) |
           (status == Status::out_of_nodes ? DT_OUT_OF_NODES : 0);
}

/// Checks the arguments of a call in Detour's style, runs `search(centre, refs)`, and reports in that style.
template <class Search>
dtStatus answer_as_detour(const dtNavMesh& mesh, dtPolyRef start, const float* centre, float radius,
                          const dtQueryFilter* filter, dtPolyRef* refs, int* count, int max_results,
                          Search search) {
    if (count == nullptr) return DT_FAILURE | DT_INVALID_PARAM;
    *count = 0;
    const bool has_buffer = max_results == 0 || (max_results > 0 && refs != nullptr);
    if (centre == nullptr || filter == nullptr || !has_buffer ||
        !is_valid_request(to_vec3(centre), radius, 0, 0) || !mesh.isValidPolyRef(start)) {
        return DT_FAILURE | DT_INVALID_PARAM;
    }

    const Neighbourhood found =
        search(to_vec3(centre), std::span(refs, static_cast<std::size_t>(max_results)));
    *count = static_cast<int>(found.count);
    return to_detour_status(found.status);
}

}  // namespace vicinity::detail
