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

#ifndef VICINITY_CURE_ONLY_CROWD
// NOLINTBEGIN(readability-identifier-naming)
#if !(defined(VICINITY_KEEP_addTile) && defined(VICINITY_KEEP_init))
// Detour's classes declare each of these twice: under its own name, and as renamed.
#define addTile(...)      \
    addTile(__VA_ARGS__); \
    VICINITY_WEAK dtStatus stock_addTile(__VA_ARGS__)
#define init(...)      \
    init(__VA_ARGS__); \
    VICINITY_WEAK dtStatus stock_init(__VA_ARGS__)
#endif
// These two have gained overloads over the years. Whichever this Detour has are set aside, and all are
// declared.
class dtPolyQuery;
#define findNearestPoly(...) stock_findNearestPoly(__VA_ARGS__)
#define queryPolygons(...) stock_queryPolygons(__VA_ARGS__)
#define closestPointOnPolyBoundary(...)                                                                     \
    (findNearestPoly)(const float*, const float*, const dtQueryFilter*, dtPolyRef*, float*) const;          \
    dtStatus(findNearestPoly)(const float*, const float*, const dtQueryFilter*, dtPolyRef*, float*, bool*)  \
        const;                                                                                              \
    dtStatus(queryPolygons)(const float*, const float*, const dtQueryFilter*, dtPolyRef*, int*, int) const; \
    dtStatus(queryPolygons)(const float*, const float*, const dtQueryFilter*, dtPolyQuery*) const;          \
    dtStatus closestPointOnPolyBoundary(__VA_ARGS__)
// NOLINTEND(readability-identifier-naming)
#include <DetourNavMeshQuery.h>
#undef addTile
#undef init
#undef findNearestPoly
#undef queryPolygons
#undef closestPointOnPolyBoundary
#endif

#include <DetourStatus.h>

namespace vicinity::detail {

template <class Class, class... Arguments>
class StockMethod {
public:
    StockMethod(dtStatus (Class::*renamed)(Arguments...), [[maybe_unused]] const char* symbol) noexcept
        : renamed_(renamed) {
#if VICINITY_MAY_BE_SHARED
        if (renamed != nullptr) return;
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

    dtStatus (Class::*renamed_)(Arguments...);
    Function shared_ = nullptr;
};

}  // namespace vicinity::detail
