#include <set>

#include <fmt/core.h>

#include "harness/oracle/routes.hpp"
#include "harness/oracle/search_nodes.hpp"
#include "harness/targets/path/path.hpp"

namespace vicinity::oracle {
namespace {

using namespace model;

constexpr double unbounded = std::numeric_limits<double>::infinity();

/// A path this much dearer than another is a detour that a player can see.
constexpr double most_excess = 1.05;

class PathJudge {
public:
    explicit PathJudge(const Inquiry& inquiry) : inquiry_(inquiry) {}

    Ruling run() && {
        const Graph& asked_in = before_ != nullptr ? *before_ : graph_;
        if (asked_in.find(question_.start) == nullptr || asked_in.find(question_.goal) == nullptr ||
            !is_finite(question_.centre) || !is_finite(question_.end))
            return inquiry_.rule_on_refusal();
        ruling_.violation = before_ != nullptr ? broken_across_changes() : broken();
        if (ruling_.violation && ruling_.expected.polygons.empty()) expect_cheapest(unbounded);
        std::vector<const Node*> nodes;
        for (const std::span<const Ref> refs : {std::span(&question_.start, 1),
                                                std::span(&question_.goal, 1),
                                                corridor_,
                                                {ruling_.expected.polygons}})
            for (const Ref ref : refs)
                if (const Node* const node = graph_.find(ref)) nodes.push_back(node);
        // Whether the nodes were enough depends on all that can be reached.
        const std::vector<bool> reached = ruling_.violation && whole_.out_of_nodes && before_ == nullptr
                                              ? routes().reached_from(question_.start, question_)
                                              : std::vector<bool>();
        for (std::size_t i = 0; i < reached.size(); ++i)
            if (reached[i]) nodes.push_back(&graph_.nodes[i]);
        ruling_.involved = with_neighbours(nodes);
        return std::move(ruling_);
    }

private:
    bool reaches_goal() const { return corridor_.back() == question_.goal; }

    Broken broken_chain() const {
        if (Broken broken = inquiry_.malformed()) return broken;
        if (corridor_.empty() || corridor_[0] != question_.start)
            return Violation{Rule::polygons, "the corridor does not begin with the start"};
        for (std::size_t i = 1; i < corridor_.size(); ++i) {
            const auto leads_on = [&](const Graph* graph) {
                const Node* const from = graph == nullptr ? nullptr : graph->find(corridor_[i - 1]);
                return from != nullptr && from->first_link(corridor_[i]) != nullptr &&
                       question_.passes(graph->find(corridor_[i])->flags);
            };
            if (!leads_on(&graph_) && !leads_on(before_))
                return Violation{Rule::linked, fmt::format("{} has no link to {}, or the filter refuses that",
                                                           corridor_[i - 1], corridor_[i])};
        }
        if (!whole_.buffer_too_small && question_.corridor.empty() && whole_.partial == reaches_goal())
            return Violation{Rule::status,
                             "partial is not set just when the corridor ends short of the goal"};
        if (!whole_.out_of_nodes || !whole_.nodes.empty()) return false_lack_of_nodes(question_, whole_);
        // A search that shows no pool may take a node for each polygon.
        if (std::ranges::count(routes().reached_from(question_.start, question_), true) > question_.max_nodes)
            return {};
        return Violation{Rule::status,
                         "out_of_nodes is set, though there is a node for all that can be reached"};
    }

    Broken broken_across_changes() const {
        const auto is_gone = [this](Ref ref) { return graph_.find(ref) == nullptr; };
        if (whole_.gave_up)
            return whole_.was_interrupted || std::ranges::any_of(before_->nodes, is_gone, &Node::ref)
                       ? Broken()
                       : Violation{Rule::status, "the search fails, though nothing had changed"};
        if (whole_.was_interrupted && (is_gone(question_.start) || is_gone(question_.goal)))
            return Violation{Rule::status, "the start or the goal is gone, and the search does not fail"};
        if (Broken broken = broken_chain()) return broken;
        if (whole_.was_interrupted && std::ranges::any_of(corridor_, is_gone))
            return Violation{Rule::no_stale_ref,
                             "the corridor has a polygon whose tile was removed between slices"};
        return {};
    }

    Broken broken() {
        if (Broken broken = broken_chain()) return broken;
        // Shortcuts are by rays, whose costs are not those of any chain of nodes.
        const bool has_shortcuts = question_.options[any_angle].has_value();
        const bool is_finished = !whole_.out_of_nodes && !question_.options[stop];
        if (!reaches_goal() && !whole_.buffer_too_small) {
            const std::vector<bool> reached = routes().reached_from(question_.start, question_);
            const bool is_reachable = reached[graph_.find(question_.goal) - graph_.nodes.data()];
            if (is_reachable && is_finished) return Violation{Rule::polygons, "the goal can be reached"};
            if (Broken broken =
                    is_finished && inquiry_.keeps(Rule::exact_order) ? not_nearest(reached) : Broken())
                return broken;
            ruling_.route = RouteFigures{.is_reachable = is_reachable, .nodes = whole_.nodes.size()};
        }
        if (Broken broken =
                has_shortcuts || question_.start == question_.goal ? Broken() : broken_certificate())
            return broken;

        const Answer& answer = inquiry_.answer;
        if (answer.partial != whole_.partial || answer.out_of_nodes != whole_.out_of_nodes)
            return Violation{Rule::status,
                             "its flags are not those of the answer with room for all, in one slice"};
        if (Broken broken = bad_beginning(inquiry_, corridor_, answer.polygons, answer.buffer_too_small))
            return broken;
        Broken detour = reaches_goal() && is_finished ? too_dear() : Broken();
        if (std::set(corridor_.begin(), corridor_.end()).size() != corridor_.size())
            return Violation{Rule::no_repeat, "the corridor enters a polygon twice"};
        return detour;
    }

    /// Our own partial path ends at the nearest polygon, with the height measured to the range of its
    /// corners.
    Broken not_nearest(const std::vector<bool>& reached) {
        const auto gap_to = [this](const Node& node) {
            const auto [low, high] = std::ranges::minmax(node.corners, {}, &Point::y);
            return std::hypot(distance(spot_of(question_.end), node),
                              double{question_.end.y} - std::clamp(question_.end.y, low.y, high.y));
        };
        const Node* const last = graph_.find(corridor_.back());
        const double gap =
            gap_to(*last) * (1 - 1e-6) - slack_on(inquiry_.ground, {&last, 1}, inquiry_.strictness);
        for (std::size_t i = 0; i < reached.size(); ++i) {
            if (!reached[i] || graph_.nodes[i].off_mesh || last->off_mesh || !(gap_to(graph_.nodes[i]) < gap))
                continue;
            Question nearer = question_;
            nearer.goal = graph_.nodes[i].ref;
            ruling_.expected = {.polygons = routes().cheapest(nearer, cost_of_, unbounded), .partial = true};
            return Violation{Rule::polygons,
                             fmt::format("{} can be reached, and is nearer the end", nearer.goal)};
        }
        return {};
    }

    Broken broken_certificate() {
        const SearchNodes nodes(inquiry_, whole_, question_.goal);
        std::vector<Ref> searched(whole_.nodes.size());
        std::ranges::transform(whole_.nodes, searched.begin(), &SearchNode::polygon);
        if (!nodes.explain(corridor_) || meets_half_linked_connection(nodes.graph, searched)) {
            ruling_.abstained = !whole_.nodes.empty();
            return {};
        }
        if (Broken broken = nodes.misplaced()) return broken;
        if (Broken broken = uneven_estimates()) return broken;
        std::vector<const SearchNode*> ends(nodes.of(corridor_.back()).begin(),
                                            nodes.of(corridor_.back()).end());
        ruling_.abstained = !nodes.are_at_middles();
        if (nodes.are_at_middles()) {
            ends = nodes.ends_of(corridor_);
            if (ends.empty() || whole_.nodes[0].cost != 0)
                return Violation{Rule::cost, "its nodes cost less than the way along the corridor does"};
            // In slices, a node is not tried from its siblings.
            const auto must_follow = [&](const Node& from, const Link& link) {
                const std::uint32_t parent = is_sliced(question_) ? nodes.of(from.ref)[0]->parent : 0;
                const Node* const before = parent - 1 < whole_.nodes.size()
                                               ? nodes.graph.find(whole_.nodes[parent - 1].polygon)
                                               : nullptr;
                return before == nullptr || before->first_link(link.target) == nullptr;
            };
            // With a full pool, the node that a link needs may not be the one that its target has.
            if (Broken broken = whole_.out_of_nodes ? Broken() : nodes.cheaper_way(must_follow))
                return broken;
        }
        return question_.corridor.empty() ? wrong_end(ends) : wrong_end_along(nodes);
    }

    /// It may be any multiple of the distance, measured level, in space or along the axes; or less than that.
    Broken uneven_estimates() const {
        double least = 0;
        double most = unbounded;
        for (const SearchNode& node : whole_.nodes) {
            if (node.polygon == question_.goal || !(node.is_open || node.is_closed)) continue;
            const Spot level = spot_of(node.position) - spot_of(question_.end);
            const double along_axes =
                std::abs(level.x) + std::abs(level.z) + std::abs(double{node.position.y} - question_.end.y);
            least =
                std::fmax(least, (double{node.total} - node.cost - SearchNodes::rounding(node)) / along_axes);
            most = std::fmin(most,
                             (double{node.total} - node.cost + SearchNodes::rounding(node)) / level.length());
        }
        if (most >= 0 && least <= 1.001 * std::max(most, 1.0)) return {};
        return Violation{Rule::cost,
                         "its estimates of what is left are no multiple of the distance to the end"};
    }

    Broken wrong_end(std::span<const SearchNode* const> ends) const {
        const auto beats_all_ends = [&](const SearchNode& node, auto measure) {
            return std::ranges::all_of(
                ends, [&](const SearchNode* end) { return measure(node) < measure(*end) * (1 - 4e-6); });
        };
        const auto in_space = [this](const SearchNode& node) {
            return node.polygon == question_.goal ? 0 : span_of(node.position, question_.end);
        };
        const auto level = [this](const SearchNode& node) {
            return node.polygon == question_.goal ? 0
                                                  : distance(spot_of(node.position), spot_of(question_.end));
        };
        const auto total = [](const SearchNode& node) { return double{node.total}; };
        std::array<bool, 2> is_beaten{};
        for (const SearchNode& node : whole_.nodes) {
            if (!node.is_open && !node.is_closed) continue;
            if (node.is_open && !question_.options[stop] &&
                (reaches_goal() ? beats_all_ends(node, total) : !whole_.out_of_nodes))
                return Violation{Rule::cost,
                                 fmt::format("the search ended while {} was waiting, and {}", node.polygon,
                                             reaches_goal() ? "cheaper than the goal" : "might have led on")};
            is_beaten[0] |= beats_all_ends(node, in_space);
            is_beaten[1] |= beats_all_ends(node, level);
        }
        if (reaches_goal() || !is_beaten[0] || !is_beaten[1]) return {};
        return Violation{Rule::polygons, "the corridor does not lead to the node that came nearest the end"};
    }

    Broken wrong_end_along(const SearchNodes& nodes) const {
        const auto farthest = std::find_if(question_.corridor.rbegin(), question_.corridor.rend(),
                                           [&](Ref ref) { return !nodes.of(ref).empty(); });
        const bool was_met = farthest != question_.corridor.rend();
        if (whole_.partial != was_met && (!was_met || corridor_.back() == *farthest)) return {};
        return Violation{Rule::polygons,
                         "it does not end at the farthest polygon of the older corridor that was met, or is "
                         "not partial just when none was"};
    }

    /// Gives its line, if there is one that costs less than `bound`.
    std::optional<Line> expect_cheapest(double bound) {
        Answer& expected = ruling_.expected;
        if (inquiry_.start != nullptr && graph_.find(question_.goal) != nullptr)
            expected.polygons = routes().cheapest(question_, cost_of_, bound);
        std::optional<Line> line = line_through(graph_, expected.polygons, question_, cost_of_);
        if (!line)
            expected = {.polygons = {corridor_.begin(), corridor_.end()},
                        .partial = corridor_.empty() || !reaches_goal()};
        if (line) expected.value = static_cast<float>(line->length);
        if (line) expected.points = line->points;
        return line;
    }

    Broken too_dear() {
        const Line line = line_through(graph_, corridor_, question_, cost_of_).value();
        const Line best = expect_cheapest(1.02 * line.cost).value_or(line);  // its points are not the best
        const double leeway = slack_on(inquiry_.ground, {&inquiry_.start, 1}, inquiry_.strictness);
        const double least = line.cost - best.cost > leeway ? best.cost : line.cost;
        ruling_.route = RouteFigures{true, whole_.nodes.size(), line.cost, least};
        if (line.cost <= most_excess * least + leeway || !inquiry_.keeps(Rule::shortest)) return {};
        return Violation{Rule::shortest,
                         fmt::format("its straight path costs {:.6g}, and another {:.6g}", line.cost, least),
                         line.cost - least};
    }

    const Routes& routes() const { return inquiry_.ground.kept<Routes>(graph_); }

    const Inquiry& inquiry_;
    const Question& question_ = inquiry_.question;
    const Graph& graph_ = inquiry_.ground.graph();
    const Graph* const before_ = question_.interrupted ? inquiry_.context.before : nullptr;
    const Answer& whole_ = inquiry_.whole();
    const std::span<const Ref> corridor_ = whole_.polygons;
    const CostOf cost_of_ = [this](const Node& node) { return unit_cost(inquiry_, node); };
    Ruling ruling_;
};

}  // namespace

Ruling rule_on_path(const Inquiry& inquiry) {
    return PathJudge(inquiry).run();
}

}  // namespace vicinity::oracle
