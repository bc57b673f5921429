#pragma once

#include <functional>

#include "harness/check/verdict.hpp"
#include "harness/oracle/geometry.hpp"

// What a Detour's overlap test could answer. This says nothing of what is right: it only tells a wrong answer
// that is stock's kind from one that is not.
namespace vicinity::overlap {

inline constexpr check::Cause false_overlap{
    "false-overlap", "Polygons that only touch are taken to overlap, so ground within reach is dropped."};
inline constexpr check::Cause missed_overlap{
    "missed-overlap",
    "Polygons that are tiny or repeat a corner are taken to be apart although they overlap."};

/// Whether stock's method could answer so, under any rounding, order of operations or fusing of them. Each
/// holds whether or not the other fault has been mended.
bool stock_may_see_overlap(oracle::Corners a, oracle::Corners b);
bool stock_may_miss_overlap(oracle::Corners a, oracle::Corners b);

/// The depth up to which a subject takes rectangles to be apart, if that is the same for small and large
/// ones. Stock's is not.
std::optional<float> measure_tolerance(
    const std::function<bool(const model::Outline&, const model::Outline&)>& overlap);

/// Whether a subject may be judged at a tolerance of its own: one that clears rounding as well as stock's
/// margin does, and is no more than the contract's or the one asked for.
bool is_usual_tolerance(float own, float asked);

/// The bounds on an overlap test that has this tolerance, and works in floats on differences.
bool surely_overlap_at(oracle::Corners a, oracle::Corners b, float tolerance);
bool may_overlap_at(oracle::Corners a, oracle::Corners b, float tolerance);

}  // namespace vicinity::overlap
