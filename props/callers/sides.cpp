#include "props/callers/sides.hpp"

#include <DetourLocalBoundary.h>
#include <DetourNavMeshQuery.h>
#include <dlfcn.h>

#include <cstring>
#include <stdexcept>

// This program defines every method that the cure may replace, and passes each call on.
namespace vicinity::callers {
namespace {

Side answering = stock;

/// A pointer to a method that is not virtual begins with its address, which gives its symbol's name.
template <class Method>
std::array<Method, 2> find_on_both_sides(Method ours) {
    void* address = nullptr;
    std::memcpy(static_cast<void*>(&address), &ours, sizeof address);
    Dl_info symbol{};
    void* const cure = dlopen(VICINITY_CURE_MODULE, RTLD_NOW | RTLD_LOCAL);
    if (cure == nullptr) throw std::runtime_error(dlerror());
    if (dladdr(address, &symbol) == 0 || symbol.dli_sname == nullptr)
        throw std::runtime_error("the program does not export Detour's methods");
    std::array both{ours, ours};
    for (const Side side : sides) {
        address = dlsym(side == stock ? RTLD_NEXT : cure, symbol.dli_sname);
        if (address == nullptr) throw std::runtime_error(dlerror());
        std::memcpy(&both[side], static_cast<void*>(&address), sizeof address);
    }
    return both;
}

template <auto Method>
auto pass_on(auto* self, auto... arguments) {
    static const auto both = find_on_both_sides(Method);
    return (self->*both[answering])(arguments...);
}

}  // namespace

void switch_to(Side side) {
    answering = side;
}

}  // namespace vicinity::callers

using vicinity::callers::pass_on;
using Query = dtNavMeshQuery;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
dtStatus dtNavMesh::addTile(unsigned char* data, int size, int flags, dtTileRef last, dtTileRef* result) {
    return pass_on<&dtNavMesh::addTile>(this, data, size, flags, last, result);
}

dtStatus Query::init(const dtNavMesh* mesh, int nodes) {
    return pass_on<&Query::init>(this, mesh, nodes);
}

dtStatus Query::findLocalNeighbourhood(dtPolyRef ref, const float* centre, float radius,
                                       const dtQueryFilter* filter, dtPolyRef* refs, dtPolyRef* parents,
                                       int* count, int room) const {
    return pass_on<&Query::findLocalNeighbourhood>(this, ref, centre, radius, filter, refs, parents, count,
                                                   room);
}

dtStatus Query::getPolyWallSegments(dtPolyRef ref, const dtQueryFilter* filter, float* ends, dtPolyRef* refs,
                                    int* count, int room) const {
    return pass_on<&Query::getPolyWallSegments>(this, ref, filter, ends, refs, count, room);
}

dtStatus Query::findDistanceToWall(dtPolyRef ref, const float* centre, float radius,
                                   const dtQueryFilter* filter, float* distance, float* position,
                                   float* normal) const {
    return pass_on<&Query::findDistanceToWall>(this, ref, centre, radius, filter, distance, position, normal);
}

dtStatus Query::moveAlongSurface(dtPolyRef ref, const float* from, const float* to,
                                 const dtQueryFilter* filter, float* result, dtPolyRef* visited, int* count,
                                 int room) const {
    return pass_on<&Query::moveAlongSurface>(this, ref, from, to, filter, result, visited, count, room);
}

dtStatus Query::getPolyHeight(dtPolyRef ref, const float* at, float* height) const {
    return pass_on<&Query::getPolyHeight>(this, ref, at, height);
}

dtStatus Query::findStraightPath(const float* from, const float* to, const dtPolyRef* path, int size,
                                 float* points, unsigned char* flags, dtPolyRef* refs, int* count, int room,
                                 int options) const {
    return pass_on<&Query::findStraightPath>(this, from, to, path, size, points, flags, refs, count, room,
                                             options);
}

dtStatus Query::raycast(dtPolyRef ref, const float* from, const float* to, const dtQueryFilter* filter,
                        float* t, float* normal, dtPolyRef* path, int* count, int room) const {
    using Form = dtStatus (Query::*)(dtPolyRef, const float*, const float*, const dtQueryFilter*, float*,
                                     float*, dtPolyRef*, int*, int) const;
    return pass_on<static_cast<Form>(&Query::raycast)>(this, ref, from, to, filter, t, normal, path, count,
                                                       room);
}

dtStatus Query::raycast(dtPolyRef ref, const float* from, const float* to, const dtQueryFilter* filter,
                        unsigned options, dtRaycastHit* hit, dtPolyRef previous) const {
    using Form = dtStatus (Query::*)(dtPolyRef, const float*, const float*, const dtQueryFilter*, unsigned,
                                     dtRaycastHit*, dtPolyRef) const;
    return pass_on<static_cast<Form>(&Query::raycast)>(this, ref, from, to, filter, options, hit, previous);
}

void dtLocalBoundary::update(dtPolyRef ref, const float* centre, float radius, Query* query,
                             const dtQueryFilter* filter) {
    pass_on<&dtLocalBoundary::update>(this, ref, centre, radius, query, filter);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
