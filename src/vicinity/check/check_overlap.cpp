#include <fmt/core.h>

#include "vicinity/check/checks.hpp"
#include "vicinity/check/subjects/own.hpp"
#include "vicinity/oracle/geometry.hpp"

namespace vicinity::check {
namespace {

std::string mismatch(float tolerance, bool actual, std::string_view how) {
    const auto word = [](bool overlap) { return overlap ? "they overlap" : "they are apart"; };
    return fmt::format("two polygons at tolerance {}{}\nexpected: {}\ncame:     {}", tolerance, how,
                       word(!actual), word(actual));
}

/// Detour's test takes no tolerance, so it is wrong only where it is wrong at both this one and none.
void check_stock(const scene::OverlapCase& pair, const Subject& subject, Verdict& verdict) {
    const bool actual = subject.overlap(pair.a, pair.b, pair.tolerance).front();
    const float tolerance = actual ? 0 : pair.tolerance;
    if (actual == oracle::overlaps(pair.a, pair.b, tolerance)) return;

    const bool is_stock = classic_subject().overlap(pair.a, pair.b, 0).front() == actual;
    const Cause known = actual ? Cause::false_overlap : Cause::missed_overlap;
    verdict.add({"overlap-answer", is_stock ? known : Cause::unexplained, mismatch(tolerance, actual, "")});
}

}  // namespace

void check_overlap(const scene::OverlapCase& pair, const Subject& subject, Verdict& verdict) {
    if (subject.traits().stock_search) return check_stock(pair, subject, verdict);

    const bool expected = oracle::overlaps(pair.a, pair.b, pair.tolerance);
    for (const bool actual : subject.overlap(pair.a, pair.b, pair.tolerance)) {
        if (actual != expected) stop("overlap-answer", mismatch(pair.tolerance, actual, ""));
    }
    for (const bool actual : subject.overlap(pair.b, pair.a, pair.tolerance)) {
        if (actual != expected) stop("overlap-answer", mismatch(pair.tolerance, actual, ", b given first"));
    }
}

}  // namespace vicinity::check
