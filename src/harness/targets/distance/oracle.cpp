#include <map>
#include <unordered_set>

#include <fmt/core.h>

#include "harness/targets/distance/distance.hpp"

namespace vicinity::oracle {
namespace {

using namespace model;

/// Between two unit vectors that should be the same.
constexpr double normal_rounding = 1e-5;

struct ReachedWall : Wall {
    double gap = 0;    ///< from the centre
    double reach = 0;  ///< the least radius whose disc both floods its polygon and touches it
};

bool is_inward(const Point& normal, const Wall& wall) {
    const std::optional<Spot> inward = inward_normal(*wall.node, wall.edge);
    return std::abs(normal.y) <= normal_rounding &&
           (!inward || distance(*inward, spot_of(normal)) <= normal_rounding);
}

class DistanceOracle : Inquiry {
public:
    explicit DistanceOracle(const Inquiry& inquiry) : Inquiry(inquiry) {
        const Spot asked = spot_of(question.centre);
        const std::optional<Spot> on_start = start_on(ground, *start, question.centre, strictness);
        moved_ = on_start && !covers(ring_of(*start), asked);
        centre_ = on_start.value_or(asked);
        is_outside_ = !start_on(ground, *start, question.centre, {});
        grow_disc();
    }

    Nodes nodes() const { return nodes_; }

    Answer expected() const {
        const auto best = std::ranges::find_if(walls_, &Wall::real);
        if (best == walls_.end() || best->reach > question.radius) return {.value = question.radius};
        const Node& node = *best->node;
        const double share = std::clamp(share_at(centre_, node, best->edge), best->from, best->to);
        const Point position = point_on(node, best->edge, share);
        Offset normal = offset_from(position);
        if (best->gap <= noise(*best) || normal.size() == 0) {
            const Spot inward = inward_normal(node, best->edge).value_or(Spot{1, 0});
            normal = {inward.x, 0, inward.z};
        }
        return {
            .value = static_cast<float>(distance_of(*best)), .position = position, .normal = normal.unit()};
    }

    Broken fault() const {
        if (auto found = malformed()) return found;
        if (answer.buffer_too_small)
            return Violation{Rule::status, "buffer_too_small is set, though there is no buffer"};
        if (!answer.value || answer.position.has_value() != answer.normal.has_value())
            return Violation{Rule::status, "the distance is missing, or one of position and normal"};
        if (answer.out_of_nodes && !ground.outgrows_nodes(question, centre_, question.radius + slack_))
            return Violation{Rule::status, "out_of_nodes is set, though the flood fits"};

        const double value = *answer.value;
        const double excess = value - question.radius;
        if (value < 0 || (answer.position ? excess : std::abs(excess)) >
                             (keeps(Rule::exact_numbers) ? 0 : leeway(value))) {
            return Violation{Rule::place,
                             fmt::format("the distance is {} with {} wall, at a radius of {}", value,
                                         answer.position ? "a" : "no", question.radius),
                             std::abs(value - question.radius)};
        }
        if (!answer.out_of_nodes && value > sure_ + leeway(sure_)) {
            return Violation{
                Rule::place,
                fmt::format("the distance is {:.7g}, but there is a wall at {:.7g}", value, sure_),
                value - sure_};
        }
        // Of the walls that the same disc reaches, the nearest counts.
        for (const ReachedWall& wall : walls_)
            if (keeps(Rule::exact_order) && is_outside_ && !answer.out_of_nodes &&
                (wall.required || wall.whole) &&
                wall.reach <= std::min<double>(walls_[0].reach, question.radius - slack_) &&
                value > wall.gap + leeway(value))
                return Violation{
                    Rule::place,
                    fmt::format("the distance is {:.7g}, but there is a wall at {:.7g}", value, wall.gap),
                    value - wall.gap};
        return answer.position ? fault_in_wall(value, *answer.position, *answer.normal) : std::nullopt;
    }

private:
    struct Offset {
        double x, y, z;
        double size() const { return std::hypot(x, y, z); }
        Point unit() const {
            return {static_cast<float>(x / size()), static_cast<float>(y / size()),
                    static_cast<float>(z / size())};
        }
    };

    Offset offset_from(const Point& position) const {
        return {centre_.x - position.x, double{question.centre.y} - position.y, centre_.z - position.z};
    }

    double distance_of(const ReachedWall& wall) const { return is_outside_ ? wall.gap : wall.reach; }

    double leeway(double value) const { return slack_ + 2 * float_step(value); }

    /// The rounding of doubles.
    static double noise(const Wall& wall) { return 1e-7 * float_step_at(*wall.node); }

    /// Takes polygons in the order in which a growing disc floods them, so a large radius costs nothing.
    void grow_disc() {
        // An answer that ran out of nodes may name a wall beyond the nearest.
        const double claimed = !answer.out_of_nodes || !answer.position ? 0
                               : is_outside_                            ? question.radius
                                                                        : answer.value.value_or(0);
        std::multimap<double, const Node*> frontier{{0, start}};
        std::unordered_set<Ref> seen;
        while (!frontier.empty()) {
            const auto [level, node] = *frontier.begin();
            frontier.erase(frontier.begin());
            const double wanted = std::min<double>(question.radius, std::max(sure_, claimed));
            if (level > wanted + 2 * leeway(wanted)) break;
            if (!seen.insert(node->ref).second) continue;
            nodes_.push_back(node);
            ground_slack_ = std::max(ground_slack_, slack_on(ground, {&nodes_.back(), 1}, strictness));
            slack_ = std::max(ground_slack_, slack_at(question.centre));
            for (const Wall& wall : possible_walls(ground, *node, question, strictness, ground_slack_)) {
                if (wall.from == wall.to) continue;
                const double gap = distance(centre_, *node, wall);
                walls_.push_back({wall, gap, std::max(level, gap)});
                if (wall.required || wall.whole) sure_ = std::min(sure_, walls_.back().reach);
            }
            for (const Link& link : node->links) {
                const Node* landed = node->off_mesh ? ground.graph().find(link.target) : nullptr;
                if (landed != nullptr && question.passes(landed->flags))
                    frontier.emplace(distance(centre_, *node), landed);
            }
            for (const Opening& opening : ground.open_ones(*node, question)) {
                if (seen.contains(opening.target)) continue;
                frontier.emplace(std::max(level, distance(centre_, *node, opening)),
                                 ground.graph().find(opening.target));
            }
        }
        std::ranges::sort(walls_, {},
                          [](const ReachedWall& wall) { return std::pair(wall.reach, wall.gap); });
    }

    /// How far a subject's own idea of the centre may be from this one.
    double centre_rounding() const {
        return moved_ ? 2 * std::max(float_step_at(question.centre), float_step_at(*nodes_[0])) : 0;
    }

    bool is_under_centre(const ReachedWall& wall) const {
        if (!(wall.required || wall.whole) || wall.reach > noise(wall)) return false;
        // From very far away, doubles cannot tell where the centre lands.
        if (moved_) return wall.node == nodes_[0] && centre_rounding() <= 1e4 * float_step_at(*wall.node);
        return covers(std::vector{spot_on(*wall.node, wall.edge, 0), spot_on(*wall.node, wall.edge, 1)},
                      centre_);
    }

    bool points_at_centre(const Point& normal, const Point& position, const Wall& wall) const {
        const Offset offset = offset_from(position);
        const double rounding =
            centre_rounding() + 2 * float_step_at(*wall.node) + 2 * float_step(position.y);
        if (offset.size() <= rounding) return true;
        const Point right = offset.unit();
        return std::hypot(normal.x - right.x, normal.y - right.y, normal.z - right.z) <=
               normal_rounding + 2 * rounding / offset.size();
    }

    Broken fault_in_wall(double value, const Point& position, const Point& normal) const {
        if (std::abs(Offset{normal.x, normal.y, normal.z}.size() - 1) > normal_rounding)
            return Violation{Rule::normal, "the normal's length is not 1"};
        const bool on_wall = keeps(Rule::exact_normals) && !answer.out_of_nodes &&
                             std::ranges::any_of(walls_, [&](const auto& w) { return is_under_centre(w); });
        if (on_wall && std::ranges::none_of(walls_, [&](const ReachedWall& wall) {
                return wall.reach <= centre_rounding() + float_step_at(*wall.node) && is_inward(normal, wall);
            }))
            return Violation{Rule::exact_normals,
                             "the centre is on a wall, but the normal is not that wall's inward one"};

        const char* complaint = "no wall gives that distance at that position";
        double error = std::numeric_limits<double>::infinity();
        for (const ReachedWall& wall : walls_) {
            if (is_outside_ && !answer.out_of_nodes && wall.reach > sure_ + leeway(sure_)) continue;
            const double excess =
                answer.out_of_nodes ? distance_of(wall) - value : std::abs(distance_of(wall) - value);
            const double off_wall = distance(spot_of(position), *wall.node, wall);
            const double off_nearest =
                answer.out_of_nodes ? 0 : distance(spot_of(position), nearest(centre_, *wall.node, wall));
            error = std::min(error, std::max({excess, off_wall, off_nearest}));
            if (excess > leeway(value) || off_wall > ground_slack_ || off_nearest > slack_) continue;
            if (!at_edge_height(position, *wall.node, wall.edge, ground_slack_)) {
                complaint = "the position is not at the wall's height";
            } else if (on_wall || points_at_centre(normal, position, wall) ||
                       (wall.gap <= slack_ && is_inward(normal, wall))) {
                return {};
            } else {
                complaint = "the normal does not point from the position to the centre";
            }
        }
        return Violation{Rule::place, complaint, walls_.empty() ? question.radius - value : error};
    }

    bool moved_ = false;
    bool is_outside_ = false;  ///< the distance is then the wall's own, however far the way to it
    Spot centre_;
    std::vector<const Node*> nodes_;
    std::vector<ReachedWall> walls_;  ///< by rising reach
    /// The least reach of a wall that no answer may overlook.
    double sure_ = std::numeric_limits<double>::max();
    double ground_slack_ = 0;  ///< for lying on a wall, which a far centre does not excuse
    double slack_ = 0;
};

}  // namespace

Ruling rule_on_distance(const Inquiry& asked) {
    if (asked.must_be_refused()) return asked.rule_on_refusal();
    const DistanceOracle oracle(asked);
    return {oracle.fault(), false, oracle.expected(), with_neighbours(oracle.nodes())};
}

}  // namespace vicinity::oracle
