#include <fmt/core.h>

#include "harness/targets/ray/region.hpp"

namespace vicinity::oracle {
namespace {

using namespace model;
using Door = RayRegion::Door;
using Path = RayRegion::Path;
using Piece = RayRegion::Piece;

constexpr float clear = std::numeric_limits<float>::max();

class RayOracle : Inquiry {
public:
    RayOracle(const Inquiry& asked, std::span<const float> area_costs)
        : Inquiry(asked),
          area_costs_(area_costs),
          region_(ground, *start, question, strictness),
          course_(region_.course()),
          pieces_(region_.pieces()),
          slack_(region_.slack()) {}

    bool abstained() const { return abstained_; }

    std::vector<Ref> involved() const {
        std::vector<const Node*> nodes(pieces_.size());
        std::ranges::transform(pieces_, nodes.begin(), &Piece::node);
        return with_neighbours(nodes);
    }

    Answer expected() {
        if (region_.entry(region_.blur()) == endless) {
            right_path_ = {0};
            return miss();
        }
        // Just wide enough for the rounding of doubles, where seams cross, and a start just outside.
        const double outside = distance(course_.at(0), node(0));
        const double radius = 1e-6 * region_.blur() +
                              std::max(region_.apart(), outside <= slack_ ? outside : 0) +
                              (region_.entry(0) == endless ? region_.blur() : 0);
        const RayRegion::Reached reached = region_.reached(radius);
        std::size_t last = 0;
        double reach = 0;
        for (const std::size_t piece : reached.pieces) {
            const double exit = region_.exit_from(node(piece), radius);
            if (piece == 0 || (exit > reach && reach + radius < course_.length())) {
                last = piece;
                reach = std::max(exit, 0.0);
            }
        }
        Answer right{.value = clear};
        const bool is_clear = reach + radius >= course_.length();
        if (!is_clear) {
            right.value = static_cast<float>(reach / course_.length());
            last = add_wall(right, reached.pieces, course_.at(reach)).value_or(last);
        }
        right_path_ = reached.path_to(last);
        if (!area_costs_.empty()) {
            const Range cost = cost_of(right_path_, is_clear ? endless : reach);
            right.cost =
                static_cast<float>(cost.empty() ? 0 : std::min<double>((cost.low + cost.high) / 2, clear));
        }
        for (const std::size_t piece : right_path_) right.polygons.push_back(node(piece).ref);
        right.buffer_too_small = right.polygons.size() > question.max_results;
        if (right.buffer_too_small) right.polygons.resize(question.max_results);
        return right;
    }

    /// After `expected`, whose path is the first guess at what a short buffer leaves out.
    Broken fault() {
        if (auto found = malformed()) return found;
        const float t = answer.value.value_or(-1);
        if (t != clear && (t < 0 || t > 1))
            return Violation{Rule::status, "t is neither a share of the ray nor FLT_MAX"};
        is_clear_ = t == clear;
        stop_ = is_clear_ ? course_.length() : t * course_.length();
        t_rounding_ = is_clear_ ? 0 : 2 * float_step(t) * course_.length();
        slack_ += t_rounding_;

        // It may have an edge too.
        const bool is_miss =
            t == 0 && answer.polygons.empty() && answer.normal == Point{} && !answer.buffer_too_small;
        if (is_miss && region_.starts_outside() && region_.sure_entry() == endless)
            return answer.cost.value_or(0) == 0
                       ? std::nullopt
                       : std::optional(Violation{Rule::cost, "a ray that misses its start has a cost"});
        if (stop_ + slack_ < region_.entry(slack_))
            return Violation{
                Rule::place,
                fmt::format("the ray stops after {:.7g}, before it has entered its start", stop_),
                std::min(region_.entry(slack_), course_.length()) - stop_};

        double most = 0;
        for (const Piece& piece : pieces_)
            most = std::max(most, region_.exit_from(*piece.node, region_.slack()));
        if (stop_ > most + slack_)
            return Violation{Rule::place,
                             fmt::format("the ray runs {:.7g}, but leaves the ground by {:.7g}", stop_, most),
                             stop_ - most};
        if (answer.out_of_nodes) {
            if (pieces_.size() > question.max_nodes) return {};
            return Violation{Rule::status, "out_of_nodes is set, though the flood fits"};
        }
        if (is_clear_ && (answer.normal || answer.edge))
            return Violation{Rule::normal, "a clear ray has a normal or an edge"};
        if (!area_costs_.empty() && !answer.cost) return Violation{Rule::status, "there is no cost"};
        if (!is_clear_) {
            const bool at_start = stop_ <= slack_;
            if (auto found = fault_in_hit()) return found;
            // A ray that only grazes its start may miss it, and has no path then.
            if (at_start && !keeps(Rule::grazing) && answer.polygons.empty()) return {};
        }
        return fault_in_path();
    }

private:
    const Node& node(std::size_t piece) const { return *pieces_[piece].node; }

    Answer miss() const {
        return {.value = 0.0F,
                .normal = Point{},
                .cost = area_costs_.empty() ? std::nullopt : std::optional(0.0F)};
    }

    template <class Test>
    bool any_wall_near(Spot spot, Test test) const {
        return std::ranges::any_of(pieces_, [&](const Piece& piece) {
            if (region_.exit_from(*piece.node, slack_) < course_.along(spot) - slack_) return false;
            return std::ranges::any_of(ground.walls(*piece.node, question), [&](const Stretch& wall) {
                return distance(spot, *piece.node, wall) <= slack_ && test(*piece.node, wall);
            });
        });
    }

    bool has_wall_near(Spot spot) const {
        return any_wall_near(spot, [](const Node&, const Stretch&) { return true; });
    }

    Broken fault_in_hit() const {
        // A start beside a wall is off the shrunk ground, so the ray may stop anywhere in its polygon.
        const bool may_lie_off_ground = !keeps(Rule::grazing) &&
                                        stop_ <= region_.exit_from(node(0), slack_) + slack_ &&
                                        has_wall_near(course_.at(0));
        const double entry = region_.starts_outside() ? region_.sure_entry() + slack_ : -endless;
        const double least = may_lie_off_ground || entry == endless ? 0 : region_.sure_reach(0, entry);
        const double short_by = std::min(least, course_.length()) - stop_;
        if (!has_wall_near(course_.at(stop_))) {
            const double to_end =
                std::min(course_.length(), region_.exit_from(node(right_path_.back()), slack_));
            return Violation{Rule::place,
                             fmt::format("the ray stops after {:.7g}, where there is no wall", stop_),
                             std::abs(to_end - stop_)};
        }
        if (least == endless)
            return Violation{Rule::place, fmt::format("the ray stops after {:.7g}, but is clear", stop_),
                             short_by};
        if (short_by > slack_)
            return Violation{Rule::place,
                             fmt::format("the ray stops after {:.7g}, but runs to {:.7g}", stop_, least),
                             short_by};
        return {};
    }

    bool is_left_through(std::size_t piece, std::uint8_t edge, Spot hit, double leeway) const {
        const Node& last = node(piece);
        if (distance(hit, last, {edge}) > leeway) return false;
        // A ray that leaves through the side of a seam has no edge of its own.
        const auto is_seam = [&](const Door& door) {
            return door.opening.apart > 0 && distance(hit, last, door.opening) <= leeway;
        };
        if (std::ranges::any_of(pieces_[piece].doors, is_seam)) return true;
        const Spot inward = inward_normal(last, edge).value_or(Spot{});
        const double heading = inward.x * course_.direction().x + inward.z * course_.direction().z;
        if (keeps(Rule::exact_normals) && (heading - 1e-6) * course_.length() > region_.blur()) return false;
        return std::ranges::any_of(ground.walls(last, question), [&](const Stretch& wall) {
            return wall.edge == edge && distance(hit, last, wall) <= leeway;
        });
    }

    /// Gives the piece that has the wall.
    std::optional<std::size_t> add_wall(Answer& right, std::span<const std::size_t> pieces, Spot hit) const {
        std::optional<std::size_t> found;
        right.edge = 0;
        right.normal = Point{};
        for (const double leeway : {region_.blur(), slack_}) {
            for (const std::size_t piece : pieces) {
                const Node& last = node(piece);
                if (region_.exit_from(last, leeway) < course_.along(hit) - leeway) continue;
                for (const std::uint8_t edge : last.edges()) {
                    if (!is_left_through(piece, edge, hit, leeway)) continue;
                    const Spot back{-course_.direction().x, -course_.direction().z};
                    const Spot inward = inward_normal(last, edge).value_or(back);
                    right.edge = edge;
                    right.normal = {static_cast<float>(inward.x), 0, static_cast<float>(inward.z)};
                    found = piece;
                    if (length(last, {edge}) > 0) return found;
                }
            }
        }
        return found;
    }

    /// Rounding decides which side of a sliver is its inside, so the answer's normal need only face the ray.
    bool is_wall_of_sliver(const Node& last, std::uint8_t edge, Spot hit) const {
        const auto lies_along = [&](std::uint8_t other) {
            const auto [from, to] = ends_of(last, other);
            const Course line(from, to);
            return std::ranges::all_of(last.corners, [&](const Point& corner) {
                return std::abs(line.aside(spot_of(corner))) <= 2 * float_step_at(last);
            });
        };
        const bool is_sliver = std::ranges::any_of(last.edges(), lies_along);
        const std::optional<Spot> inward = inward_normal(last, edge);
        return inward && is_sliver && answer.normal->y == 0 &&
               distance({-inward->x, -inward->z}, spot_of(*answer.normal)) <= 1e-6 &&
               inward->x * course_.direction().x + inward->z * course_.direction().z > 0 &&
               std::ranges::any_of(ground.walls(last, question), [&](const Stretch& wall) {
                   return wall.edge == edge && distance(hit, last, wall) <= slack_;
               });
    }

    Broken fault_in_wall(std::size_t piece) const {
        const Node& last = node(piece);
        const Spot hit = course_.at(stop_);
        bool has_wall_of_sliver = false;
        for (std::size_t i = 0; answer.normal && i < last.corners.size(); ++i) {
            const auto edge = static_cast<std::uint8_t>(i);
            if (last.off_mesh && *answer.normal == Point{}) return {};
            if (answer.edge ? *answer.edge != edge : !area_costs_.empty()) continue;
            const std::optional<Spot> inward = inward_normal(last, edge);
            const double off = inward ? distance(*inward, spot_of(*answer.normal)) : 0;
            if (answer.normal->y == 0 && off <= (keeps(Rule::exact_normals) ? 1e-6 : 1e-2) &&
                is_left_through(piece, edge, hit, slack_))
                return {};
            has_wall_of_sliver |= is_wall_of_sliver(last, edge, hit);
        }
        abstained_ |= has_wall_of_sliver;
        if (has_wall_of_sliver) return {};
        // At a wall's corner, or from a start on a wall, any edge will then do, or none.
        const auto is_brushed = [&](const Node& owner, const Stretch& wall) {
            return stop_ <= slack_ || distance(hit, spot_on(owner, wall.edge, wall.from)) <= 2 * slack_ ||
                   distance(hit, spot_on(owner, wall.edge, wall.to)) <= 2 * slack_;
        };
        if (!keeps(Rule::exact_normals) && any_wall_near(hit, is_brushed)) return {};
        return Violation{
            Rule::normal,
            fmt::format("the edge and normal are of no wall by which the ray leaves polygon {}", last.ref)};
    }

    Range cost_of(const Path& path, double hit) const {
        const double radius = keeps(Rule::exact_numbers) ? region_.blur() + t_rounding_ : slack_;
        return cost_along(*this, region_, path, area_costs_, hit, radius, slack_);
    }

    /// Of a path that is taken to be whole.
    Broken fault_at_end(const Path& path) const {
        const Node& last = node(path.back());
        const double off = distance(course_.at(stop_), last);
        if (off > 1.5 * slack_)
            return Violation{
                Rule::place,
                fmt::format("the ray ends {:.7g} off polygon {}, the path's last", off, last.ref), off};
        if (auto found = is_clear_ ? std::nullopt : fault_in_wall(path.back())) return found;
        if (area_costs_.empty()) return {};
        const Range cost = cost_of(path, is_clear_ ? endless : stop_);
        const double given = *answer.cost;
        // Lengths may then be squared in floats, where the smallest come to nothing.
        const double rounding = 1e-5 * given + (keeps(Rule::exact_numbers) ? 1e-37 : 1e-18);
        if (cost.empty() ||
            (given + rounding >= std::min<double>(cost.low, clear) && given - rounding <= cost.high))
            return {};
        return Violation{
            Rule::cost,
            fmt::format("the cost is {:.7g}, and not from {:.7g} to {:.7g}", given, cost.low, cost.high),
            std::max(cost.low - given, given - cost.high)};
    }

    /// Whether some longer path gives the answer. Their number may be exponential, so the tries are counted.
    bool can_go_on(Path& path, int& tries) const {
        for (const Door& door : pieces_[path.back()].doors) {
            if (std::ranges::count(path, door.to) > 0 || --tries < 0) continue;
            path.push_back(door.to);
            if (!fault_at_end(path) || can_go_on(path, tries)) return true;
            path.pop_back();
        }
        return false;
    }

    /// Only for a clear ray, since two floors' walls may tie to within rounding.
    Broken fault_in_choice(const Path& path) const {
        for (std::size_t i = 1; keeps(Rule::exact_order) && is_clear_ && i < path.size(); ++i) {
            const std::vector<Door>& doors = pieces_[path[i - 1]].doors;
            const auto taken = std::ranges::find(doors, path[i], &Door::to);
            for (auto rival = doors.begin(); rival != taken; ++rival) {
                if (rival->opening.edge != taken->opening.edge || !region_.crosses(*rival, slack_) ||
                    !region_.crosses(*taken, slack_))
                    continue;
                // Past the seam, so that turning back across it is no way on.
                double here = course_.meeting(rival->opening.own, slack_)->last;
                if (const auto facing = course_.meeting(rival->opening.facing, slack_))
                    here = std::max(here, facing->last);
                if (region_.exit_from(node(rival->to), 0) > here + slack_ &&
                    region_.sure_reach(rival->to, here) == endless) {
                    return Violation{
                        Rule::exact_order,
                        fmt::format("the link to polygon {} would do, and comes before that to {}",
                                    node(rival->to).ref, node(path[i]).ref)};
                }
            }
        }
        return {};
    }

    Broken fault_in_path() {
        const std::vector<Ref>& refs = answer.polygons;
        const std::size_t room = question.max_results;
        if (answer.buffer_too_small ? refs.size() != room : refs.size() > room)
            return Violation{Rule::status,
                             fmt::format("the path has {} polygons, with room for {}", refs.size(), room)};
        if (room > 0 && (refs.empty() || refs[0] != question.start))
            return Violation{Rule::polygons, "the path does not begin with the start"};
        Path path{0};
        for (std::size_t i = 1; i < refs.size(); ++i) {
            const std::vector<Door>& doors = pieces_[path.back()].doors;
            const auto door =
                std::ranges::find(doors, refs[i], [](const Door& d) { return d.opening.target; });
            if (door == doors.end()) {
                return Violation{Rule::polygons,
                                 fmt::format("no open opening on the ray leads from polygon {} to {}",
                                             refs[i - 1], refs[i])};
            }
            path.push_back(door->to);
        }
        if (auto found = fault_in_choice(path)) return found;
        if (room > 0 && !answer.buffer_too_small) return fault_at_end(path);

        const bool is_prefix =
            right_path_.size() > refs.size() && std::equal(path.begin(), path.end(), right_path_.begin());
        int tries = 2000;
        if ((is_prefix && !fault_at_end(right_path_)) || (room == 0 && !fault_at_end(path)) ||
            can_go_on(path, tries))
            return {};
        abstained_ = tries < 0;
        if (abstained_) return {};
        if (is_prefix) return fault_at_end(right_path_);
        return Violation{Rule::polygons, "the path is cut short, but no longer one gives the answer"};
    }

    std::span<const float> area_costs_;

    RayRegion region_;
    const Course& course_;
    const std::vector<Piece>& pieces_;
    double slack_;
    Path right_path_;
    bool is_clear_ = false;
    double stop_ = 0;  ///< how far the answer says that the ray runs
    double t_rounding_ = 0;
    mutable bool abstained_ = false;
};

/// It takes a connection for a polygon with no opening.
Ruling rule_from_polygon(const Inquiry& asked, std::span<const float> area_costs) {
    RayOracle oracle(asked, area_costs);
    Answer expected = oracle.expected();
    return {oracle.fault(), oracle.abstained(), std::move(expected), oracle.involved()};
}

/// A ray that crosses a connection stops there, or goes on as a ray of the ground where one end has landed.
/// That one's cost is not judged.
Ruling rule_from_connection(const Inquiry& asked, std::span<const float> area_costs) {
    const Question& question = asked.question;
    const std::optional<Spot> moved = start_on(asked.ground, *asked.start, question.centre, asked.strictness);
    const Course course(moved.value_or(spot_of(question.centre)), spot_of(question.end));
    // Rounding the moved start turns a short ray.
    const double turn = moved && distance(*moved, spot_of(question.centre)) > 0
                            ? float_step_at(*asked.start) / course.length()
                            : 0;
    const double slack =
        std::max({slack_on(asked.ground, {&asked.start, 1}, asked.strictness), slack_at(question.centre),
                  std::min(turn, 1.0) * length(*asked.start, {0})});
    const double width =
        course.aside(spot_of(asked.start->corners[0])) - course.aside(spot_of(asked.start->corners[1]));
    Ruling alone = rule_from_polygon(asked, area_costs);
    for (const Link& link : asked.start->links) {
        const Node* const landed = asked.ground.graph().find(link.target);
        if (landed == nullptr || !question.passes(landed->flags) ||
            (link.edge == 0 ? width : -width) < -2 * slack)
            continue;
        Question onward = question;
        onward.start = landed->ref;
        Answer rest = asked.answer;
        if (!rest.polygons.empty() && rest.polygons[0] == question.start)
            rest.polygons.erase(rest.polygons.begin());
        if (onward.max_results != unlimited && onward.max_results > 0) --onward.max_results;
        // By bounds, and from both places, since the start may have been moved onto the connection.
        for (const Spot from : {spot_of(question.centre), course.at(0)}) {
            onward.centre = {static_cast<float>(from.x), question.centre.y, static_cast<float>(from.z)};
            const Ruling ruling =
                rule_from_polygon({asked.ground, onward, rest, asked.strictness.by_bounds()}, {});
            alone.involved.insert(alone.involved.end(), ruling.involved.begin(), ruling.involved.end());
            if (!ruling.violation && (!rest.polygons.empty() || onward.max_results == 0))
                alone.violation.reset();
        }
    }
    return alone;
}

/// Wider than any seam and any rounding.
double leeway_at(const Ground& ground, const Node& node) {
    return 4 * std::max(0.01F, ground.least_tolerance) + 16 * float_step_at(node);
}

bool hits_no_wall(const Answer& answer) {
    return answer.value <= 1 && answer.normal == Point{} &&
           (answer.edge || !answer.polygons.empty() || answer.buffer_too_small);
}

/// A hit has a wall, and a clear ray ends on its last polygon.
bool is_wrong_on_any_ground(const Inquiry& asked) {
    if (asked.answer.value <= 1) return hits_no_wall(asked.answer);
    if (asked.answer.polygons.empty() || asked.answer.buffer_too_small) return false;
    const Node* const last = asked.ground.graph().find(asked.answer.polygons.back());
    return last != nullptr && distance(spot_of(asked.question.end), *last) > leeway_at(asked.ground, *last);
}

}  // namespace

bool meets_detached_polygon(const Ground& ground, const Question& question, std::span<const Ref> polygons) {
    const Course course(spot_of(question.centre), spot_of(question.end));
    const double outside = distance(spot_of(question.centre), *ground.graph().find(question.start));
    return has_detached_neighbour(ground.graph(), polygons, Detached::elsewhere_or_folded_back,
                                  [&](const Node& node, const Link& link) {
                                      const double leeway = outside + leeway_at(ground, node);
                                      const auto met = course.meeting(ends_of(node, link.edge), leeway);
                                      return !node.off_mesh && met && met->last >= -leeway &&
                                             met->first <= course.length() + leeway;
                                  });
}

Ruling rule_on_ray(const Inquiry& asked, std::span<const float> area_costs) {
    if (asked.must_be_refused()) return asked.rule_on_refusal();
    Ruling ruling = (asked.start->off_mesh ? rule_from_connection : rule_from_polygon)(asked, area_costs);
    if (ruling.violation && is_wrong_on_any_ground(asked)) ruling.violation->rule = Rule::well_formed;
    // Where rounding has turned a sliver over, the oracle itself finds no wall.
    ruling.is_past_contract = hits_no_wall(ruling.expected) ||
                              meets_detached_polygon(asked.ground, asked.question, ruling.involved);
    return ruling;
}

}  // namespace vicinity::oracle
