#include "harness/check/stock.hpp"
#include "harness/targets/boundary/boundary.hpp"
#include "harness/targets/neighbourhood/neighbourhood.hpp"

namespace vicinity::boundary {
namespace {

using namespace check;
using namespace model::shapes;

constexpr Cause boundary_cut_short{
    "boundary-cut-short",
    "Only the first 16 polygons are looked at, and 18 walls of each, so a nearer wall is missed."};

constexpr std::size_t stock_polygons = 16;
constexpr std::size_t stock_walls_of_polygon = 18;

const Cause* cause_in_walls(const Wrong& wrong) {
    for (const model::Ref ref : wrong.answer.polygons) {
        const Judgement judged = wrong.runner.other("walls").judge(
            {.start = ref, .include = wrong.question.include, .exclude = wrong.question.exclude}, false);
        if (judged.failure) return judged.failure->cause;
        if (judged.actual.segments.size() > stock_walls_of_polygon) return &boundary_cut_short;
    }
    // A wall that stock's links call for may be lost by another of its faults, and the walls be right.
    for (std::size_t i = 0; i < wrong.runner.links->causes.size(); ++i)
        if (std::ranges::count(wrong.answer.polygons, wrong.runner.links->verdict.faults[i].from) != 0)
            return wrong.runner.links->causes[i];
    return nullptr;
}

/// It is made of two other queries, and has their faults.
const Cause* stock_cause(const Wrong& wrong) {
    const std::vector<model::Ref>& seen = wrong.answer.polygons;
    const auto is_there = [&](model::Ref ref) { return wrong.ground().graph().find(ref) != nullptr; };
    if (seen.empty() || !std::ranges::all_of(seen, is_there)) return nullptr;
    const auto is_wrong_by = [&](double length) {
        return oracle::rule_on_walls_of(
                   {wrong.ground(), wrong.question, wrong.answer, oracle::Strictness{length}.by_bounds()},
                   seen)
            .violation.has_value();
    };
    if (is_wrong_by(wrong.runner.strictness.noticeable)) {
        // Walls that are each right to within the slack may be out of order by twice that.
        if (const Cause* const cause = cause_in_walls(wrong);
            cause != nullptr || is_wrong_by(2 * wrong.slack))
            return cause;
    }

    Question question = wrong.question;
    question.max_results = static_cast<std::uint32_t>(std::max(seen.size(), stock_polygons));
    const Judgement judged = wrong.runner.other("neighbourhood").judge(question, false);

    if (!std::ranges::equal(seen, judged.actual.found, {}, {}, &model::Found::ref)) return nullptr;
    if (judged.failure) return judged.failure->cause;
    // Otherwise it has other polygons only by a rounding or a tolerance that the search is allowed.
    return judged.actual.buffer_too_small ? &boundary_cut_short : &no_verdict;
}

std::vector<model::Body> fixed_cases() {
    // The wall is that of the 16th polygon, and then of the 17th.
    const auto row_ending_at = [](int count) {
        model::Tile tile = grid(count, 1);
        for (model::Polygon& polygon : tile.polygons) polygon.edges[low_z] = polygon.edges[high_z] = inner(0);
        return world_of({tile}, 32, 0, {0.5F, 0, 0.5F}, 20);
    };
    return {row_ending_at(stock_polygons), row_ending_at(stock_polygons + 1),
            world_of({grid(7, 7)}, 8, 24, {3.5F, 0, 3.5F}, 7.2F)};
}

constexpr Query query{.method = "dtLocalBoundary::update",
                      .symptom = "Agents of a crowd walk into walls in plain sight, and slide along them.",
                      .asked_for = "a crowd's boundary within {}",
                      .arguments = {.centre = true, .radius = true, .filter = true, .max_nodes = true},
                      .gives = {.segments = true, .polygons = true},
                      .generate = neighbourhood::generate_question,
                      .probes = generate::probe_everywhere,
                      .oracle = oracle::rule_on_boundary,
                      .stock_cause = stock_cause};

}  // namespace

Checks checks() {
    return {.query = &query, .causes = {&boundary_cut_short}, .fixed_cases = fixed_cases};
}

}  // namespace vicinity::boundary
