#pragma once

// Each public header is empty unless this is defined, so that an older build gets this error and no other.
#if __cplusplus > 201703L || (defined(_MSVC_LANG) && _MSVC_LANG > 201703L)
#define VICINITY_HAS_CXX20
#else
#error "This header of Vicinity needs C++20. An older game can use vicinity::cure, whose header is C++98."
#endif
