#include "cli/audit/logged_answer.hpp"

namespace vicinity::audit {
namespace {

using model::Answer;
using model::Point;

/// The oracles take these on trust, since the harness's own calls cannot get them wrong. Empty if all is
/// well.
std::string_view fault_of_form(const check::Runner& runner, const model::Question& question,
                               const Answer& answer) {
    const check::Query& query = runner.query;
    if (answer.gave_up) return "it fails, though nothing had changed";
    if (answer.partial && !query.arguments.corridor && !query.arguments.goal)
        return "this query has no partial answers";
    if (answer.invalid_param) return {};
    if (query.searching && query.gives.points && answer.points.size() != draws_of(question))
        return "it has not one point for each draw";
    if (query.gives.polygon && !question.options[model::list] && question.options[model::closest] &&
        answer.polygon != question.start)
        return "it names another polygon than the start";
    if (!query.searching || !answer.buffer_too_small) return {};
    if ((query.gives.found ? answer.found.size() : answer.polygons.size()) != question.max_results)
        return "buffer_too_small is set, and the buffer is not full";
    const model::Graph& graph = runner.links->claimed;
    const auto is_lost = [&graph](model::Ref ref) { return graph.find(ref) == nullptr; };
    if (std::ranges::any_of(answer.polygons, is_lost) ||
        std::ranges::any_of(answer.found, is_lost, &model::Found::ref))
        return "a ref names no polygon";
    const auto is_gap = [&graph](model::Ref from, model::Ref to) {
        return graph.find(from)->first_link(to) == nullptr;
    };
    if (query.arguments.needs_goal &&
        (answer.polygons[0] != question.start ||
         std::ranges::adjacent_find(answer.polygons, is_gap) != answer.polygons.end()))
        return "the corridor does not lead on from the start";
    return {};
}

double level_length(const std::vector<model::Waypoint>& line) {
    double length = 0;
    for (std::size_t i = 1; i < line.size(); ++i)
        length += (spot_of(line[i].position) - spot_of(line[i - 1].position)).length();
    return length;
}

check::Judgement judge_filled(check::Runner& runner, const model::Question& question,
                              const LoggedAnswer& logged, const Answer& filler, double rounding) {
    Answer answer = logged.filled_from(filler);
    // Over a polygon, the nearest point has the centre's own x and z.
    if (runner.query.gives.polygon && answer.position &&
        (spot_of(*answer.position) - spot_of(question.centre)).length() <= rounding)
        answer.position = {question.centre.x, answer.position->y, question.centre.z};
    std::string_view fault = fault_of_form(runner, question, answer);
    if (runner.query.searching && runner.query.searching->measure != nullptr)
        runner.query.searching->measure(runner.links->claimed, question, answer);
    if (runner.query.arguments.needs_goal && logged.given.value && answer.value &&
        !(std::abs(*logged.given.value - *answer.value) <=
          0.02 * *answer.value + runner.strictness.noticeable + rounding)) {
        answer.value = logged.given.value;
        fault = "that is not the length of its corridor's straight path";
    }
    check::Judgement judged = runner.judge_given(question, answer);
    // Only the nodes of a flood show whether its costs are right.
    judged.abstained |= !answer.costs.empty();
    if (fault.empty()) return judged;
    judged.ruling.violation = {oracle::Rule::well_formed, std::string(fault)};
    judged.failure = {"query-answer", &check::unexplained, "", std::string(judged.method())};
    return judged;
}

}  // namespace

Answer LoggedAnswer::filled_from(const Answer& other) const {
    Answer all = given;
    const auto fill = [&](Part part, auto Answer::* member) {
        if (lacks.at(part) && !other.invalid_param) all.*member = other.*member;
    };
    const auto fill_each = [&](Part part, auto list, auto member) {
        for (std::size_t i = 0; lacks.at(part) && i < std::min((all.*list).size(), (other.*list).size()); ++i)
            std::invoke(member, (all.*list)[i]) = std::invoke(member, (other.*list)[i]);
    };
    fill(value, &Answer::value);
    fill(position, &Answer::position);
    fill(normal, &Answer::normal);
    fill(edge, &Answer::edge);
    fill(cost, &Answer::cost);
    fill(polygon, &Answer::polygon);
    fill(polygons, &Answer::polygons);
    fill(points, &Answer::points);
    fill(segments, &Answer::segments);
    fill(partial, &Answer::partial);
    fill_each(parents, &Answer::found, &model::Found::parent);
    fill_each(costs, &Answer::costs, std::identity());
    fill_each(kinds, &Answer::points, &model::Waypoint::flags);
    fill_each(entered, &Answer::points, &model::Waypoint::polygon);
    return all;
}

bool are_alike(const Answer& a, const Answer& b, const check::AnswerParts& parts, double slack,
               double value_scale) {
    const auto numbers = [slack](float p, float q) {
        return std::abs(double{p} - q) <= slack || (!std::isfinite(p) && !std::isfinite(q));
    };
    const auto values = [&](float p, float q) {
        return numbers(p, q) && !(std::abs(double{p} - q) > slack * value_scale);
    };
    const auto points = [&](const Point& p, const Point& q) {
        return numbers(p.x, q.x) && numbers(p.y, q.y) && numbers(p.z, q.z);
    };
    const auto both = [](const auto& p, const auto& q, auto alike) {
        return p && q ? alike(*p, *q) : !p && !q;
    };
    const auto segments = [&](const model::Segment& p, const model::Segment& q) {
        return p.beyond == q.beyond && points(p.from, q.from) && points(p.to, q.to);
    };
    const auto waypoints = [&](const model::Waypoint& p, const model::Waypoint& q) {
        return p.flags == q.flags && p.polygon == q.polygon && points(p.position, q.position);
    };
    return flag_names(a) == flag_names(b) && a.found == b.found && a.polygons == b.polygons &&
           a.polygon == b.polygon && a.edge == b.edge && both(a.value, b.value, values) &&
           both(a.cost, b.cost, numbers) && both(a.position, b.position, points) &&
           both(a.normal, b.normal, points) && std::ranges::equal(a.costs, b.costs, numbers) &&
           std::ranges::equal(a.segments, b.segments, segments) &&
           (!parts.points || std::ranges::equal(a.points, b.points, waypoints));
}

check::Judgement judge_logged(check::Runner& runner, const model::Question& question,
                              const LoggedAnswer& logged, double rounding) {
    check::Judgement judged = judge_filled(runner, question, logged, {.invalid_param = true}, rounding);
    if (std::ranges::count(logged.lacks, true) == 0) return judged;
    judged = judge_filled(runner, question, logged, judged.ruling.expected, rounding);
    // A line may have a point more or fewer than the oracle's, whose kinds and polygons then do not fit it.
    const std::vector<model::Waypoint>& right = judged.ruling.expected.points;
    if (judged.failure && (logged.lacks[LoggedAnswer::kinds] || logged.lacks[LoggedAnswer::entered]) &&
        right.size() != logged.given.points.size() &&
        std::abs(level_length(right) - level_length(logged.given.points)) <= 2 * rounding) {
        judged.failure.reset();
        judged.abstained = true;
    }
    return judged;
}

}  // namespace vicinity::audit
