#include "vicinity/check/walk_judge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "vicinity/oracle/geometry.hpp"

namespace vicinity::check {
namespace {

using model::Graph;
using model::Question;
using oracle::Ruling;

model::Node& node_in(Graph& graph, model::Ref ref) {
    return graph.nodes[graph.find(ref) - graph.nodes.data()];
}

/// Whether the cure could be walking a twin of a link, where the oracle found it too close to call if that is
/// due; or, in a corridor, where 8 bits cannot tell which of two edges the one link means.
bool may_walk_doubtful_twin(const JudgedLinks& links, const std::vector<model::Ref>& involved,
                            bool is_corridor) {
    const auto has_twins = [&links](const model::Link& link) {
        if (link.side == model::no_side || link.edge == 0xff || links.claimed.find(link.target)->off_mesh)
            return false;
        const model::Edge facing{model::Edge::Kind::border, static_cast<std::uint16_t>((link.side + 4) % 8)};
        return std::ranges::count(links.linker->polygon(link.target).edges, facing) > 1;
    };
    return (links.verdict.abstentions != 0 || (is_corridor && !links.causes.empty())) &&
           std::ranges::any_of(involved, [&](model::Ref ref) {
               return std::ranges::any_of(links.claimed.find(ref)->links, has_twins);
           });
}

/// Those that are the start, or where the corridor ends or breaks.
std::vector<const model::Node*> connections_at_ends(const Graph& graph, const Question& question) {
    std::vector<const model::Node*> found;
    const auto add = [&](model::Ref ref, model::Ref next) {
        const model::Node* const node = graph.find(ref);
        if (node != nullptr && node->off_mesh &&
            std::ranges::count(node->links, next, &model::Link::target) == 0)
            found.push_back(node);
    };
    add(question.start, 0);
    const std::vector<model::Ref>& corridor = question.corridor;
    for (std::size_t i = 1; i < corridor.size(); ++i)
        add(corridor[i], i + 1 < corridor.size() ? corridor[i + 1] : 0);
    return found;
}

/// Twice the area, negative in Detour's winding, of the fan from an edge to a polygon's corners.
double fan_from(const model::Point& a, const model::Point& b, const model::Outline& corners) {
    double area = 0;
    for (const model::Point& c : corners)
        area += (double{b.x} - a.x) * (double{c.z} - a.z) - (double{b.z} - a.z) * (double{c.x} - a.x);
    return area;
}

double largest_number_in(const Question& question) {
    float largest = question.radius;
    for (const auto& [x, y, z] : {question.centre, question.end})
        largest = std::max({largest, std::abs(x), std::abs(y), std::abs(z)});
    return largest;
}

}  // namespace

bool is_mirrored(const model::Node& node) {
    double area = 0;
    for (std::size_t i = 2; i < node.corners.size(); ++i)
        area += fan_from(node.corners[i - 1], node.corners[i], {node.corners[0]});
    return !node.off_mesh && area >= 0;
}

const Cause* cause_in_shape(const model::Node& node, double slack) {
    if (node.off_mesh || is_mirrored(node)) return &mirrored_polygon;
    for (std::size_t i = 0; i < node.corners.size(); ++i) {
        const auto edge = static_cast<std::uint8_t>(i);
        const oracle::Spot inward = oracle::inward_normal(node, edge).value_or(oracle::Spot{});
        const oracle::Spot start = oracle::spot_on(node, edge, 0);
        const auto depth = [&](const model::Point& at) {
            return inward.x * (at.x - start.x) + inward.z * (at.z - start.z);
        };
        const auto [least, most] = std::ranges::minmax(node.corners, {}, depth);
        if (depth(least) < -slack / 2) return &dented_polygon;
        if (depth(most) > 0 && depth(most) <= 4 * oracle::float_step_at(node)) return &mirrored_polygon;
    }
    return nullptr;
}

bool is_on_rim(oracle::Spot spot, const model::Node& node, double slack) {
    for (std::size_t edge = 0; edge < node.corners.size(); ++edge) {
        if (oracle::distance(spot, node, {static_cast<std::uint8_t>(edge)}) <= slack) return true;
    }
    return false;
}

bool has_misfit(const Graph& graph, std::span<const model::Ref> polygons, Misfit kind,
                const EdgeTest& matters) {
    for (const model::Ref ref : polygons) {
        const model::Node* const node = graph.find(ref);
        for (std::size_t i = 0; node != nullptr && i < node->links.size(); ++i) {
            const model::Link& link = node->links[i];
            const model::Node* const beyond = graph.find(link.target);
            if (beyond == nullptr || beyond->off_mesh || (matters && !matters(*node, link.edge))) continue;
            if (node->off_mesh) {
                if (oracle::distance(oracle::spot_of(link.landing), *beyond) >
                    2 * oracle::float_step_at(*beyond))
                    return true;
                continue;
            }
            const model::Point& a = node->corners[link.edge];
            const model::Point& b = node->corners[(link.edge + 1U) % node->corners.size()];
            const double rounding = 2 * oracle::float_step_at(*node);
            // Rounding may have folded a sliver.
            const double least = rounding * oracle::length(*node, {link.edge});
            const auto [one, other] =
                std::minmax({fan_from(a, b, node->corners), fan_from(a, b, beyond->corners)});
            if (kind == Misfit::elsewhere_or_folded_back && (one >= -least || other <= least)) return true;
            if (link.side == model::no_side &&
                !std::ranges::all_of(std::array{0.0, 0.5, 1.0}, [&](double share) {
                    return is_on_rim(oracle::spot_on(*node, link.edge, share), *beyond, rounding);
                }))
                return true;
        }
    }
    return false;
}

std::string WalkAsker::reply(const Question& question, const RefMap& shown_as, Json& json) {
    model::WalkAnswer answer = walker->ask(question, false);
    renumber(answer, shown_as);
    return reply_of(answer, words, json);
}

oracle::Ground& Terrain::ground(oracle::Openings openings) {
    std::optional<oracle::Ground>& made = grounds_.at(static_cast<std::size_t>(openings));
    const auto source = [linker = links_.linker](model::Ref ref) -> const model::Polygon& {
        return linker->polygon(ref);
    };
    const auto climb = [linker = links_.linker](model::Ref ref) { return linker->climb_of(ref); };
    if (!made) made.emplace(walked(), source, climb, tolerance_, openings);
    return *made;
}

WalkJudge::WalkJudge(WalkAsker& asker, const subjects::World& world, const JudgedLinks& links,
                     float noticeable)
    : asker_(asker),
      world_(world),
      links_(links),
      strictness_{noticeable, !world.traits().stock_queries()},
      terrains_(make_terrains({})) {}

/// A connection on which a point must be found is given its ends as they have landed in the subject.
std::list<Terrain> WalkJudge::make_terrains(std::span<const model::Node* const> connections) const {
    // A Detour has no say in the tolerance, and a cured one has the default.
    const float tolerance = world_.traits().stock_queries() ? default_tolerance : world_.options().tolerance;
    std::list<Terrain> terrains;
    const auto add = [&](const Graph& searched, const Graph& walked) {
        std::optional<Graph> changed;
        for (const model::Node* connection : connections) {
            if (!changed) changed = walked;
            model::Outline& ends = node_in(*changed, connection->ref).corners = connection->corners;
            for (std::size_t i = connection->links.size(); i-- > 0;)
                ends.at(connection->links[i].edge) = connection->links[i].landing;
        }
        terrains.emplace_back(links_, searched, walked, std::move(changed), tolerance);
    };
    add(links_.verdict.right, links_.verdict.right);
    if (links_.causes.empty()) return terrains;
    const Graph& cured = *links_.walked_by(world_.traits()).back();
    add(cured, links_.with_twins ? *links_.with_twins : cured);
    if (world_.traits().stock_queries()) add(links_.claimed, links_.claimed);
    return terrains;
}

Judgement WalkJudge::judge(const Question& asked, bool every_way) {
    Question question = asked;
    if (world_.traits().stock_queries()) question.max_nodes = model::unlimited;
    const std::vector<const model::Node*> connections = connections_at_ends(links_.claimed, question);
    std::list<Terrain> for_connection;
    if (!connections.empty()) for_connection = make_terrains(connections);
    std::list<Terrain>& terrains = for_connection.empty() ? terrains_ : for_connection;

    auto answers = std::make_unique<WalkComparison>(asker_.words, question);
    Judgement judged;
    try {
        answers->actual = asker_.walker->ask(question, false);
        answers->ruling = rule_fairly(terrains.front(), question, answers->actual);
        const Cause* const cause = answers->agrees() ? nullptr : &explain(terrains, *answers);
        judged.abstained = cause == &no_verdict || (cause == nullptr && answers->ruling.abstained);
        if (cause != nullptr && !judged.abstained)
            judged.failure = {"query-answer", cause, every_way ? answers->describe_mismatch() : ""};

        const std::string_view way = asker_.walker->other_way();
        if (every_way && !way.empty() && (!judged.failure || judged.failure->cause->known)) {
            if (model::WalkAnswer other = asker_.walker->ask(question, true); other != answers->actual) {
                answers->ruling.expected = std::exchange(answers->actual, std::move(other));
                answers->ruling.complaint = fmt::format("only when asked with {}", way);
                judged.failure = {"query-answer", &unexplained, answers->describe_mismatch()};
            }
        }
    } catch (const subjects::SubjectCrash& crashed) {
        judged.failure = failure_of(crashed);
        answers->ruling = rule_fairly(terrains.front(), question, answers->actual = {});
        const Cause* const known =
            crashed.hung() && world_.traits().stock_queries() ? stock_cause_of_hang(*answers) : nullptr;
        if (known != nullptr) judged.failure->cause = known;
    }
    judged.answers = std::move(answers);
    return judged;
}

/// By design, stock takes a start where it lies, however near its polygon that is.
Ruling WalkJudge::rule_fairly(Terrain& terrain, const Question& question, const model::WalkAnswer& answer) {
    Ruling ruling = rule(terrain, oracle::Openings::shared, question, answer, strictness_);
    if (!ruling.complaint || strictness_.fine_print) return ruling;
    Ruling unmoved =
        rule(terrain, oracle::Openings::shared, question, answer, {strictness_.noticeable, false, false});
    return unmoved.complaint ? ruling : unmoved;
}

const Cause& WalkJudge::explain(std::list<Terrain>& terrains, const WalkComparison& answers) {
    const Question& question = answers.question;
    for (auto own = std::next(terrains.begin()); own != terrains.end(); ++own) {
        Ruling ruling = rule_fairly(*own, question, answers.actual);
        if (ruling.complaint) continue;
        ruling.involved.insert(ruling.involved.end(), answers.ruling.involved.begin(),
                               answers.ruling.involved.end());
        return cause_of_links(*own, ruling.involved);
    }

    // Stock refuses just what the contract refuses, but for points on a rim.
    const model::Node* const start = terrains.back().walked().find(question.start);
    const double largest = largest_number_in(question);
    if (start == nullptr || answers.ruling.expected.invalid_param) return unexplained;
    if (world_.traits().stock_links &&
        may_walk_doubtful_twin(links_, answers.ruling.involved, !question.corridor.empty()))
        return no_verdict;
    // A cured Detour is no better than stock here, so no cause is named.
    if (is_past_contract(answers) && !oracle::malformed(answers.actual)) return no_verdict;
    if (!world_.traits().stock_queries()) return unexplained;
    if (largest > 1e18 && !answers.actual.invalid_param) return overflow;

    Terrain& stocks = terrains.back();
    const Ruling ruling = rule(stocks, oracle::Openings::shared, question, answers.actual, as_stock());
    const double rounding =
        oracle::float_step(std::max({std::abs(question.centre.x), std::abs(question.centre.z),
                                     std::abs(question.end.x), std::abs(question.end.z)}));
    const double slack =
        std::max({stocks.ground().tolerance(*start), strictness_.noticeable, 4 * rounding}) + 2 * rounding;
    const Cause* const cause = stock_cause({stocks, question, answers.actual, ruling, slack});
    return cause != nullptr ? *cause : unexplained;
}

const Cause& WalkJudge::cause_of_links(const Terrain& terrain,
                                       const std::vector<model::Ref>& involved) const {
    const bool follows_false_links = &terrain.searched() == &links_.claimed;
    const Cause* chosen = &unexplained;
    for (std::size_t i = 0; i < links_.causes.size(); ++i) {
        const Cause* const cause = links_.causes[i];
        if (std::ranges::count(involved, links_.verdict.faults[i].from) == 0) continue;
        if (!cause->known) return unexplained;
        // Where stock's links were needed to explain it, the cure's did not, so a false one is to blame.
        if (cause == &false_link ? follows_false_links : chosen == &unexplained) chosen = cause;
    }
    return *chosen;
}

}  // namespace vicinity::check
