// Compile this file into your program, and every call of findLocalNeighbourhood gets the corrected search,
// the crowd's included. It overrides a shared Detour on ELF systems; docs/detour.md covers the other cases.

#include "vicinity/core/detail/language.hpp"
#ifdef VICINITY_HAS_CXX20

#include "vicinity/detour/detail/replaced_neighbourhood.hpp"

/// A linker takes this file out of a static library only if it is asked for something that nothing else has:
/// link with -Wl,-u,vicinity_replaces_detour. The CMake target does.
extern "C" VICINITY_EXPORT void vicinity_replaces_detour() {}

#endif
