#include "harness/check/stock.hpp"

namespace vicinity::check {
namespace {

const Cause& cause_of_links(const JudgedLinks& links, const LinkSet& followed,
                            const std::vector<model::Ref>& involved) {
    const bool follows_false_links = &followed.searched == &links.claimed;
    const Cause* chosen = &unexplained;
    for (std::size_t i = 0; i < links.causes.size(); ++i) {
        const Cause* const cause = links.causes[i];
        if (std::ranges::count(involved, links.verdict.faults[i].from) == 0) continue;
        if (!cause->known) return unexplained;
        // Where stock's links were needed to explain it, the cure's did not, so a false one is to blame.
        if (cause == &false_link ? follows_false_links : chosen == &unexplained) chosen = cause;
    }
    return *chosen;
}

}  // namespace

bool is_mirrored(const Node& node) {
    return !node.off_mesh && oracle::signed_area(node) >= 0;
}

bool is_too_thin_for_era(const Wrong& wrong, const Node& node) {
    return wrong.era() != subjects::Era::current &&
           is_too_thin_for_old_heights(wrong.ground().source(node.ref));
}

const Cause* cause_of_height(const Wrong& wrong, const Node& node, const oracle::Violation& violation) {
    const auto is_between = [&](std::span<const model::Point> points) {
        const auto [low, high] = std::ranges::minmax(points, {}, &model::Point::y);
        return violation.at.y >= low.y - wrong.slack && violation.at.y <= high.y + wrong.slack;
    };
    if (node.off_mesh)
        return wrong.era() != subjects::Era::current && is_between(node.corners) ? &old_height : nullptr;
    // Stock's weights are off by a few roundings of the longest side's square, as a share of the area.
    const auto may_round_to = [&](const oracle::Triangle& triangle) {
        const auto [low, high] = std::minmax({triangle[0].y, triangle[1].y, triangle[2].y});
        return is_between(triangle) &&
               violation.error * plumpness(triangle) <= 0x1p-20 * (double{high} - low);
    };
    // An old one carries a triangle's slope on for a ten-thousandth of its size beyond its edges.
    const std::vector<oracle::Triangle> triangles = oracle::triangles_of(wrong.ground().source(node.ref));
    const auto may_slope_to = [&](const oracle::Triangle& triangle) {
        const auto [low, high] = std::minmax({triangle[0].y, triangle[1].y, triangle[2].y});
        return violation.error <= 3e-4 * (double{high} - low);
    };
    if (is_too_thin_for_era(wrong, node) ||
        (wrong.era() != subjects::Era::current && std::ranges::any_of(triangles, may_slope_to)))
        return &old_height;
    return std::ranges::any_of(triangles, may_round_to) ? &rough_height : nullptr;
}

const Cause* cause_of_crash_on_rim(const Runner& runner, const Judgement& judged, bool hung) {
    const auto is_unflagged = [&](const Node& node) {
        if (node.off_mesh) return false;
        const std::vector<std::uint8_t>& flags = runner.links->linker->polygon(node.ref).rim_flags;
        return !flags.empty() && std::ranges::count(flags, 0) == std::ssize(flags);
    };
    // With no nearest edge, it reads through a null pointer. So it does if every distance overflows.
    if (hung) return nullptr;
    if (std::max(std::abs(judged.question.centre.x), std::abs(judged.question.centre.z)) > 1e18)
        return &overflow;
    return std::ranges::any_of(runner.links->claimed.nodes, is_unflagged) ? &unflagged_rim : nullptr;
}

const Cause* cause_in_shape(const Node& node, double slack) {
    if (node.off_mesh || is_mirrored(node)) return &mirrored_polygon;
    for (const std::uint8_t edge : node.edges()) {
        const Spot inward = oracle::inward_normal(node, edge).value_or(Spot{});
        const Spot start = oracle::spot_on(node, edge, 0);
        const auto depth = [&](const model::Point& at) {
            return inward.x * (at.x - start.x) + inward.z * (at.z - start.z);
        };
        const auto [least, most] = std::ranges::minmax(node.corners, {}, depth);
        if (depth(least) < -slack / 2) return &dented_polygon;
        if (depth(most) > 0 && depth(most) <= 4 * oracle::float_step_at(node)) return &mirrored_polygon;
    }
    return nullptr;
}

const Cause* explain_on_ground(Runner& runner, Judgement& judged) {
    const Question& question = judged.question;
    const bool is_stock = runner.world.traits().stock_queries();
    std::list<LinkSet>& sets = runner.link_sets();
    for (LinkSet& set : sets) {
        const bool is_right = &set == &sets.front();
        oracle::Ruling ruling =
            is_right ? judged.ruling : runner.rule(set, question, judged.actual, runner.strictness);
        // By design, stock takes a start where it lies, however near its polygon that is.
        if (ruling.violation && is_stock && !runner.query.searching)
            ruling = runner.rule(set, question, judged.actual,
                                 runner.strictness.without(oracle::Rule::moved_start));
        if (ruling.violation) continue;
        if (is_right) {
            judged.ruling = std::move(ruling);
            return nullptr;
        }
        // The landings of its connections may differ by enough to tip that.
        if (judged.ruling.violation->rule == oracle::Rule::shortest &&
            !cause_of_links(*runner.links, set, judged.ruling.involved).known)
            return nullptr;
        ruling.involved.insert(ruling.involved.end(), judged.ruling.involved.begin(),
                               judged.ruling.involved.end());
        return &cause_of_links(*runner.links, set, ruling.involved);
    }

    // Stock refuses just what the contract refuses, but for points on a rim.
    const Node* const start = sets.back().ground().graph().find(question.start);
    if (start == nullptr && !runner.query.searching) return &unexplained;
    if (judged.ruling.expected.invalid_param && judged.ruling.violation->rule == oracle::Rule::well_formed)
        return &unexplained;
    if (judged.ruling.is_past_contract && judged.ruling.violation->rule != oracle::Rule::well_formed)
        return nullptr;
    if (!is_stock && !(runner.world.traits().stock_links && runner.query.searching &&
                       runner.query.searching->cure_shares_a_cause))
        return &unexplained;
    // The causes read the subject's other answers, and take much on trust of one that the subject gave.
    if (judged.is_given && judged.ruling.violation->rule != oracle::Rule::shortest) return &unexplained;
    float largest = question.radius;
    for (const auto& [x, y, z] : {question.centre, question.end})
        largest = std::max({largest, std::abs(x), std::abs(y), std::abs(z)});
    if (is_stock && largest > 1e18 && !judged.actual.invalid_param) return &overflow;

    const double rounding =
        std::max(oracle::float_step_at(question.centre), oracle::float_step_at(question.end));
    const double least =
        std::max({start != nullptr ? sets.back().ground().tolerance(*start) : default_tolerance,
                  runner.strictness.noticeable, 4 * rounding});
    Wrong wrong{runner, question, judged.actual, {}, least + 2 * rounding, judged.ruling.involved};
    wrong.ruling =
        runner.query.searching && sets.size() == 1 ? judged.ruling : wrong.rule_as_stock(OpeningEnds::shared);
    const Cause* const cause =
        runner.query.stock_cause == nullptr ? nullptr : runner.query.stock_cause(wrong);
    return cause != nullptr ? cause : &unexplained;
}

}  // namespace vicinity::check
