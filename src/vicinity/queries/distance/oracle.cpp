#include "vicinity/queries/distance/oracle.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <unordered_set>

#include <fmt/format.h>

#include "vicinity/oracle/geometry.hpp"

namespace vicinity::oracle {
namespace {

using model::Node;
using model::Point;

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

class Judge {
public:
    Judge(Ground& ground, const Node& start, const model::Question& question, const model::WalkAnswer& answer,
          const Strictness& strictness)
        : ground_(ground), question_(question), answer_(answer), strictness_(strictness) {
        const Spot asked = spot_of(question.centre);
        const std::optional<Spot> on_start = start_on(ground, start, question.centre, strictness);
        moved_ = on_start && !covers(ring_of(start), asked);
        centre_ = on_start.value_or(asked);
        is_outside_ = !start_on(ground, start, question.centre, {});
        search(start);
    }

    Nodes nodes() const { return nodes_; }

    model::WalkAnswer expected() const {
        const auto best = std::ranges::find_if(walls_, &Wall::real);
        if (best == walls_.end() || best->reach > question_.radius) return {.value = question_.radius};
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

    std::optional<Fault> fault() const {
        if (auto found = malformed(answer_)) return found;
        if (answer_.buffer_too_small) return Fault{"buffer_too_small is set, though there is no buffer"};
        if (!answer_.value || answer_.position.has_value() != answer_.normal.has_value())
            return Fault{"the distance is missing, or one of position and normal"};
        if (answer_.out_of_nodes && !ground_.outgrows_nodes(question_, centre_, question_.radius + slack_))
            return Fault{"out_of_nodes is set, though the flood fits"};

        const double value = *answer_.value;
        const double excess = value - question_.radius;
        if (value < 0 ||
            (answer_.position ? excess : std::abs(excess)) > (strictness_.fine_print ? 0 : leeway(value))) {
            return Fault{fmt::format("the distance is {} with {} wall, at a radius of {}", value,
                                     answer_.position ? "a" : "no", question_.radius),
                         std::abs(value - question_.radius)};
        }
        if (!answer_.out_of_nodes && value > sure_ + leeway(sure_)) {
            return Fault{fmt::format("the distance is {:.7g}, but there is a wall at {:.7g}", value, sure_),
                         value - sure_};
        }
        // Of the walls that the same disc reaches, the nearest counts.
        for (const ReachedWall& wall : walls_) {
            if (strictness_.fine_print && is_outside_ && !answer_.out_of_nodes &&
                (wall.required || wall.whole) &&
                wall.reach <= std::min<double>(walls_[0].reach, question_.radius - slack_) &&
                value > wall.gap + leeway(value))
                return Fault{
                    fmt::format("the distance is {:.7g}, but there is a wall at {:.7g}", value, wall.gap),
                    value - wall.gap};
        }
        return answer_.position ? fault_in_wall(value, *answer_.position, *answer_.normal) : std::nullopt;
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
        return {centre_.x - position.x, double{question_.centre.y} - position.y, centre_.z - position.z};
    }

    double distance_of(const ReachedWall& wall) const { return is_outside_ ? wall.gap : wall.reach; }

    double leeway(double value) const { return slack_ + 2 * float_step(value); }

    /// The rounding of doubles.
    static double noise(const Wall& wall) { return 1e-7 * float_step_at(*wall.node); }

    /// Takes polygons in the order in which a growing disc floods them, so a large radius costs nothing.
    void search(const Node& start) {
        // An answer that ran out of nodes may name a wall beyond the nearest.
        const double claimed = !answer_.out_of_nodes || !answer_.position ? 0
                               : is_outside_                              ? question_.radius
                                                                          : answer_.value.value_or(0);
        std::multimap<double, const Node*> frontier{{0, &start}};
        std::unordered_set<model::Ref> seen;
        while (!frontier.empty()) {
            const auto [level, node] = *frontier.begin();
            frontier.erase(frontier.begin());
            const double wanted = std::min<double>(question_.radius, std::max(sure_, claimed));
            if (level > wanted + 2 * leeway(wanted)) break;
            if (!seen.insert(node->ref).second) continue;
            nodes_.push_back(node);
            ground_slack_ = std::max(ground_slack_, slack_on(ground_, {&nodes_.back(), 1}, strictness_));
            slack_ = std::max(ground_slack_, slack_at(question_.centre));
            for (const Wall& wall : possible_walls(ground_, *node, question_, strictness_, ground_slack_)) {
                if (wall.from == wall.to) continue;
                const double gap = distance(centre_, *node, wall);
                walls_.push_back({wall, gap, std::max(level, gap)});
                if (wall.required || wall.whole) sure_ = std::min(sure_, walls_.back().reach);
            }
            for (const model::Link& link : node->links) {
                const Node* ground = node->off_mesh ? ground_.graph().find(link.target) : nullptr;
                if (ground != nullptr && question_.passes(ground->flags))
                    frontier.emplace(distance(centre_, *node), ground);
            }
            for (const Passage& passage : ground_.open_passages(*node, question_)) {
                if (seen.contains(passage.target)) continue;
                frontier.emplace(std::max(level, distance(centre_, *node, passage)),
                                 ground_.graph().find(passage.target));
            }
        }
        std::ranges::sort(walls_, {},
                          [](const ReachedWall& wall) { return std::pair(wall.reach, wall.gap); });
    }

    /// How far a subject's own idea of the centre may be from this one.
    double centre_rounding() const {
        return moved_ ? 2 * std::max(float_step_at(question_.centre), float_step_at(*nodes_[0])) : 0;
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

    std::optional<Fault> fault_in_wall(double value, const Point& position, const Point& normal) const {
        if (std::abs(Offset{normal.x, normal.y, normal.z}.size() - 1) > normal_rounding)
            return Fault{"the normal's length is not 1"};
        const bool on_wall = strictness_.fine_print && !answer_.out_of_nodes &&
                             std::ranges::any_of(walls_, [&](const auto& w) { return is_under_centre(w); });
        if (on_wall && std::ranges::none_of(walls_, [&](const ReachedWall& wall) {
                return wall.reach <= centre_rounding() + float_step_at(*wall.node) && is_inward(normal, wall);
            }))
            return Fault{"the centre is on a wall, but the normal is not that wall's inward one"};

        const char* complaint = "no wall gives that distance at that position";
        double error = std::numeric_limits<double>::infinity();
        for (const ReachedWall& wall : walls_) {
            if (is_outside_ && !answer_.out_of_nodes && wall.reach > sure_ + leeway(sure_)) continue;
            const double excess =
                answer_.out_of_nodes ? distance_of(wall) - value : std::abs(distance_of(wall) - value);
            const double off_wall = distance(spot_of(position), *wall.node, wall);
            const double off_nearest =
                answer_.out_of_nodes ? 0 : distance(spot_of(position), nearest(centre_, *wall.node, wall));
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
        return Fault{complaint, walls_.empty() ? question_.radius - value : error};
    }

    Ground& ground_;
    const model::Question& question_;
    const model::WalkAnswer& answer_;
    const Strictness& strictness_;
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

Ruling rule_on_distance(Ground& ground, const model::Question& question, const model::WalkAnswer& answer,
                        const Strictness& strictness) {
    const Node* start = ground.graph().find(question.start);
    if (start == nullptr || !is_finite(question.centre) || !is_radius(question.radius))
        return rule_on_refusal(start, answer);
    const Judge judge(ground, *start, question, answer, strictness);
    return with_fault({.expected = judge.expected(), .involved = with_neighbours(judge.nodes())},
                      judge.fault());
}

}  // namespace vicinity::oracle
