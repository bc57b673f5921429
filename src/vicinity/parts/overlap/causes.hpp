#pragma once

#include "vicinity/check/cause.hpp"

namespace vicinity::parts {

inline constexpr check::Cause false_overlap{
    "false-overlap", "Polygons that only touch are taken to overlap, so ground within reach is dropped.",
    check::cured_by_replacing};
inline constexpr check::Cause missed_overlap{
    "missed-overlap",
    "Polygons that are tiny or repeat a corner are taken to be apart although they overlap.",
    check::cured_by_replacing};

}  // namespace vicinity::parts
