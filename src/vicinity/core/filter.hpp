#pragma once

#include "vicinity/core/detail/language.hpp"
#ifdef VICINITY_HAS_CXX20

#include <cstdint>

namespace vicinity {

/// Lets through the polygons that have any flag of `include` and none of `exclude`.
struct Filter {
    std::uint16_t include = 0xffff;
    std::uint16_t exclude = 0;

    constexpr bool passes(std::uint16_t flags) const noexcept {
        return (flags & include) != 0 && (flags & exclude) == 0;
    }
};

}  // namespace vicinity

#endif
