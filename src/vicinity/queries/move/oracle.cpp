#include "vicinity/queries/move/oracle.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_map>
#include <unordered_set>

#include <fmt/format.h>

#include "vicinity/oracle/geometry.hpp"

namespace vicinity::oracle {
namespace {

using model::Node;
using model::Point;

constexpr std::size_t shortest_list_that_is_read = 8;

struct Seam {
    std::vector<Spot> ring;
    const Node* from;
    const Node* to;
};

class Judge {
public:
    Judge(Ground& ground, const Node& start, const model::Question& question, const Strictness& strictness,
          VisitedList list, std::size_t longest)
        : ground_(ground),
          question_(question),
          fine_print_(strictness.fine_print),
          list_(list),
          longest_(longest),
          end_(spot_of(question.end)) {
        const Spot from =
            start_on(ground, start, question.centre, strictness).value_or(spot_of(question.centre));
        middle_ = {(from.x + end_.x) / 2, (from.z + end_.z) / 2};
        const double radius =
            std::hypot(distance(from, end_), double{question.end.y} - question.centre.y) / 2;
        // Padded by the rounding of doubles, so that an exact tangent touches.
        must_radius_ = radius * (1 + 1e-12) + 1e-7 * float_step_at(start);
        must_ = flood(start, 0);

        // A wider flood may bring in polygons of a wider tolerance.
        may_ = must_;
        while (ground_slack_ < slack_on(ground, may_, strictness)) {
            ground_slack_ = slack_on(ground, may_, strictness);
            slack_ = std::max({ground_slack_, slack_at(question.centre), slack_at(question.end)});
            may_ = flood(start, slack_);
        }
        for (const Node* node : may_) {
            for (const Passage& passage : ground.open_passages(*node, question)) {
                if (!leads(*node, passage.target, 0) && leads(*node, passage.target, slack_))
                    floods_agree_ = false;
                if (!passage.seam.empty())
                    seams_.push_back({passage.seam, node, ground.graph().find(passage.target)});
            }
        }
        find_best();
    }

    Nodes nodes() const { return may_; }
    bool abstained() const { return abstained_; }

    model::WalkAnswer expected() const {
        model::WalkAnswer right{.polygons = {best_->ref}, .position = question_.end};
        if (best_gap_ > 0 || best_->off_mesh) {
            std::uint8_t edge = 0;
            for (std::size_t i = 1; i < best_->corners.size(); ++i) {
                const Stretch other{static_cast<std::uint8_t>(i)};
                if (distance(best_spot_, *best_, other) < distance(best_spot_, *best_, {edge}))
                    edge = other.edge;
            }
            right.position = {static_cast<float>(best_spot_.x),
                              point_on(*best_, edge, share_at(best_spot_, *best_, edge)).y,
                              static_cast<float>(best_spot_.z)};
        }
        while (right.polygons.back() != question_.start) {
            const auto is_parent = [&](const Node* node) { return leads(*node, right.polygons.back(), 0); };
            right.polygons.push_back((*std::ranges::find_if(must_, is_parent))->ref);
        }
        std::ranges::reverse(right.polygons);
        right.buffer_too_small =
            right.polygons.size() + (list_ == VisitedList::own ? 0 : 1) > question_.max_results;
        if (right.buffer_too_small) right.polygons.resize(question_.max_results);
        return right;
    }

    std::optional<Fault> fault_in(const model::WalkAnswer& answer) {
        if (auto fault = malformed(answer)) return fault;
        if (!answer.position) return Fault{"there is no position"};
        if (answer.out_of_nodes && may_.size() <= question_.max_nodes)
            return Fault{"out_of_nodes is set, though the flood fits"};
        if (auto fault = fault_in_chain(answer)) return fault;

        const double gap = distance(spot_of(*answer.position), end_);
        if (!answer.out_of_nodes && gap > best_gap_ + slack_) {
            return Fault{
                fmt::format("the result is {:.7g} from the end, but polygon {:#x} comes within {:.7g}", gap,
                            best_->ref, best_gap_),
                gap - best_gap_};
        }
        if (!answer.out_of_nodes && fine_print_ && best_gap_ == 0 && !best_->off_mesh &&
            !same_bits(*answer.position, question_.end))
            return Fault{"the end is in the region, but the result is not the end bit for bit", gap};

        if (!answer.buffer_too_small || longest_ != model::unlimited)
            return fault_in_last(*ground_.graph().find(answer.polygons.back()), answer);
        for (const Node* node : may_) {
            const bool is_visited = std::ranges::find(answer.polygons, node->ref) != answer.polygons.end();
            const bool may_be_last =
                !is_visited || (list_ == VisitedList::detours && node->ref == answer.polygons.back());
            if (may_be_last && !fault_in_last(*node, answer)) return {};
        }
        return Fault{"buffer_too_small is set, but no polygon beyond the visited ones gives the result"};
    }

private:
    std::vector<Passage> passages_in_disc(const Node& node, double pad) const {
        std::vector<Passage> open = ground_.open_passages(node, question_);
        std::erase_if(open, [&](const Passage& passage) {
            return distance(middle_, node, passage) > must_radius_ + pad;
        });
        return open;
    }

    std::vector<const Node*> flood(const Node& start, double pad) const {
        std::vector<const Node*> nodes{&start};
        std::unordered_map<model::Ref, std::size_t> chains{{start.ref, 1}};
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            const std::size_t chain = chains[nodes[i]->ref] + 1;
            for (const Passage& passage : passages_in_disc(*nodes[i], pad)) {
                if (chains.contains(passage.target) || chain > longest_) continue;
                chains[passage.target] = chain;
                nodes.push_back(ground_.graph().find(passage.target));
            }
        }
        return nodes;
    }

    bool leads(const Node& node, model::Ref target, double pad) const {
        return std::ranges::count(passages_in_disc(node, pad), target, &Passage::target) > 0;
    }

    /// From the end, and 0 only if the ring holds it exactly.
    double gap_to(std::span<const Spot> ring) const {
        const double gap = distance(end_, ring);
        return gap > 0 || covers(ring, end_) ? gap : std::numeric_limits<double>::min();
    }

    void find_best() {
        const auto weigh = [&](const Node* node, std::span<const Spot> ring) {
            const double gap = gap_to(ring);
            if (best_ != nullptr && gap >= best_gap_ * (1 - 1e-12)) return;
            best_ = node;
            best_gap_ = gap;
            best_spot_ = nearest(end_, ring);
        };
        for (const Node* node : must_) {
            weigh(node, ring_of(*node));
            for (const Passage& passage : ground_.open_passages(*node, question_)) {
                if (!passage.seam.empty() && distance(middle_, passage.seam) <= must_radius_)
                    weigh(node, passage.seam);
            }
            if (best_gap_ == 0) return;
        }
    }

    std::optional<Fault> fault_in_chain(const model::WalkAnswer& answer) const {
        const std::vector<model::Ref>& visited = answer.polygons;
        if (visited.empty() || visited[0] != question_.start)
            return Fault{"visited does not begin with the start"};
        const std::size_t room = question_.max_results;
        if (list_ == VisitedList::detours && fine_print_ && visited.size() == room &&
            !answer.buffer_too_small)
            return Fault{"visited is full, but buffer_too_small is not set"};
        if (answer.buffer_too_small && longest_ == model::unlimited ? visited.size() != room
                                                                    : visited.size() > room)
            return Fault{fmt::format("{} polygons are visited, with room for {}", visited.size(), room)};
        std::unordered_set<model::Ref> seen{visited[0]};
        for (std::size_t i = 1; i < visited.size(); ++i) {
            if (!seen.insert(visited[i]).second)
                return Fault{fmt::format("polygon {:#x} is visited twice", visited[i])};
            if (!leads(*ground_.graph().find(visited[i - 1]), visited[i], slack_)) {
                return Fault{fmt::format("no open opening in the disc leads from polygon {:#x} to {:#x}",
                                         visited[i - 1], visited[i])};
            }
        }
        return {};
    }

    bool has_height_of(const Point& position, const Node& node, double reach) const {
        for (std::size_t i = 0; i < node.corners.size(); ++i) {
            const auto edge = static_cast<std::uint8_t>(i);
            if (distance(spot_of(position), node, {edge}) <= reach &&
                at_edge_height(position, node, edge, ground_slack_))
                return true;
        }
        return false;
    }

    std::optional<Fault> fault_in_last(const Node& last, const model::WalkAnswer& answer) {
        const Point& position = *answer.position;
        const Spot spot = spot_of(position);
        const bool at_end = distance(spot, end_) <= slack_;
        double off_ground = distance(spot, last);
        double off_nearest = distance(spot, nearest(end_, last));
        bool in_seam = false;
        bool right_height =
            (at_end && !last.off_mesh && std::abs(double{position.y} - question_.end.y) <= slack_) ||
            has_height_of(position, last, ground_slack_);
        for (const Seam& seam : seams_) {
            if (seam.from != &last && seam.to != &last) continue;
            const double off_seam = distance(spot, seam.ring);
            off_ground = std::min(off_ground, off_seam);
            off_nearest = std::min(off_nearest, distance(spot, nearest(end_, seam.ring)));
            in_seam = in_seam || off_seam <= float_step_at(last);
            const double reach = ground_slack_ + distance(seam.ring[1], seam.ring[2]);
            right_height =
                right_height || (off_seam <= ground_slack_ && (has_height_of(position, *seam.from, reach) ||
                                                               has_height_of(position, *seam.to, reach)));
        }
        if (off_ground > ground_slack_) {
            return Fault{
                fmt::format("the result is {:.7g} off polygon {:#x}, the last visited", off_ground, last.ref),
                off_ground};
        }
        if (!answer.out_of_nodes && !at_end && off_nearest > slack_) {
            return Fault{
                fmt::format("the result is not the nearest point of polygon {:#x} to the end", last.ref),
                off_nearest};
        }
        if (!right_height) return Fault{"the result has neither the end's height nor its edge's"};
        return answer.out_of_nodes || in_seam ? std::nullopt : fault_in_tie(last);
    }

    std::optional<Fault> fault_in_tie(const Node& last) {
        if (&last == may_[0]) return {};
        const double gap = gap_to(ring_of(last));
        for (const Node* rival : may_) {
            if (rival == &last) break;
            if (std::ranges::find(must_, rival) == must_.end()) continue;
            const double tolerance = std::max(ground_.tolerance(*rival), ground_.tolerance(last));
            if (!overlaps(rival->corners, last.corners, static_cast<float>(tolerance)) ||
                gap_to(ring_of(*rival)) > gap * (1 + 1e-12))
                continue;
            // From very far away, polygons that do not tie seem to.
            if (floods_agree_ && 1e-8 * gap <= tolerance) {
                return Fault{fmt::format("polygon {:#x} is as near as {:#x}, lies over it and comes first",
                                         rival->ref, last.ref)};
            }
            abstained_ = true;
        }
        return {};
    }

    Ground& ground_;
    const model::Question& question_;
    bool fine_print_;
    VisitedList list_;
    std::size_t longest_;  ///< of the chains that are searched
    Spot end_;
    Spot middle_;
    double must_radius_ = 0;
    double ground_slack_ = 0;  ///< for lying on the ground, which a far end does not excuse
    double slack_ = 0;
    std::vector<const Node*> must_;  ///< the flood that every answer has to consider
    std::vector<const Node*> may_;   ///< and the widest that it may
    bool floods_agree_ = true;
    std::vector<Seam> seams_;
    const Node* best_ = nullptr;
    double best_gap_ = 0;
    Spot best_spot_;
    bool abstained_ = false;
};

}  // namespace

Ruling rule_on_move(Ground& ground, const model::Question& question, const model::WalkAnswer& answer,
                    const Strictness& strictness, VisitedList list) {
    const Node* start = ground.graph().find(question.start);
    if (start == nullptr || !is_finite(question.centre) || !is_finite(question.end))
        return rule_on_refusal(start, answer);
    Judge judge(ground, *start, question, strictness, list, model::unlimited);
    std::optional<Fault> fault = judge.fault_in(answer);
    if (fault && list == VisitedList::detours && answer.buffer_too_small &&
        question.max_results >= shortest_list_that_is_read && judge.nodes().size() > question.max_results &&
        !Judge(ground, *start, question, strictness, list, question.max_results).fault_in(answer))
        fault.reset();
    return with_fault({.abstained = judge.abstained(),
                       .expected = judge.expected(),
                       .involved = with_neighbours(judge.nodes())},
                      fault);
}

}  // namespace vicinity::oracle
