#pragma once

#include "vicinity/detour/detail/polygon.hpp"

namespace vicinity::detail {

/// The game's own Detour decides, since forks edit `passFilter`.
inline bool passes_filter([[maybe_unused]] const dtNavMeshQuery& query, const dtQueryFilter& filter,
                          dtPolyRef ref, [[maybe_unused]] DetourPolygon polygon) {
#ifdef DT_VIRTUAL_QUERYFILTER
    return filter.passFilter(ref, polygon.tile, polygon.poly);
#else
    // Unless it is virtual, Detour does not export it. This calls it.
    return query.isValidPolyRef(ref, &filter);
#endif
}

/// Whether a search that keeps to the ground may step onto the polygon.
inline bool may_enter(const dtNavMeshQuery& query, const dtQueryFilter& filter, dtPolyRef ref,
                      DetourPolygon polygon) {
    return !polygon.off_mesh() && passes_filter(query, filter, ref, polygon);
}

// `member(Private<Type>())` gives a private member. Access is not checked in an explicit instantiation, which
// hands it to a friend.
template <class Pointer>
struct Private {};
template <class Pointer, Pointer Member>
struct Reveal {
    friend Pointer member(Private<Pointer>) noexcept { return Member; }
};

// Only `init` gives a query its mesh, and that allocates pools.
using MeshOfQuery = const dtNavMesh* dtNavMeshQuery::*;
inline MeshOfQuery member(Private<MeshOfQuery>) noexcept;
template struct Reveal<MeshOfQuery, &dtNavMeshQuery::m_nav>;

/// For callers that have only a mesh: a query with no pools, which is enough for `may_enter`.
struct BareQuery : dtNavMeshQuery {
    explicit BareQuery(const dtNavMesh& mesh) noexcept { this->*member(Private<MeshOfQuery>()) = &mesh; }
};

}  // namespace vicinity::detail
