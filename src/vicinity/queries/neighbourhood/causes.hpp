#pragma once

#include "vicinity/check/cause.hpp"

namespace vicinity::neighbourhood {

inline constexpr check::Cause silent_truncation{
    "silent-truncation", "The search runs out of its 64 nodes or its queue of 48, and reports success.",
    check::cured_by_replacing};
inline constexpr check::Cause unchecked_sibling{
    "unchecked-sibling", "A polygon is returned although it lies over another that its parent links to.",
    check::cured_by_replacing};
inline constexpr check::Cause first_link_only{
    "first-link-only",
    "Of two links to one neighbour only the first is measured, so a near opening is missed.",
    check::cured_by_replacing};

}  // namespace vicinity::neighbourhood
