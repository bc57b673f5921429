#pragma once

#include <cstdint>
#include <optional>

#include "vicinity/subjects/subject.hpp"

namespace vicinity::neighbourhood {

/// How a Detour's search behaves on the fixed worlds. The defaults are stock's.
struct SearchProfile {
    /// No more than this is measured.
    static constexpr std::uint32_t most_nodes = 2048;

    std::uint32_t nodes = 64;
    std::uint32_t queue = 48;
    bool queue_or_more = false;  ///< the nodes ran out first
    bool first_link_only = true;
    bool unchecked_sibling = true;
    bool false_overlap = true;
    std::optional<float> tolerance;  ///< if it is a length
};

/// Measured on first asking. Throws `SubjectCrash` if the subject falls over.
const SearchProfile& profile_of(const subjects::Subject& subject);

}  // namespace vicinity::neighbourhood
