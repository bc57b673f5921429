#pragma once

// Defines Detour's method, so only one source file of a program may include this.

#include "vicinity/core/mesh_options.hpp"
#include "vicinity/detour/cure.hpp"
#include "vicinity/detour/detail/neighbourhood.hpp"

// NOLINTBEGIN(misc-definitions-in-headers,readability-inconsistent-declaration-parameter-name)
VICINITY_EXPORT
dtStatus dtNavMeshQuery::findLocalNeighbourhood(dtPolyRef start, const float* centre, const float radius,
                                                const dtQueryFilter* filter, dtPolyRef* refs,
                                                dtPolyRef* parents, int* count, const int max_results) const {
    return find_on_detour(vicinity::detail::memory_of(*this), *this, start, centre, radius, filter, refs,
                          parents, count, max_results, vicinity::default_tolerance);
}
// NOLINTEND(misc-definitions-in-headers,readability-inconsistent-declaration-parameter-name)
