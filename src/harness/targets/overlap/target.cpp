#include "harness/targets/neighbourhood/causes.hpp"
#include "harness/targets/overlap/causes.hpp"
#include "harness/targets/overlap/overlap.hpp"

namespace vicinity::overlap {
namespace {

using namespace check;

std::string wrong_answer(float tolerance, bool actual, std::string_view how) {
    const auto word = [](bool overlap) { return overlap ? "they overlap" : "they are apart"; };
    return fmt::format("two polygons at tolerance {}{}\nexpected: {}\ncame:     {}", tolerance, how,
                       word(!actual), word(actual));
}

/// That of the subject's overlap test, if it is a length.
std::optional<float> fixed_tolerance(const subjects::Subject& subject) {
    if (subject.traits().implementation != subjects::Implementation::detour) return std::nullopt;
    static const std::optional<float> measured =
        measure_tolerance([&subject](const model::Outline& a, const model::Outline& b) -> bool {
            return subject.overlap(a, b, 0).front();
        });
    return measured;
}

model::OverlapCase two_squares(float x, float side, float gap) {
    const auto square = [side](float left) {
        return model::Outline{{left, 0, 0}, {left, 0, side}, {left + side, 0, side}, {left + side, 0, 0}};
    };
    return {square(x), square(x + side + gap)};
}

/// The search is its one caller, and the cure's has a test of its own.
bool is_unused(const subjects::Subject& subject) {
    const model::OverlapCase far = two_squares(4096, 1, 0);
    return !neighbourhood::profile_of(subject).false_overlap && subject.overlap(far.a, far.b, 0).front();
}

/// A Detour's test takes no tolerance. To be wrong, it must be so at this one, at none and at its own.
void check_stock(const model::OverlapCase& pair, Run& run) {
    const bool actual = run.subject.overlap(pair.a, pair.b, pair.tolerance).front();
    const float tolerance = actual ? 0 : pair.tolerance;
    if (actual == oracle::overlaps(pair.a, pair.b, tolerance)) return;

    if (!actual) {
        const std::optional<float> own = fixed_tolerance(run.subject);
        if (own && is_usual_tolerance(*own, 0) && !surely_overlap_at(pair.a, pair.b, *own)) return;
    }
    const bool is_stock =
        actual ? stock_may_see_overlap(pair.a, pair.b) : stock_may_miss_overlap(pair.a, pair.b);
    if (is_stock && is_unused(run.subject)) {
        run.verdict.notes.insert(
            "dtOverlapPolyPoly2D has stock's faults, but the search no longer calls it.");
        return;
    }
    const Cause& known = actual ? false_overlap : missed_overlap;
    run.verdict.add(
        {"overlap-answer", is_stock ? &known : &unexplained, wrong_answer(tolerance, actual, "")});
}

void check_exact(const model::OverlapCase& pair, const subjects::Subject& subject) {
    const bool expected = oracle::overlaps(pair.a, pair.b, pair.tolerance);
    for (const bool actual : subject.overlap(pair.a, pair.b, pair.tolerance))
        if (actual != expected) stop("overlap-answer", wrong_answer(pair.tolerance, actual, ""));
    for (const bool actual : subject.overlap(pair.b, pair.a, pair.tolerance))
        if (actual != expected)
            stop("overlap-answer", wrong_answer(pair.tolerance, actual, ", b given first"));
}

void check_case(const model::Body& body, Run& run) {
    const auto& pair = std::get<model::OverlapCase>(body);
    if (run.watcher) run.watcher({[&pair] { return draw_overlap(pair); }});
    if (run.subject.traits().stock_queries()) return check_stock(pair, run);
    check_exact(pair, run.subject);
}

std::vector<model::Body> fixed_cases() {
    model::OverlapCase repeated_corner = two_squares(0, 1, -1);
    repeated_corner.a.push_back(repeated_corner.a.back());
    return {two_squares(0, 1, 0), two_squares(4096, 1, 0), two_squares(0, 0.009F, -0.009F), repeated_corner};
}

}  // namespace

Checks checks() {
    static constexpr std::array<std::string_view, 1> functions{"dtOverlapPolyPoly2D"};
    return {.kind = model::OverlapCase{},
            .generate = generate_case,
            .check = check_case,
            .causes = {&false_overlap, &missed_overlap},
            .fixed_cases = fixed_cases,
            .functions = functions};
}

}  // namespace vicinity::overlap
