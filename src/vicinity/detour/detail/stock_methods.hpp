#pragma once

// For the methods of ours that call Detour's own: addTile, and each `init`. A build that compiles Detour has
// renamed those to stock_NAME. A shared library that is built already has them under their own names.

#if defined(__ELF__) && !defined(VICINITY_CURE_IN_TARGET) && __has_include(<dlfcn.h>)
#include <dlfcn.h>
#define VICINITY_MAY_BE_SHARED 1
/// A build that compiles Detour and has not renamed a method keeps it.
#define VICINITY_WEAK __attribute__((weak))
#else
#define VICINITY_MAY_BE_SHARED 0
#define VICINITY_WEAK
#endif
#define VICINITY_WRAPPER VICINITY_EXPORT VICINITY_WEAK

// A game that records its calls need not take the cure.
#if defined(VICINITY_ONLY_RECORD) && !defined(VICINITY_CURE_IS_TAKEN)
#define VICINITY_KEEP_findLocalNeighbourhood 1
#define VICINITY_KEEP_getPolyWallSegments 1
#define VICINITY_KEEP_findDistanceToWall 1
#define VICINITY_KEEP_moveAlongSurface 1
#define VICINITY_KEEP_getPolyHeight 1
#define VICINITY_KEEP_findStraightPath 1
#define VICINITY_KEEP_raycast 1
#define VICINITY_KEEP_findNearestPoly 1
#define VICINITY_KEEP_queryPolygons 1
#define VICINITY_KEEP_update 1
#define VICINITY_KEEP_addTile 1
#define VICINITY_KEEP_init 1
#endif

#if defined(VICINITY_RECORD) && !defined(VICINITY_CURE_ONLY_CROWD)
/// The recorder's method has Detour's name, and calls the cure's.
#define VICINITY_CURED(name) cured_##name
#define VICINITY_BEHIND(name, ...)                   \
    VICINITY_WEAK dtStatus stock_##name __VA_ARGS__; \
    dtStatus cured_##name __VA_ARGS__;
#else
#define VICINITY_CURED(name) name
#define VICINITY_BEHIND(name, ...)
#endif

#ifndef VICINITY_CURE_ONLY_CROWD
// NOLINTBEGIN(readability-identifier-naming)
#if defined(VICINITY_RECORD) || !(defined(VICINITY_KEEP_addTile) && defined(VICINITY_KEEP_init))
// Detour's classes declare each of these twice: under its own name, and as renamed.
#define addTile(...)      \
    addTile(__VA_ARGS__); \
    VICINITY_WEAK dtStatus stock_addTile(__VA_ARGS__)
#define init(...)      \
    init(__VA_ARGS__); \
    VICINITY_WEAK dtStatus stock_init(__VA_ARGS__)
#endif
#ifdef VICINITY_RECORD
#define getPolyArea(...)                                                        \
    cured_init(const dtNavMeshParams*);                                         \
    dtStatus cured_init(unsigned char*, int, int);                              \
    dtStatus cured_addTile(unsigned char*, int, int, dtTileRef, dtTileRef*);    \
    VICINITY_BEHIND(removeTile, (dtTileRef, unsigned char**, int*))             \
    VICINITY_BEHIND(setPolyFlags, (dtPolyRef, unsigned short))                  \
    VICINITY_BEHIND(setPolyArea, (dtPolyRef, unsigned char))                    \
    VICINITY_BEHIND(restoreTileState, (dtMeshTile*, const unsigned char*, int)) \
    dtStatus getPolyArea(__VA_ARGS__)
#endif
// These two have gained overloads over the years. Whichever this Detour has are set aside, and all are
// declared.
class dtPolyQuery;
#define findNearestPoly(...) given_findNearestPoly(__VA_ARGS__)
#define queryPolygons(...) given_queryPolygons(__VA_ARGS__)
#define closestPointOnPolyBoundary(...)                                                                     \
    (findNearestPoly)(const float*, const float*, const dtQueryFilter*, dtPolyRef*, float*) const;          \
    dtStatus(findNearestPoly)(const float*, const float*, const dtQueryFilter*, dtPolyRef*, float*, bool*)  \
        const;                                                                                              \
    dtStatus(queryPolygons)(const float*, const float*, const dtQueryFilter*, dtPolyRef*, int*, int) const; \
    dtStatus(queryPolygons)(const float*, const float*, const dtQueryFilter*, dtPolyQuery*) const;          \
    VICINITY_BEHIND(findLocalNeighbourhood, (dtPolyRef, const float*, float, const dtQueryFilter*,          \
                                             dtPolyRef*, dtPolyRef*, int*, int) const)                      \
    VICINITY_BEHIND(getPolyWallSegments,                                                                    \
                    (dtPolyRef, const dtQueryFilter*, float*, dtPolyRef*, int*, int) const)                 \
    VICINITY_BEHIND(findDistanceToWall,                                                                     \
                    (dtPolyRef, const float*, float, const dtQueryFilter*, float*, float*, float*) const)   \
    VICINITY_BEHIND(moveAlongSurface, (dtPolyRef, const float*, const float*, const dtQueryFilter*, float*, \
                                       dtPolyRef*, int*, int) const)                                        \
    VICINITY_BEHIND(getPolyHeight, (dtPolyRef, const float*, float*) const)                                 \
    VICINITY_BEHIND(findStraightPath, (const float*, const float*, const dtPolyRef*, int, float*,           \
                                       unsigned char*, dtPolyRef*, int*, int, int) const)                   \
    VICINITY_BEHIND(raycast, (dtPolyRef, const float*, const float*, const dtQueryFilter*, unsigned,        \
                              dtRaycastHit*, dtPolyRef) const)                                              \
    VICINITY_BEHIND(raycast, (dtPolyRef, const float*, const float*, const dtQueryFilter*, float*, float*,  \
                              dtPolyRef*, int*, int) const)                                                 \
    VICINITY_BEHIND(findNearestPoly,                                                                        \
                    (const float*, const float*, const dtQueryFilter*, dtPolyRef*, float*) const)           \
    VICINITY_BEHIND(findNearestPoly,                                                                        \
                    (const float*, const float*, const dtQueryFilter*, dtPolyRef*, float*, bool*) const)    \
    VICINITY_BEHIND(findPath, (dtPolyRef, dtPolyRef, const float*, const float*, const dtQueryFilter*,      \
                               dtPolyRef*, int*, int) const)                                                \
    dtStatus closestPointOnPolyBoundary(__VA_ARGS__)
// NOLINTEND(readability-identifier-naming)
#include <DetourNavMeshQuery.h>
#undef addTile
#undef init
#undef getPolyArea

#undef findNearestPoly
#undef queryPolygons
#undef closestPointOnPolyBoundary
#endif

#include <DetourNavMesh.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <type_traits>

namespace vicinity::detail {

/// Of a class that may be const. In its symbol, # stands for the type of a ref.
template <class Class, class... Arguments>
class StockMethod {
public:
    using Renamed = std::conditional_t<std::is_const_v<Class>, dtStatus (Class::*)(Arguments...) const,
                                       dtStatus (Class::*)(Arguments...)>;

    StockMethod(Renamed renamed, [[maybe_unused]] std::string_view pattern) noexcept : renamed_(renamed) {
#if VICINITY_MAY_BE_SHARED
        if (renamed != nullptr) return;
        std::array<char, 128> spelt{};
        std::replace_copy(pattern.begin(), pattern.end(), spelt.begin(), '#',
                          std::is_same_v<dtPolyRef, unsigned>        ? 'j'
                          : std::is_same_v<dtPolyRef, unsigned long> ? 'm'
                                                                     : 'y');
        const char* const symbol = spelt.data();
        void* const next = dlsym(RTLD_NEXT, symbol);
        // Detour may also come before us, if our library binds its own calls.
        shared_ = reinterpret_cast<Function>(next != nullptr ? next : dlsym(RTLD_DEFAULT, symbol));
#endif
    }

    dtStatus operator()(Class* object, Arguments... arguments) const {
        return shared_ != nullptr ? shared_(object, arguments...) : (object->*renamed_)(arguments...);
    }

private:
    using Function = dtStatus (*)(Class*, Arguments...);

    Renamed renamed_;
    Function shared_ = nullptr;
};

}  // namespace vicinity::detail
