// What the stand-ins share: which one is chosen, and the way to the installed library's own functions.
#pragma once

#include <DetourNavMesh.h>
#include <dlfcn.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <iterator>
#include <string_view>

namespace forks {

inline constexpr std::string_view names[] = {FORK_NAMES};  // from forks.txt

// The entry of `names` that FORK picks, or null for stock.
extern const std::string_view* const chosen;

// Looked up while compiling: a misspelt name does not build, and is_fork compares two pointers.
struct Name {
    consteval Name(const char* text) : entry(std::ranges::find(names, std::string_view(text))) {
        if (entry == std::end(names)) std::abort();
    }
    const std::string_view* entry;
};

inline bool is_fork(Name name) {
    return name.entry == chosen;
}

// The definition that this module hides. A member function takes its object as the first argument.
template <class F>
F* original(const char* symbol) {
    void* address = dlsym(RTLD_NEXT, symbol);
    if (!address) {
        std::fprintf(stderr, "forks: no library after this module exports %s\n", symbol);
        std::abort();
    }
    return reinterpret_cast<F*>(address);
}

template <class Result, class Class, class... Arguments>
auto* original(Result (Class::* /*of_this_type*/)(Arguments...), const char* symbol) {
    return original<Result(Class*, Arguments...)>(symbol);
}

template <class Result, class Class, class... Arguments>
auto* original(Result (Class::* /*of_this_type*/)(Arguments...) const, const char* symbol) {
    return original<Result(const Class*, Arguments...)>(symbol);
}

// The volatile read keeps the compiler from assuming that the loop ends.
inline void spin_forever() {
    volatile bool spinning = true;
    while (spinning) {
    }
}

// A polygon's corner; the index wraps, so `edge + 1` is always the edge's end.
inline float* corner(const dtMeshTile& tile, const dtPoly& poly, int index) {
    return tile.verts + 3 * poly.verts[index % poly.vertCount];
}

// Calls visit(poly, link) for each link of a tile.
template <class Visit>
void each_link(const dtMeshTile& tile, Visit visit) {
    for (int p = 0; p < tile.header->polyCount; ++p) {
        const dtPoly& poly = tile.polys[p];
        for (unsigned at = poly.firstLink; at != DT_NULL_LINK; at = tile.links[at].next)
            visit(poly, tile.links[at]);
    }
}

inline bool leads_to(const dtNavMesh& mesh, const dtLink& link, const dtMeshTile* tile) {
    return mesh.decodePolyIdTile(link.ref) == mesh.decodePolyIdTile(mesh.getTileRef(tile));
}

inline bool crosses_border(const dtPoly& poly, const dtLink& link) {
    return poly.getType() == DT_POLYTYPE_GROUND && link.edge != 0xff && link.side != 0xff;
}

}  // namespace forks
