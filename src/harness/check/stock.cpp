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
    double area = 0;
    for (std::size_t i = 2; i < node.corners.size(); ++i)
        area += oracle::fan_from(node.corners[i - 1], node.corners[i], {node.corners[0]});
    return !node.off_mesh && area >= 0;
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
        if (ruling.violation && is_stock)
            ruling = runner.rule(set, question, judged.actual,
                                 runner.strictness.without(oracle::Rule::moved_start));
        if (ruling.violation) continue;
        if (is_right) {
            judged.ruling = std::move(ruling);
            return nullptr;
        }
        ruling.involved.insert(ruling.involved.end(), judged.ruling.involved.begin(),
                               judged.ruling.involved.end());
        return &cause_of_links(*runner.links, set, ruling.involved);
    }

    // Stock refuses just what the contract refuses, but for points on a rim.
    const Node* const start = sets.back().ground().graph().find(question.start);
    if (start == nullptr || judged.ruling.expected.invalid_param) return &unexplained;
    if (judged.ruling.is_past_contract && judged.ruling.violation->rule != oracle::Rule::well_formed)
        return nullptr;
    if (!is_stock) return &unexplained;
    float largest = question.radius;
    for (const auto& [x, y, z] : {question.centre, question.end})
        largest = std::max({largest, std::abs(x), std::abs(y), std::abs(z)});
    if (largest > 1e18 && !judged.actual.invalid_param) return &overflow;

    const double rounding =
        std::max(oracle::float_step_at(question.centre), oracle::float_step_at(question.end));
    const double least =
        std::max({sets.back().ground().tolerance(*start), runner.strictness.noticeable, 4 * rounding});
    Wrong wrong{runner, question, judged.actual, {}, least + 2 * rounding};
    wrong.ruling = wrong.rule_as_stock(OpeningEnds::shared);
    const Cause* const cause =
        runner.query.stock_cause == nullptr ? nullptr : runner.query.stock_cause(wrong);
    return cause != nullptr ? cause : &unexplained;
}

}  // namespace vicinity::check
