#include <fmt/core.h>

#include "harness/oracle/search_nodes.hpp"
#include "harness/targets/nearest/nearest.hpp"

namespace vicinity::oracle {
namespace {

using namespace model;

constexpr double unbounded = std::numeric_limits<double>::infinity();

/// A tree's steps that may lie between a box and a polygon that is listed: the box is rounded out to every
/// second step, and the polygon's leaf down.
constexpr double tree_steps = 3;

/// A polygon as seen from the question's centre.
class Sight {
public:
    Sight(const Inquiry& inquiry, const Node& node, bool on_outline, const Leaves& has_leave)
        : centre_(inquiry.question.centre), node_(node), is_outline_(on_outline) {
        const Node* const one = &node;
        const Spot spot = spot_of(centre_);
        const double to_outline = distance(spot, node, {nearest_edge(spot, node)});
        const double rounding = 8 * std::max(float_step_at(node), float_step_at(centre_));
        leeway = std::max(slack_on(inquiry.ground, {&one, 1}, inquiry.strictness), rounding);
        const bool is_inside = !node.off_mesh && covers(ring_of(node), spot);
        // Of its outline, a connection is a polygon with no area.
        may_be_over_ = (on_outline || !node.off_mesh) && (is_inside || to_outline <= rounding);
        may_be_beside_ = !is_inside || to_outline <= rounding;
        is_excused = (may_be_beside_ || to_outline <= leeway) && has_leave &&
                     has_leave(Leave::to_misplace_its_rim, node);
        climb_ = inquiry.ground.climb_of(node.ref);
        if (!node.off_mesh && !on_outline) triangles_ = triangles_of(inquiry.ground.source(node.ref));
        if (may_be_beside_) find_rim_points(inquiry, rounding);
    }

    /// A right one.
    Point closest() const {
        if (!may_be_over_) return point_on(rim_[0], 0, share_at(spot_of(centre_), rim_[0], 0));
        const Heights heights = is_outline_ ? Heights{centre_.y, centre_.y}
                                            : heights_near(triangles_, spot_of(centre_), leeway / 1000);
        return {centre_.x, static_cast<float>((heights.low + heights.high) / 2), centre_.z};
    }

    /// By Detour's measure, as a length.
    double most_score() const {
        if (is_excused) return unbounded;
        const auto most_rise = [this](Spot spot) {
            const Heights heights = heights_near(triangles_, spot, leeway);
            return std::max(heights.high - centre_.y, centre_.y - heights.low) +
                   8 * float_step(std::max({-heights.low, heights.high, double{std::abs(centre_.y)}}));
        };
        double most = may_be_over_ ? std::max(0.0, most_rise(spot_of(centre_)) - climb_) : 0;
        for (const Node& edge : rim_) {
            const Spot spot = nearest(spot_of(centre_), edge, {0});
            most = std::max(most, std::hypot(distance(spot_of(centre_), spot), most_rise(spot)));
        }
        return most * (1 + 1e-6) + leeway;
    }

    double score_of(const Point& point) const {
        const double rise = std::abs(double{point.y} - centre_.y);
        return may_be_over_ ? std::max(0.0, rise - climb_)
                            : std::hypot(distance(spot_of(centre_), spot_of(point)), rise);
    }

    Broken wrong_point(const Point& point, std::optional<bool> is_over) const {
        if (is_over && !(*is_over ? may_be_over_ : may_be_beside_))
            return Violation{Rule::status, fmt::format("the centre is wrongly said to be {} the polygon",
                                                       *is_over ? "over" : "beside")};
        if (is_excused) return {};
        // A detail point is rounded off its edge, which moves the nearest point from afar a long way along
        // it.
        const bool is_nearest_of_outline =
            !rim_.empty() &&
            distance(spot_of(point),
                     nearest(spot_of(centre_), node_, {nearest_edge(spot_of(centre_), node_)})) <= leeway;
        for (const Node& edge : rim_) {
            // Where upright triangles stand on the rim, it has several heights.
            if ((distance(spot_of(point), nearest(spot_of(centre_), edge, {0})) <= leeway ||
                 (is_nearest_of_outline && distance(spot_of(point), edge, {0}) <= leeway)) &&
                (at_edge_height(point, edge, 0, leeway) ||
                 (!triangles_.empty() && !off_surface(triangles_, point, leeway))))
                return {};
        }
        if (may_be_over_ && point.x == centre_.x && point.z == centre_.z &&
            (!is_outline_ || point.y == centre_.y))
            return is_outline_ ? Broken() : off_surface(triangles_, point, leeway);
        return Violation{Rule::place,
                         fmt::format("the closest point of {} is {}", node_.ref, describe(closest())),
                         span_of(point, closest())};
    }

    double leeway;
    bool is_excused;

private:
    /// The edges that tie for the nearest, seen from above, each as a node of two corners.
    void find_rim_points(const Inquiry& inquiry, double rounding) {
        if (triangles_.empty()) {
            for (const std::uint8_t edge : node_.edges())
                rim_.push_back({0, {node_.corners[edge], second_corner(node_, edge)}});
        } else {
            const Polygon& polygon = inquiry.ground.source(node_.ref);
            std::vector<std::uint8_t> flags = true_rim_flags(polygon);
            // On a sliver, an inner edge that the mesh flags as its rim may be as near.
            for (std::size_t i = 0; i < polygon.detail_triangles.size(); ++i)
                flags[i] |= polygon.rim_flags.empty() ? whole_rim : polygon.rim_flags[i];
            for (std::size_t i = 0; i < 3 * triangles_.size(); ++i)
                if ((flags[i / 3] >> 2 * (i % 3) & 1) != 0)
                    rim_.push_back({0, {triangles_[i / 3][i % 3], triangles_[i / 3][(i + 1) % 3]}});
        }
        const auto gap_to = [this](const Node& edge) { return distance(spot_of(centre_), edge, {0}); };
        const auto best = std::ranges::min_element(rim_, {}, gap_to);
        std::iter_swap(rim_.begin(), best);
        const double most = gap_to(rim_[0]) * (1 + 1e-6) + std::max(rounding, inquiry.strictness.noticeable);
        std::erase_if(rim_, [&](const Node& edge) { return gap_to(edge) > most; });
    }

    Point centre_;
    const Node& node_;
    bool is_outline_;
    bool may_be_over_;
    bool may_be_beside_;
    double climb_;
    std::vector<Triangle> triangles_;
    std::vector<Node> rim_;
};

class NearestJudge {
public:
    NearestJudge(const Inquiry& inquiry, const Leaves& has_leave)
        : inquiry_(inquiry), has_leave_(has_leave) {}

    Ruling run() && {
        const bool is_of_start = !question_.options[list] && question_.options[closest];
        if (!is_finite(question_.centre) ||
            (is_of_start ? inquiry_.start == nullptr : !is_finite(question_.extents)))
            return inquiry_.rule_on_refusal();
        if (!is_of_start && std::min({question_.extents.x, question_.extents.y, question_.extents.z}) < 0)
            return {.is_past_contract = true};
        const Broken malformed = inquiry_.malformed();
        const Broken broken = is_of_start               ? wrong_closest()
                              : question_.options[list] ? wrong_list()
                                                        : wrong_nearest();
        ruling_.violation = malformed ? malformed : broken;
        return std::move(ruling_);
    }

private:
    bool has(Leave leave, const Node& node) const { return has_leave_ && has_leave_(leave, node); }

    std::vector<const Node*> required() {
        const std::vector<std::size_t> met = ground_.kept<BoxIndex>(ground_).meeting(box_);
        std::vector<const Node*> nodes(met.size());
        std::ranges::transform(met, nodes.begin(),
                               [this](std::size_t i) { return &ground_.graph().nodes[i]; });
        for (const Node* node : nodes) ruling_.involved.push_back(node->ref);
        std::erase_if(nodes, [this](const Node* node) {
            return !question_.passes(node->flags) ||
                   !box_of(ground_.source(node->ref)).meets(box_.grown(-rounding_of(box_))) ||
                   has(Leave::to_miss_it, *node);
        });
        return nodes;
    }

    Broken not_allowed(Ref ref) const {
        const Node* const node = ground_.graph().find(ref);
        if (node == nullptr || node->off_mesh || !question_.passes(node->flags))
            return Violation{Rule::polygons, fmt::format("{} is not ground that passes the filter", ref)};
        const Polygon& polygon = ground_.source(ref);
        const std::optional<Tree>& tree = inquiry_.context.linker->placed(ref).tile.tree;
        const Space around = box_.grown(rounding_of(box_));
        if (box_of(polygon).meets(around) ||
            (tree && box_of_leaf(*tree, polygon, tree_steps).meets(around)) || has(Leave::to_add_it, *node))
            return {};
        return Violation{Rule::polygons, fmt::format("{} lies outside the box", ref),
                         span_of(question_.centre, node->middle())};
    }

    Broken wrong_closest() {
        const Sight sight(inquiry_, *inquiry_.start, is_on_outline(question_), has_leave_);
        ruling_.expected = {.position = sight.closest(), .polygon = question_.start};
        ruling_.involved = {question_.start};
        return answer_.position ? sight.wrong_point(*answer_.position, answer_.is_over)
                                : Violation{Rule::status, "it gives no point"};
    }

    Broken wrong_list() {
        std::vector<Ref>& expected = ruling_.expected.polygons;
        for (const Node* node : required()) expected.push_back(node->ref);
        std::vector<Ref> listed = inquiry_.whole().polygons;
        if (Broken broken = bad_beginning(inquiry_, listed, answer_.polygons, answer_.buffer_too_small))
            return broken;
        std::ranges::sort(listed);
        for (const Ref ref : listed) {
            if (Broken broken = not_allowed(ref)) return broken;
            if (std::ssize(std::ranges::equal_range(listed, ref)) >
                (has(Leave::to_add_it, *ground_.graph().find(ref)) ? 2 : 1))
                return Violation{Rule::polygons, fmt::format("{} comes twice", ref)};
        }
        for (const Ref ref : expected)
            if (!std::ranges::binary_search(listed, ref))
                return Violation{Rule::polygons, fmt::format("{} meets the box, and is left out", ref)};
        return {};
    }

    Broken wrong_nearest() {
        const Ref given = answer_.polygon.value_or(0);
        ruling_.expected.polygon = 0;
        double least = unbounded;
        for (const Node* node : required()) {
            // Most of a large box's polygons are too far off to matter.
            const Box box(node->corners);
            const Point& centre = question_.centre;
            if (std::max({box.low.x - centre.x, centre.x - box.high.x, box.low.z - centre.z,
                          centre.z - box.high.z}) > least)
                continue;
            const Sight sight(inquiry_, *node, false, has_leave_);
            const double score = sight.most_score();
            if (score >= least && ruling_.expected.polygon != 0) continue;
            least = score;
            ruling_.expected = {.position = sight.closest(), .polygon = node->ref};
        }
        if (answer_.position.has_value() != (given != 0))
            return Violation{Rule::status, "the point is not written just when there is a polygon"};
        if (given == 0 && ruling_.expected.polygon == 0) return {};
        if (given == 0)
            return Violation{Rule::polygons, fmt::format("{} meets the box", *ruling_.expected.polygon),
                             span_of({}, question_.extents)};
        ruling_.involved.push_back(given);
        if (Broken broken = not_allowed(given)) return broken;
        const Sight sight(inquiry_, *ground_.graph().find(given), false, has_leave_);
        if (Broken broken = sight.wrong_point(*answer_.position, answer_.is_over)) return broken;
        const double score = sight.score_of(*answer_.position);
        if (score <= least + sight.leeway) return {};
        return Violation{Rule::polygons,
                         fmt::format("by Detour's measure it is {:.6g} away, and {} is at most {:.6g}", score,
                                     *ruling_.expected.polygon, least),
                         score - least};
    }

    const Inquiry& inquiry_;
    const Leaves& has_leave_;
    const Question& question_ = inquiry_.question;
    const Answer& answer_ = inquiry_.answer;
    Ground& ground_ = inquiry_.ground;
    const Space box_ = box_of(question_);
    Ruling ruling_;
};

}  // namespace

Space box_of(const Question& question) {
    const std::array<double, 3> centre{question.centre.x, question.centre.y, question.centre.z};
    const auto [x, y, z] = question.extents;
    return {{centre[0] - x, centre[1] - y, centre[2] - z}, {centre[0] + x, centre[1] + y, centre[2] + z}};
}

double rounding_of(const Space& space) {
    return 4 * float_step(std::max(-std::ranges::min(space.low), std::ranges::max(space.high)));
}

Space box_of_leaf(const Tree& tree, const Polygon& polygon, double steps) {
    Space space = Space::of(Box({&tree.low, 1}));
    for (std::size_t axis = 0; axis < 3; ++axis) {
        space.low[axis] += (polygon.leaf[axis] - steps) / tree.steps_per_unit;
        space.high[axis] += (polygon.leaf[axis + 3] + steps) / tree.steps_per_unit;
    }
    return space;
}

std::vector<std::uint8_t> true_rim_flags(const Polygon& polygon) {
    std::vector<std::array<std::uint8_t, 3>> triangles = polygon.detail_triangles;
    for (std::uint8_t i = 2; polygon.detail_triangles.empty() && i < polygon.corners.size(); ++i)
        triangles.push_back({0, static_cast<std::uint8_t>(i - 1), i});
    const auto edge_at = [&](std::size_t i) {
        return std::pair<int, int>(std::minmax(triangles[i / 3][i % 3], triangles[i / 3][(i + 1) % 3]));
    };
    std::map<std::pair<int, int>, int> uses;
    for (std::size_t i = 0; i < 3 * triangles.size(); ++i) ++uses[edge_at(i)];
    const bool has_rim = std::ranges::any_of(uses, [](const auto& edge) { return edge.second == 1; });
    std::vector<std::uint8_t> flags(triangles.size());
    for (std::size_t i = 0; i < 3 * triangles.size(); ++i)
        if (uses[edge_at(i)] == 1 || !has_rim)
            flags[i / 3] = static_cast<std::uint8_t>(flags[i / 3] | 1 << 2 * (i % 3));
    return flags;
}

Ruling rule_on_nearest(const Inquiry& inquiry, const Leaves& has_leave) {
    return NearestJudge(inquiry, has_leave).run();
}

}  // namespace vicinity::oracle
