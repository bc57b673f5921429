#include <fmt/core.h>

#include "harness/oracle/linker.hpp"
#include "harness/targets/straight/gates.hpp"

namespace vicinity::oracle {
namespace {

using namespace model;

/// A subject may measure `same_place` in floats.
constexpr double surely_same = 0.99 * same_place;
constexpr double perhaps_same = 1.01 * same_place;

double distance_to(Spot spot, const Ends& ends) {
    const Course course(ends[0], ends[1]);
    return distance(spot, course.at(std::clamp(course.along(spot), 0.0, course.length())));
}

class StraightOracle : Inquiry {
public:
    StraightOracle(const Inquiry& asked, const Question& along)
        : Inquiry(asked),
          points_(answer.points),
          has_crossings_(crossings_of(question) != Crossings::none),
          corridor_(corridor_of(ground, along)),
          gates_(corridor_.gates) {
        for (const Node* node : corridor_.nodes) rounding_ = std::max(rounding_, 2 * float_step_at(*node));
        // A line may use the thickness on one side, and the oracle's own on the other, both diagonally.
        const double apart = std::ranges::max(gates_, {}, &Gate::apart).apart;
        slack_ = slack_on(ground, corridor_.nodes, strictness) + perhaps_same + 3 * apart;
    }

    bool abstained() const { return abstained_; }

    Answer expected() const {
        Answer right{.points = waypoints_of(gates_, rounding_)};
        right.buffer_too_small = right.points.size() > question.max_results;
        right.partial = corridor_.partial && !right.buffer_too_small;
        if (right.buffer_too_small) right.points.resize(question.max_results);
        return right;
    }

    Broken fault() {
        if (auto found = malformed()) return found;
        const std::size_t room = question.max_results;
        if (points_.empty() || (answer.buffer_too_small ? points_.size() != room : points_.size() > room))
            return Violation{Rule::status,
                             fmt::format("there are {} points, with room for {}", points_.size(), room)};
        if (answer.out_of_nodes)
            return Violation{Rule::status, "out_of_nodes is set, though a path needs none"};
        if (answer.partial && !corridor_.partial)
            return Violation{Rule::status, "partial is set, but the corridor is whole"};
        whole_ = corridor_.partial ? answer.partial : points_.back().flags == Waypoint::end;
        if (!whole_ && !answer.buffer_too_small) {
            return Violation{Rule::status, corridor_.partial
                                               ? "the corridor is broken, but partial is not set"
                                               : "the last point is no end, but buffer_too_small is not set"};
        }
        Broken found = fault_in_points();
        if (!found || keeps(Rule::exact_flags) || !answer.partial || !answer.buffer_too_small) return found;
        whole_ = false;  // partial may then be set though the last point did not fit
        return fault_in_points();
    }

private:
    /// A gate whose flags and polygon a point may have, and the index of the point before's that leads to it.
    struct Match {
        std::size_t gate;
        std::size_t before;
    };

    Spot spot(std::size_t index) const { return spot_of(points_[index].position); }
    bool is_near(Spot place, const Gate& gate) const { return distance_to(place, gate.ends) <= slack_; }

    Broken fault_in_points() {
        if (auto found = fault_in_terminal(true)) return found;
        if (auto found = whole_ ? fault_in_terminal(false) : std::nullopt) return found;
        if (auto found = match_gates()) return found;
        if (auto found = fault_in_length()) return found;
        return keeps(Rule::no_needless_point) ? fault_in_needless_points() : std::nullopt;
    }

    /// From afar, rounded distances cannot tell the nearest point from those beside it.
    double doubt_at(const Point& asked, const Gate& gate) const {
        return (keeps(Rule::exact_numbers) ? 1e-7 : 1e-3) * distance(spot_of(asked), gate.ends[0]);
    }

    Broken fault_in_terminal(bool is_start) const {
        const char* name = is_start ? "start" : "end";
        const Point& asked = is_start ? question.centre : question.end;
        const Point& point = (is_start ? points_.front() : points_.back()).position;
        const Node& node = *(is_start ? corridor_.nodes.front() : corridor_.nodes.back());
        const Gate& gate = is_start ? gates_.front() : gates_.back();
        const Spot place = spot_of(point);
        const double off = distance(place, gate.ends[0]);
        if (off > slack_ && (off > slack_ + doubt_at(asked, gate) || distance(place, node) > slack_))
            return Violation{Rule::place,
                             fmt::format("the {} is not polygon {}'s nearest point", name, node.ref), off};

        if (keeps(Rule::exact_numbers) && covers(ring_of(node), spot_of(asked))) {
            const bool merged = !is_start && distance_in_space(point, asked) <= perhaps_same &&
                                (points_.size() == 1 || is_near(place, gates_[gates_.size() - 2]));
            if (merged || same_bits(point, asked)) return {};
            return Violation{Rule::exact_numbers,
                             fmt::format("the {} is in its polygon, but is not kept bit for bit", name),
                             distance_in_space(point, asked)};
        }
        if (!keeps(Rule::exact_numbers) && distance_in_space(point, asked) <= 2 * slack_) return {};
        for (const std::uint8_t edge : node.edges())
            if (distance(place, node, {edge}) <= slack_ && at_edge_height(point, node, edge, slack_))
                return {};
        return Violation{Rule::height, fmt::format("the {} has the wrong height", name),
                         std::abs(double{point.y} - gate.points[0].y)};
    }

    bool is_at(const Point& point, const Point& place) const {
        if (keeps(Rule::exact_numbers)) return distance_in_space(point, place) <= perhaps_same;
        return distance(spot_of(point), spot_of(place)) <= slack_ &&
               std::abs(double{point.y} - place.y) <= slack_ + 4 * float_step(place.y);
    }

    bool has_marks_of(std::size_t index, std::size_t rank) const {
        const Waypoint& point = points_[index];
        const Gate& gate = gates_[rank];
        const bool is_end = rank + 1 == gates_.size();
        const bool may_lose_flag = !keeps(Rule::exact_flags) && !is_end && (rank == 0 || has_crossings_);
        if (point.polygon != gate.polygon ||
            (point.flags != gate.flags && !(may_lose_flag && point.flags == 0)))
            return false;
        if (is_end != (whole_ && index + 1 == points_.size())) return false;
        if (is_end || (rank == 0 && index == 0)) return true;
        if (gate.is_point() && rank > 0) return is_at(point.position, gate.points[0]);
        // Only a corner takes the start's place, and no crossing does.
        if (keeps(Rule::exact_flags) && index == 0 && !gate.on_border) {
            return any_gate_at(index, rank, [&](std::size_t other) {
                const auto& [left, right] = gates_[other].points;
                return other > 0 && (is_at(point.position, left) || is_at(point.position, right));
            });
        }
        return is_near(spot(index), gate);
    }

    bool gives(const Gate& gate, const Point& point) const {
        if (gate.is_point()) return is_at(point, gate.points[0]);
        if (keeps(Rule::exact_numbers) && !gate.wants_crossing) {
            if (!gate.on_border) return point == gate.points[0] || point == gate.points[1];
            if (std::min(distance(spot_of(point), gate.ends[0]), distance(spot_of(point), gate.ends[1])) >
                slack_)
                return false;
        }
        return at_edge_height(point, *gate.node, gate.edge, slack_);
    }

    /// Over the gates in a row with `rank` that meet at the point.
    template <class Test>
    bool any_gate_at(std::size_t index, std::size_t rank, Test test) const {
        while (rank > 0 && is_near(spot(index), gates_[rank - 1])) --rank;
        for (; rank < gates_.size() && is_near(spot(index), gates_[rank]); ++rank)
            if (test(rank)) return true;
        return false;
    }

    std::span<const Gate> between(std::size_t first, std::size_t last) const {
        return gates_.subspan(first + 1, last > first ? last - first - 1 : 0);
    }

    /// Whether a line from the one point to the other needs no point for the gate.
    bool may_pass(const Gate& gate, const Point& from, const Point& to) const {
        if (gate.is_point())
            return is_at(to, gate.points[0]) || (gate.flags == 0 && is_at(from, gate.points[0]));
        if (!gate.wants_crossing || is_near(spot_of(from), gate) || is_near(spot_of(to), gate)) return true;
        const Ends line{spot_of(from), spot_of(to)};
        return !keeps(Rule::exact_numbers) &&
               std::max(distance_to(gate.ends[0], line), distance_to(gate.ends[1], line)) <= slack_;
    }

    /// Fills `ranks_`. A corridor may hold a polygon twice, so a point may match several gates.
    Broken match_gates() {
        std::vector<Match> matches{{0, 0}};
        std::size_t first = 0;
        for (std::size_t i = 0; i < points_.size(); ++i) {
            const Point& from = points_[i == 0 ? 0 : i - 1].position;
            const Point& to = points_[i].position;
            const Course course(spot_of(from), spot_of(to));
            const bool is_terminal = i == 0 || (whole_ && i + 1 == points_.size());
            const std::size_t count = matches.size();
            const char* complaint = "has the flags and polygon of no opening that it lies on";
            for (std::size_t rank = matches[first].gate; rank < gates_.size(); ++rank) {
                if (!has_marks_of(i, rank)) continue;
                complaint = "is no end of an opening, nor a crossing, at its height";
                if (!is_terminal &&
                    !any_gate_at(i, rank, [&](std::size_t r) { return gives(gates_[r], to); }))
                    continue;
                for (std::size_t before = count; before-- > first;) {
                    if (matches[before].gate > rank) continue;
                    const std::span<const Gate> passed = between(matches[before].gate, rank);
                    complaint = "is reached by a line that does not meet the openings in order";
                    if (!meets_in_order(course, passed, slack_)) continue;
                    complaint = "comes after a crossing or an end of a connection that is left out";
                    if (!std::ranges::all_of(passed, [&](const Gate& g) { return may_pass(g, from, to); }))
                        continue;
                    matches.push_back({rank, before});
                    break;
                }
            }
            if (matches.size() == count)
                return Violation{Rule::place, fmt::format("point {} {}", i, complaint), error_at(i)};
            first = count;
        }
        least_last_rank_ = matches[first].gate;
        ranks_.resize(points_.size());
        for (std::size_t i = points_.size(), match = matches.size() - 1; i-- > 0;
             match = matches[match].before)
            ranks_[i] = matches[match].gate;
        return {};
    }

    static double distance_to_line(Spot place, std::span<const Gate> gates, std::span<const Turn> line) {
        double least = std::numeric_limits<double>::infinity();
        for (std::size_t i = 1; i < line.size(); ++i) {
            const Ends leg{gates[line[i - 1].gate].ends[line[i - 1].end],
                           gates[line[i].gate].ends[line[i].end]};
            least = std::min(least, distance_to(place, leg));
        }
        return least;
    }

    /// Roughly, how far the line up to a point strays from the right one.
    double error_at(std::size_t index) const {
        const std::vector<Turn> line = shortest_line(gates_, rounding_);
        const Spot from = spot(index == 0 ? 0 : index - 1);
        const Spot middle{(from.x + spot(index).x) / 2, (from.z + spot(index).z) / 2};
        return std::max(distance_to_line(middle, gates_, line), distance_to_line(spot(index), gates_, line));
    }

    /// Whether the corridor goes back over the gate: by the next or the last, or into a polygon on this side.
    bool doubles_back(std::size_t rank) const {
        const Gate& gate = gates_[rank];
        if (gate.is_point()) return false;
        const Course course(gate.ends[0], gate.ends[1]);
        for (const Gate* other : {&gates_[rank - 1], &gates_[rank + 1]}) {
            const auto shared = course.meeting(other->ends, 2 * rounding_ + gate.apart + other->apart);
            if (shared && shared->from == 0 && shared->to == 1 &&
                std::min(shared->last, course.length()) > std::max(shared->first, 0.0))
                return true;
        }
        const auto side = [&](const Node& node) {
            double sum = 0;
            for (const Point& corner : node.corners) sum += course.aside(spot_of(corner));
            return std::abs(sum) > rounding_ ? sum : 0;  // a sliver may lie on either side
        };
        return course.length() > 0 && side(*gate.node) * side(*corridor_.nodes[rank]) >= 0;
    }

    bool doubles_back_at(std::size_t index) const {
        return any_gate_at(index, ranks_[index], [&](std::size_t rank) { return doubles_back(rank); });
    }

    /// Compares the answer between two of its points with the shortest line between them. If it `goes_on`, as
    /// a short buffer's does, it is first completed in the shortest way.
    Broken excess_between(std::size_t first, std::size_t last, bool goes_on) const {
        const auto gates_from = [&](std::size_t index) {
            const auto inner = between(ranks_[index], goes_on ? gates_.size() - 1 : ranks_[last]);
            std::vector<Gate> gates{gate_at(points_[index].position)};
            gates.insert(gates.end(), inner.begin(), inner.end());
            gates.push_back(goes_on ? gates_.back() : gate_at(points_[last].position));
            return gates;
        };
        const std::vector<Gate> gates = gates_from(first);
        const std::vector<Turn> line = shortest_line(gates, rounding_);
        double excess = -line.back().travelled;
        if (goes_on) excess += shortest_line(gates_from(last), slack_).back().travelled;
        for (std::size_t i = first + 1; i <= last; ++i) excess += distance(spot(i - 1), spot(i));
        if (excess <= 0) return {};
        const auto stray_from = [&](std::span<const Turn> right) {
            double most = 0;
            for (std::size_t i = first + 1; i <= last; ++i)
                most = std::max(most, distance_to_line(spot(i), gates, right));
            return most;
        };
        const double stray = stray_from(line);
        // Length alone would miss a wide bend on a long line, and distance alone a run back along it.
        const double leeway = slack_ + (goes_on ? doubt_at(question.end, gates_.back()) : 0);
        const auto bends = static_cast<double>(last - first + line.size());
        if (stray <= 1.5 * leeway && excess <= 2 * leeway * bends) return {};
        // To save a hair at a grown gate, the oracle's line may swing wide of the one through the true gates.
        if (excess <= leeway && stray_from(shortest_line(gates, 1e-6 * rounding_)) <= 1.5 * leeway) return {};
        return Violation{Rule::place,
                         fmt::format("from point {} on, the line is {:.7g} too long and strays by {:.7g}",
                                     first, excess, stray),
                         std::max(excess, stray)};
    }

    Broken fault_in_length() {
        const std::size_t last = points_.size() - 1;
        // In a concave polygon, the shortest line through the openings may pass through a wall.
        const auto is_concave = [this](const Node* node) { return concavity(node->corners) > slack_; };
        const bool has_concave = std::ranges::any_of(corridor_.nodes, is_concave);
        abstained_ |= has_concave;
        if (has_concave || last == 0 || !excess_between(0, last, !whole_)) return {};
        // Where the corridor doubles back the subject chooses the turn, so the parts between are judged.
        for (std::size_t first = 0, i = 1; i <= last; ++i) {
            const bool is_chosen = doubles_back_at(i);
            if (i < last && !is_chosen) continue;
            const bool goes_on = !whole_ && !is_chosen;
            if (auto found = excess_between(first, i, goes_on)) {
                // A turn that the answer does not show may have drawn it aside.
                std::size_t rank = ranks_[first] + 1;
                const std::size_t stop = goes_on ? gates_.size() : ranks_[i];
                while (rank < stop && (!doubles_back(rank) || is_near(spot(first), gates_[rank]) ||
                                       (is_chosen && is_near(spot(i), gates_[rank]))))
                    ++rank;
                if (rank >= stop) return found;
                abstained_ = true;
            }
            first = i;
        }
        return {};
    }

    /// Whether rounding or merging may have moved the point, and so put it in line.
    bool may_be_shifted(std::size_t index) const {
        return any_gate_at(index, ranks_[index], [&](std::size_t rank) {
            return std::ranges::any_of(gates_[rank].ends, [&](Spot end) {
                const double off = distance(spot(index), end);
                return off > 1e-6 * rounding_ && off <= perhaps_same + rounding_;
            });
        });
    }

    Broken fault_in_needless_points() const {
        for (std::size_t i = 1; i < points_.size(); ++i) {
            if (distance_in_space(points_[i - 1].position, points_[i].position) < surely_same)
                return Violation{Rule::no_needless_point, fmt::format("point {} repeats the one before", i)};
            // Crossings are rounded, so one may fall in line with a real turn.
            if (has_crossings_ || i + 1 == points_.size() ||
                !touch({spot(i - 1), spot(i + 1)}, {spot(i), spot(i)}))
                continue;
            const auto is_landing = [&](std::size_t rank) {
                return gates_[rank].is_point() && rank > 0 && rank + 1 < gates_.size();
            };
            if (!any_gate_at(i, ranks_[i], is_landing) && !doubles_back_at(i) && !may_be_shifted(i - 1) &&
                !may_be_shifted(i) && !may_be_shifted(i + 1))
                return Violation{Rule::no_needless_point,
                                 fmt::format("the line does not turn at point {}", i)};
        }
        if (whole_ || points_.back().flags == Waypoint::connection) return {};
        const Gate& next = gates_[least_last_rank_ + 1];
        // An upright polygon has many heights at its nearest point.
        if (&next == &gates_.back() && !has_area(corridor_.nodes.back()->corners)) return {};
        if (next.is_point() && distance_in_space(points_.back().position, next.points[0]) < surely_same)
            return Violation{
                Rule::exact_flags,
                "the buffer's last point lacks the flags and polygon of the next, at the same place"};
        return {};
    }

    std::span<const Waypoint> points_;

    bool has_crossings_;
    Corridor corridor_;
    std::span<const Gate> gates_;
    double rounding_ = 0;
    double slack_ = 0;
    bool whole_ = false;              ///< whether the answer holds the last point
    std::vector<std::size_t> ranks_;  ///< each point's gate: the latest that fits
    std::size_t least_last_rank_ = 0;
    bool abstained_ = false;
};

/// A start on an opening to a later polygon may leave out those between. That it must is a law of followers.
bool is_right_without_loop(const Inquiry& asked, bool& abstained) {
    const Corridor whole = corridor_of(asked.ground, asked.question);
    const Spot start = whole.gates[0].ends[0];
    const auto is_on_opening = [&](const Node& node, const Node& beyond) {
        return std::ranges::any_of(asked.ground.openings_of(node), [&](const Opening& opening) {
            const double step = length(node, {opening.edge}) / 255;
            const double reach = 1.01 * slack + 6 * float_step_at(*whole.nodes[0]);
            return opening.target == beyond.ref && distance(start, node, {opening.edge}) <= reach &&
                   distance(start, node, opening) <= reach + 2 * step;
        });
    };
    for (std::size_t here = 0; here + 2 < whole.nodes.size(); ++here) {
        for (std::size_t later = here + 2; later < whole.nodes.size() && !whole.nodes[later - 1]->off_mesh;
             ++later) {
            if (!is_on_opening(*whole.nodes[here], *whole.nodes[later])) continue;
            Question shorter = asked.question;
            const auto first = shorter.corridor.begin();
            shorter.corridor.erase(first + static_cast<std::ptrdiff_t>(here) + 1,
                                   first + static_cast<std::ptrdiff_t>(later));
            StraightOracle oracle(asked, shorter);
            if (oracle.fault()) continue;
            abstained = oracle.abstained();
            return true;
        }
        if (!is_on_opening(*whole.nodes[here], *whole.nodes[here + 1])) break;
    }
    return false;
}

/// Whether a polygon does not lie against the opening that leads to it, or no link is the first between two.
bool is_past_contract(const Graph& graph, const std::vector<Ref>& corridor) {
    const auto has_no_first_link = [&graph](Ref from, Ref to) {
        const Node* const node = graph.find(from);
        const Link* const first = node == nullptr ? nullptr : node->first_link(to);
        // 8 bits cannot tell apart two stretches that lie within one step.
        return first != nullptr && std::ranges::count(node->links, *first) > 1;
    };
    const auto is_on_the_way = [&](const Node&, const Link& link) {
        return std::ranges::count(corridor, link.target) != 0;
    };
    return has_detached_neighbour(graph, corridor, Detached::elsewhere, is_on_the_way) ||
           std::ranges::adjacent_find(corridor, has_no_first_link) != corridor.end();
}

}  // namespace

Ruling rule_on_straight_path(const Inquiry& asked) {
    const Graph& graph = asked.ground.graph();
    const std::vector<Ref>& refs = asked.question.corridor;
    if (asked.must_be_refused() || refs.empty() || graph.find(refs.front()) == nullptr ||
        graph.find(refs.back()) == nullptr)
        return asked.rule_on_refusal();
    StraightOracle oracle(asked, asked.question);
    Ruling ruling{oracle.fault(), oracle.abstained(), oracle.expected(), {}, is_past_contract(graph, refs)};
    if (ruling.violation && is_right_without_loop(asked, ruling.abstained)) ruling.violation.reset();
    for (const Ref ref : refs)
        if (graph.find(ref) != nullptr && std::ranges::count(ruling.involved, ref) == 0)
            ruling.involved.push_back(ref);
    return ruling;
}

}  // namespace vicinity::oracle
