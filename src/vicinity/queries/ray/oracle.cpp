#include "vicinity/queries/ray/oracle.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "vicinity/oracle/geometry.hpp"
#include "vicinity/queries/ray/oracle_region.hpp"

namespace vicinity::oracle {
namespace {

using model::Node;
using model::Point;
using Door = RayRegion::Door;
using Path = RayRegion::Path;
using Piece = RayRegion::Piece;

constexpr float clear = std::numeric_limits<float>::max();
constexpr double endless = std::numeric_limits<double>::infinity();

struct Range {
    double low = endless;
    double high = -endless;

    bool empty() const { return low > high; }
    void include(double value, double pad = 0) {
        low = std::min(low, value - pad);
        high = std::max(high, value + pad);
    }
};

/// Of the distances between a value of each.
Range difference(const Range& a, const Range& b) {
    return {std::max({0.0, a.low - b.high, b.low - a.high}), std::max(a.high - b.low, b.high - a.low)};
}

/// Where one polygon's part of the ray may end.
struct Stop {
    Range along;
    Range height;
};

class Judge {
public:
    Judge(Ground& ground, const Node& start, const model::Question& question,
          std::span<const float> area_costs, const model::WalkAnswer& answer, const Strictness& strictness)
        : ground_(ground),
          question_(question),
          area_costs_(area_costs),
          answer_(answer),
          strictness_(strictness),
          region_(ground, start, question, strictness),
          course_(region_.course()),
          pieces_(region_.pieces()),
          slack_(region_.slack()) {}

    bool abstained() const { return abstained_; }

    std::vector<model::Ref> involved() const {
        std::vector<const Node*> nodes(pieces_.size());
        std::ranges::transform(pieces_, nodes.begin(), &Piece::node);
        return with_neighbours(nodes);
    }

    model::WalkAnswer expected() {
        if (region_.entry(region_.blur()) == endless) {
            right_path_ = {0};
            return miss();
        }
        // Just wide enough for the rounding of doubles, where seams cross, and a start that lies just
        // outside.
        const double outside = distance(course_.at(0), node(0));
        const double radius = 1e-6 * region_.blur() +
                              std::max(region_.apart(), outside <= slack_ ? outside : 0) +
                              (region_.entry(0) == endless ? region_.blur() : 0);
        const std::vector<Path> paths = region_.paths(radius);
        double reach = 0;
        for (const Path& path : paths) {
            const double exit = region_.exit_from(node(path.back()), radius);
            if (right_path_.empty() || (exit > reach && reach + radius < course_.length())) {
                right_path_ = path;
                reach = std::max(exit, 0.0);
            }
        }
        model::WalkAnswer right{.value = clear};
        const bool is_clear = reach + radius >= course_.length();
        if (!is_clear) {
            right.value = static_cast<float>(reach / course_.length());
            add_wall(right, paths, course_.at(reach));
        }
        if (!area_costs_.empty()) {
            const Range cost = cost_of(right_path_, is_clear ? endless : reach);
            right.cost =
                static_cast<float>(cost.empty() ? 0 : std::min<double>((cost.low + cost.high) / 2, clear));
        }
        for (const std::size_t piece : right_path_) right.polygons.push_back(node(piece).ref);
        right.buffer_too_small = right.polygons.size() > question_.max_results;
        if (right.buffer_too_small) right.polygons.resize(question_.max_results);
        return right;
    }

    /// After `expected`, whose path is the first guess at what a short buffer leaves out.
    std::optional<Fault> fault() {
        if (auto found = malformed(answer_)) return found;
        const float t = answer_.value.value_or(-1);
        if (t != clear && (t < 0 || t > 1)) return Fault{"t is neither a share of the ray nor FLT_MAX"};
        is_clear_ = t == clear;
        stop_ = is_clear_ ? course_.length() : t * course_.length();
        t_rounding_ = is_clear_ ? 0 : 2 * float_step(t) * course_.length();
        slack_ += t_rounding_;

        // Detour may give an edge too.
        const bool is_miss =
            t == 0 && answer_.polygons.empty() && answer_.normal == Point{} && !answer_.buffer_too_small;
        if (is_miss && region_.starts_outside() && region_.sure_entry() == endless)
            return answer_.cost.value_or(0) == 0
                       ? std::nullopt
                       : std::optional(Fault{"a ray that misses its start has a cost"});
        if (stop_ + slack_ < region_.entry(slack_))
            return Fault{fmt::format("the ray stops after {:.7g}, before it has entered its start", stop_),
                         std::min(region_.entry(slack_), course_.length()) - stop_};

        double most = 0;
        for (const Piece& piece : pieces_)
            most = std::max(most, region_.exit_from(*piece.node, region_.slack()));
        if (stop_ > most + slack_)
            return Fault{fmt::format("the ray runs {:.7g}, but leaves the ground by {:.7g}", stop_, most),
                         stop_ - most};
        if (answer_.out_of_nodes) {
            if (pieces_.size() > question_.max_nodes) return {};
            return Fault{"out_of_nodes is set, though the flood fits"};
        }
        if (is_clear_ && (answer_.normal || answer_.edge))
            return Fault{"a clear ray has a normal or an edge"};
        if (!area_costs_.empty() && !answer_.cost) return Fault{"there is no cost"};
        if (!is_clear_) {
            const bool at_start = stop_ <= slack_;
            if (auto found = fault_in_hit()) return found;
            // Detour has no path if it finds that the ray misses the start.
            if (at_start && !strictness_.fine_print && answer_.polygons.empty()) return {};
        }
        return fault_in_path();
    }

private:
    const Node& node(std::size_t piece) const { return *pieces_[piece].node; }

    model::WalkAnswer miss() const {
        return {.value = 0.0F,
                .normal = Point{},
                .cost = area_costs_.empty() ? std::nullopt : std::optional(0.0F)};
    }

    template <class Test>
    bool any_wall_near(Spot spot, Test test) const {
        return std::ranges::any_of(pieces_, [&](const Piece& piece) {
            if (region_.exit_from(*piece.node, slack_) < course_.along(spot) - slack_) return false;
            return std::ranges::any_of(ground_.walls(*piece.node, question_), [&](const Stretch& wall) {
                return distance(spot, *piece.node, wall) <= slack_ && test(*piece.node, wall);
            });
        });
    }

    bool has_wall_near(Spot spot) const {
        return any_wall_near(spot, [](const Node&, const Stretch&) { return true; });
    }

    std::optional<Fault> fault_in_hit() const {
        // A start beside a wall is off the shrunk ground, so Detour may stop anywhere in its polygon.
        const bool may_lie_off_ground = !strictness_.fine_print &&
                                        stop_ <= region_.exit_from(node(0), slack_) + slack_ &&
                                        has_wall_near(course_.at(0));
        const double entry = region_.starts_outside() ? region_.sure_entry() + slack_ : -endless;
        const double least = may_lie_off_ground || entry == endless ? 0 : region_.sure_reach(0, entry);
        const double short_by = std::min(least, course_.length()) - stop_;
        if (!has_wall_near(course_.at(stop_))) {
            const double to_end =
                std::min(course_.length(), region_.exit_from(node(right_path_.back()), slack_));
            return Fault{fmt::format("the ray stops after {:.7g}, where there is no wall", stop_),
                         std::abs(to_end - stop_)};
        }
        if (least == endless)
            return Fault{fmt::format("the ray stops after {:.7g}, but is clear", stop_), short_by};
        if (short_by > slack_)
            return Fault{fmt::format("the ray stops after {:.7g}, but runs to {:.7g}", stop_, least),
                         short_by};
        return {};
    }

    bool is_left_through(std::size_t piece, std::uint8_t edge, Spot hit, double leeway) const {
        const Node& last = node(piece);
        if (distance(hit, last, {edge}) > leeway) return false;
        // A ray that leaves through the side of a seam has no edge of its own.
        const auto is_seam = [&](const Door& door) {
            return door.passage.apart > 0 && distance(hit, last, door.passage) <= leeway;
        };
        if (std::ranges::any_of(pieces_[piece].doors, is_seam)) return true;
        const Spot inward = inward_normal(last, edge).value_or(Spot{});
        const double heading = inward.x * course_.direction().x + inward.z * course_.direction().z;
        if (strictness_.fine_print && (heading - 1e-6) * course_.length() > region_.blur()) return false;
        return std::ranges::any_of(ground_.walls(last, question_), [&](const Stretch& wall) {
            return wall.edge == edge && distance(hit, last, wall) <= leeway;
        });
    }

    void add_wall(model::WalkAnswer& right, const std::vector<Path>& paths, Spot hit) {
        right.edge = 0;
        right.normal = Point{};
        for (const double leeway : {region_.blur(), slack_}) {
            for (const Path& path : paths) {
                const Node& last = node(path.back());
                if (region_.exit_from(last, leeway) < course_.along(hit) - leeway) continue;
                for (std::size_t i = 0; i < last.corners.size(); ++i) {
                    const auto edge = static_cast<std::uint8_t>(i);
                    if (!is_left_through(path.back(), edge, hit, leeway)) continue;
                    const Spot back{-course_.direction().x, -course_.direction().z};
                    const Spot inward = inward_normal(last, edge).value_or(back);
                    right.edge = edge;
                    right.normal = {static_cast<float>(inward.x), 0, static_cast<float>(inward.z)};
                    right_path_ = path;
                    if (length(last, {edge}) > 0) return;
                }
            }
        }
    }

    /// Rounding decides which side of a sliver is its inside, so the answer's normal need only face the ray.
    bool is_wall_of_sliver(const Node& last, std::uint8_t edge, Spot hit) const {
        const auto lies_along = [&](std::size_t i) {
            const auto [from, to] = ends_of(last, static_cast<std::uint8_t>(i));
            const Course line(from, to);
            return std::ranges::all_of(last.corners, [&](const Point& corner) {
                return std::abs(line.aside(spot_of(corner))) <= 2 * float_step_at(last);
            });
        };
        bool is_sliver = false;
        for (std::size_t i = 0; i < last.corners.size(); ++i) is_sliver = is_sliver || lies_along(i);
        const std::optional<Spot> inward = inward_normal(last, edge);
        return inward && is_sliver && answer_.normal->y == 0 &&
               distance({-inward->x, -inward->z}, spot_of(*answer_.normal)) <= 1e-6 &&
               inward->x * course_.direction().x + inward->z * course_.direction().z > 0 &&
               std::ranges::any_of(ground_.walls(last, question_), [&](const Stretch& wall) {
                   return wall.edge == edge && distance(hit, last, wall) <= slack_;
               });
    }

    std::optional<Fault> fault_in_wall(std::size_t piece) const {
        const Node& last = node(piece);
        const Spot hit = course_.at(stop_);
        bool has_wall_of_sliver = false;
        for (std::size_t i = 0; answer_.normal && i < last.corners.size(); ++i) {
            const auto edge = static_cast<std::uint8_t>(i);
            if (last.off_mesh && *answer_.normal == Point{}) return {};
            if (answer_.edge ? *answer_.edge != edge : !area_costs_.empty()) continue;
            const std::optional<Spot> inward = inward_normal(last, edge);
            const double off = inward ? distance(*inward, spot_of(*answer_.normal)) : 0;
            if (answer_.normal->y == 0 && off <= (strictness_.fine_print ? 1e-6 : 1e-2) &&
                is_left_through(piece, edge, hit, slack_))
                return {};
            has_wall_of_sliver |= is_wall_of_sliver(last, edge, hit);
        }
        abstained_ |= has_wall_of_sliver;
        if (has_wall_of_sliver) return {};
        // At a wall's corner, or from a start on a wall, Detour may name any edge or none.
        const auto is_brushed = [&](const Node& owner, const Stretch& wall) {
            return stop_ <= slack_ || distance(hit, spot_on(owner, wall.edge, wall.from)) <= 2 * slack_ ||
                   distance(hit, spot_on(owner, wall.edge, wall.to)) <= 2 * slack_;
        };
        if (!strictness_.fine_print && any_wall_near(hit, is_brushed)) return {};
        return Fault{fmt::format("the edge and normal are of no wall by which the ray leaves polygon {:#x}",
                                 last.ref)};
    }

    void include_edge(Stop& stop, const Node& owner, std::uint8_t edge, double radius) const {
        const std::optional<Meeting> found = region_.meeting(ends_of(owner, edge), radius);
        if (!found) return;
        for (const double along : {found->first, found->last})
            stop.along.include(std::clamp(along, 0.0, course_.length()), radius);
        // The edge is left anywhere within the radius, along it too.
        const double whole = length(owner, {edge});
        const double spread = whole > radius ? radius / whole : 1;
        for (const double share : {std::max(0.0, found->from - spread), std::min(1.0, found->to + spread)}) {
            const double height = height_on(owner, edge, share);
            stop.height.include(height, 2 * float_step(height));
        }
    }

    /// Where the part of the path's polygon `index` ends. The ray ends at `hit`, which is infinite if it is
    /// clear.
    Stop stop_in(const Path& path, std::size_t index, double hit, double radius) const {
        const Node& owner = node(path[index]);
        Stop stop;
        if (index + 1 < path.size()) {
            for (const Door& door : pieces_[path[index]].doors) {
                if (door.to != path[index + 1]) continue;
                include_edge(stop, owner, door.passage.edge, radius);
                // Through a remnant, the part may run on to where the opening begins.
                if (!stop.along.empty() && !region_.meeting(door.passage.own, radius))
                    stop.along = {stop.along.low - slack_, stop.along.high + slack_};
            }
        } else if (hit == endless) {
            stop.along.include(course_.length(), radius);
            stop.height.include(question_.end.y);
        } else {
            for (std::size_t i = 0; i < owner.corners.size(); ++i) {
                const auto edge = static_cast<std::uint8_t>(i);
                if (distance(course_.at(hit), owner, {edge}) <= 2 * radius)
                    include_edge(stop, owner, edge, 2 * radius);
            }
            stop.along = {hit - radius, hit + radius};
        }
        return stop;
    }

    /// Empty if a polygon is not left by an edge near the ray.
    Range cost_of(const Path& path, double hit) const {
        const double radius = strictness_.fine_print ? region_.blur() + t_rounding_ : slack_;
        Range cost{0, 0};
        Stop from{{0, 0}, {question_.centre.y, question_.centre.y}};
        for (std::size_t i = 0; i < path.size(); ++i) {
            Stop to = stop_in(path, i, hit, radius);
            if (to.height.empty()) to = stop_in(path, i, hit, 2 * slack_);
            if (to.height.empty()) return {};
            to.along.high = std::max(to.along.high, from.along.high);  // a subject need not go back
            const Range run = difference(from.along, to.along);
            const Range rise = difference(from.height, to.height);
            const Node& owner = node(path[i]);
            const double rate = area_costs_[owner.off_mesh ? 0 : ground_.source(owner.ref).area];
            cost.low += rate * std::hypot(run.low, rise.low);
            cost.high += rate * std::hypot(run.high, rise.high);
            from = to;
        }
        return cost;
    }

    /// Of a path that is taken to be whole.
    std::optional<Fault> fault_at_end(const Path& path) const {
        const Node& last = node(path.back());
        const double off = distance(course_.at(stop_), last);
        if (off > 1.5 * slack_)
            return Fault{fmt::format("the ray ends {:.7g} off polygon {:#x}, the path's last", off, last.ref),
                         off};
        if (auto found = is_clear_ ? std::nullopt : fault_in_wall(path.back())) return found;
        if (area_costs_.empty()) return {};
        const Range cost = cost_of(path, is_clear_ ? endless : stop_);
        const double given = *answer_.cost;
        // Detour squares its lengths in floats, where the smallest come to nothing.
        const double rounding = 1e-5 * given + (strictness_.fine_print ? 1e-37 : 1e-18);
        if (cost.empty() ||
            (given + rounding >= std::min<double>(cost.low, clear) && given - rounding <= cost.high))
            return {};
        return Fault{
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
    std::optional<Fault> fault_in_choice(const Path& path) const {
        for (std::size_t i = 1; strictness_.fine_print && is_clear_ && i < path.size(); ++i) {
            const std::vector<Door>& doors = pieces_[path[i - 1]].doors;
            const auto taken = std::ranges::find(doors, path[i], &Door::to);
            for (auto rival = doors.begin(); rival != taken; ++rival) {
                if (rival->passage.edge != taken->passage.edge || !region_.crosses(*rival, slack_) ||
                    !region_.crosses(*taken, slack_))
                    continue;
                // Past the seam, so that turning back across it is no way on.
                double here = course_.meeting(rival->passage.own, slack_)->last;
                if (const auto facing = course_.meeting(rival->passage.facing, slack_))
                    here = std::max(here, facing->last);
                if (region_.exit_from(node(rival->to), 0) > here + slack_ &&
                    region_.sure_reach(rival->to, here) == endless) {
                    return Fault{
                        fmt::format("the link to polygon {:#x} would do, and comes before that to {:#x}",
                                    node(rival->to).ref, node(path[i]).ref)};
                }
            }
        }
        return {};
    }

    std::optional<Fault> fault_in_path() {
        const std::vector<model::Ref>& refs = answer_.polygons;
        const std::size_t room = question_.max_results;
        if (answer_.buffer_too_small ? refs.size() != room : refs.size() > room)
            return Fault{fmt::format("the path has {} polygons, with room for {}", refs.size(), room)};
        if (room > 0 && (refs.empty() || refs[0] != question_.start))
            return Fault{"the path does not begin with the start"};
        Path path{0};
        for (std::size_t i = 1; i < refs.size(); ++i) {
            const std::vector<Door>& doors = pieces_[path.back()].doors;
            const auto door =
                std::ranges::find(doors, refs[i], [](const Door& d) { return d.passage.target; });
            if (door == doors.end()) {
                return Fault{fmt::format("no open opening on the ray leads from polygon {:#x} to {:#x}",
                                         refs[i - 1], refs[i])};
            }
            path.push_back(door->to);
        }
        if (auto found = fault_in_choice(path)) return found;
        if (room > 0 && !answer_.buffer_too_small) return fault_at_end(path);

        const bool is_prefix =
            right_path_.size() > refs.size() && std::equal(path.begin(), path.end(), right_path_.begin());
        int tries = 2000;
        if ((is_prefix && !fault_at_end(right_path_)) || (room == 0 && !fault_at_end(path)) ||
            can_go_on(path, tries))
            return {};
        abstained_ = tries < 0;
        if (abstained_) return {};
        if (is_prefix) return fault_at_end(right_path_);
        return Fault{"the path is cut short, but no longer one gives the answer"};
    }

    Ground& ground_;
    const model::Question& question_;
    std::span<const float> area_costs_;
    const model::WalkAnswer& answer_;
    Strictness strictness_;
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

}  // namespace

Ruling rule_from_polygon(Ground& ground, const Node& start, const model::Question& question,
                         std::span<const float> area_costs, const model::WalkAnswer& answer,
                         const Strictness& strictness) {
    Judge judge(ground, start, question, area_costs, answer, strictness);
    model::WalkAnswer expected = judge.expected();
    const std::optional<Fault> fault = judge.fault();
    return with_fault(
        {.abstained = judge.abstained(), .expected = std::move(expected), .involved = judge.involved()},
        fault);
}

}  // namespace vicinity::oracle
