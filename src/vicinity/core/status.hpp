#pragma once

#include "vicinity/core/detail/language.hpp"
#ifdef VICINITY_HAS_CXX20

#include <cstddef>
#include <cstdint>

namespace vicinity {

enum class Status : std::uint8_t {
    ok,
    /// A stale or unknown ref, a number that is not finite, a negative radius, polygons with no link, or a
    /// scratch that a query is already working in.
    invalid_param,
    /// The result is the start of the whole answer. Pass longer buffers for more.
    buffer_too_small,
    /// The result is the start of the whole answer. Give the scratch more nodes for more.
    out_of_nodes,
};

/// How many polygons a query wrote, and whether that is all of them.
struct [[nodiscard]] Neighbourhood {
    std::size_t count = 0;
    Status status = Status::ok;
};

}  // namespace vicinity

#endif
