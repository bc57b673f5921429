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

/// The cure walks all that an edge shares with a polygon, once it has any link to it.
std::optional<Graph> with_twins_of_links(const Graph& searched, const JudgedLinks& links) {
    std::optional<Graph> walked;
    for (const oracle::LinkFault& fault : links.verdict.faults) {
        const auto is_twin = [&fault](const model::Link& link) {
            return link.target == fault.link.target && link.edge == fault.link.edge;
        };
        if (fault.kind != oracle::LinkFault::Kind::missing || fault.link.side == model::no_side) continue;
        const std::vector<model::Link>& claimed = links.claimed.find(fault.from)->links;
        const auto twin = std::ranges::find_if(claimed, is_twin);
        if (twin == claimed.end()) continue;
        if (!walked) walked = searched;
        std::vector<model::Link>& known = node_in(*walked, fault.from).links;
        // Its twin may be a false link, and gone; it then takes that one's place.
        const auto is_no_earlier = [&](const model::Link& link) {
            return is_twin(link) || std::find(twin, claimed.end(), link) != claimed.end();
        };
        known.insert(std::ranges::find_if(known, is_no_earlier), fault.link);
    }
    return walked;
}

/// Whether the cure could be walking a twin of a link, where the oracle found it too close to call if that is
/// due.
bool may_walk_doubtful_twin(const JudgedLinks& links, const std::vector<model::Ref>& involved) {
    const auto has_twins = [&links](const model::Link& link) {
        if (link.side == model::no_side || link.edge == 0xff || links.claimed.find(link.target)->off_mesh)
            return false;
        const model::Edge facing{model::Edge::Kind::border, static_cast<std::uint16_t>((link.side + 4) % 8)};
        return std::ranges::count(links.linker->polygon(link.target).edges, facing) > 1;
    };
    return links.verdict.abstentions != 0 && std::ranges::any_of(involved, [&](model::Ref ref) {
               return std::ranges::any_of(links.claimed.find(ref)->links, has_twins);
           });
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
    const model::Point& first = node.corners[0];
    for (std::size_t i = 2; i < node.corners.size(); ++i) {
        const model::Point& a = node.corners[i - 1];
        const model::Point& b = node.corners[i];
        area += (double{a.x} - first.x) * (double{b.z} - first.z) -
                (double{a.z} - first.z) * (double{b.x} - first.x);
    }
    return !node.off_mesh && area >= 0;
}

Reply WalkAsker::reply(const Question& question, const RefMap& shown_as) {
    model::WalkAnswer answer = walker->ask(question, false);
    renumber(answer, shown_as);
    return reply_of(answer, words);
}

oracle::Ground& Terrain::ground(oracle::Openings openings) {
    std::optional<oracle::Ground>& made = grounds_.at(static_cast<std::size_t>(openings));
    const auto source = [linker = links_.linker](model::Ref ref) -> const model::Polygon& {
        return linker->polygon(ref);
    };
    if (!made) made.emplace(walked(), source, tolerance_, openings);
    return *made;
}

WalkJudge::WalkJudge(WalkAsker& asker, const subjects::World& world, const JudgedLinks& links,
                     float noticeable)
    : asker_(asker),
      world_(world),
      links_(links),
      strictness_{noticeable, !world.traits().stock_queries()},
      terrains_(make_terrains(nullptr)) {}

/// A connection that is the start is given its ends as they have landed in the subject.
std::list<Terrain> WalkJudge::make_terrains(const model::Node* connection) const {
    // A Detour has no say in the tolerance, and a cured one has the default.
    const float tolerance = world_.traits().stock_queries() ? default_tolerance : world_.options().tolerance;
    std::list<Terrain> terrains;
    const auto add = [&](const Graph& searched, std::optional<Graph> walked) {
        if (connection != nullptr) {
            if (!walked) walked = searched;
            model::Outline& ends = node_in(*walked, connection->ref).corners = connection->corners;
            for (std::size_t i = connection->links.size(); i-- > 0;)
                ends.at(connection->links[i].edge) = connection->links[i].landing;
        }
        terrains.emplace_back(links_, searched, std::move(walked), tolerance);
    };
    add(links_.verdict.right, {});
    if (links_.causes.empty()) return terrains;
    const Graph& cured = *links_.walked_by(world_.traits()).back();
    add(cured, with_twins_of_links(cured, links_));
    if (world_.traits().stock_queries()) add(links_.claimed, {});
    return terrains;
}

Judgement WalkJudge::judge(const Question& asked, bool every_way) {
    Question question = asked;
    if (world_.traits().stock_queries()) question.max_nodes = model::unlimited;
    const model::Node* const start = links_.claimed.find(question.start);
    std::list<Terrain> for_connection;
    if (start != nullptr && start->off_mesh) for_connection = make_terrains(start);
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
    }
    judged.answers = std::move(answers);
    return judged;
}

/// By design, stock takes a start that is outside its polygon where it lies.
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
    if (world_.traits().stock_links && may_walk_doubtful_twin(links_, answers.ruling.involved))
        return no_verdict;
    if (!world_.traits().stock_queries()) return unexplained;
    if (largest > 1e18 && !answers.actual.invalid_param) return overflow;

    Terrain& stocks = terrains.back();
    const Ruling ruling = rule(stocks, oracle::Openings::shared, question, answers.actual,
                               {strictness_.noticeable, false, false});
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
