#include <unordered_set>

#include <fmt/core.h>

#include "harness/targets/move/move.hpp"

namespace vicinity::oracle {
namespace {

using namespace model;

constexpr std::size_t shortest_list_that_is_read = 8;

struct Seam {
    std::vector<Spot> ring;
    const Node* from;
    const Node* to;
};

class MoveOracle : Inquiry {
public:
    MoveOracle(const Inquiry& asked, std::size_t longest)
        : Inquiry(asked), longest_(longest), end_(spot_of(question.end)) {
        const Spot from =
            start_on(ground, *start, question.centre, strictness).value_or(spot_of(question.centre));
        middle_ = {(from.x + end_.x) / 2, (from.z + end_.z) / 2};
        const double radius =
            std::hypot(distance(from, end_), double{question.end.y} - question.centre.y) / 2;
        // Padded by the rounding of doubles, so that an exact tangent touches.
        must_radius_ = radius * (1 + 1e-12) + 1e-7 * float_step_at(*start);
        must_ = flood(0);

        // A wider flood may bring in polygons of a wider tolerance.
        may_ = must_;
        while (ground_slack_ < slack_on(ground, may_, strictness)) {
            ground_slack_ = slack_on(ground, may_, strictness);
            slack_ = std::max({ground_slack_, slack_at(question.centre), slack_at(question.end)});
            may_ = flood(slack_);
        }
        for (const Node* node : may_) {
            for (const Opening& opening : ground.open_ones(*node, question)) {
                if (!leads(*node, opening.target, 0) && leads(*node, opening.target, slack_))
                    floods_agree_ = false;
                if (!opening.seam.empty())
                    seams_.push_back({opening.seam, node, ground.graph().find(opening.target)});
            }
        }
        find_best();
    }

    Nodes nodes() const { return may_; }
    bool abstained() const { return abstained_; }

    Answer expected() const {
        Answer right{.polygons = {best_->ref}, .position = question.end};
        if (best_gap_ > 0 || best_->off_mesh) {
            const std::uint8_t edge = nearest_edge(best_spot_, *best_);
            right.position = {static_cast<float>(best_spot_.x),
                              point_on(*best_, edge, share_at(best_spot_, *best_, edge)).y,
                              static_cast<float>(best_spot_.z)};
        }
        while (right.polygons.back() != question.start) {
            const auto is_parent = [&](const Node* node) { return leads(*node, right.polygons.back(), 0); };
            right.polygons.push_back((*std::ranges::find_if(must_, is_parent))->ref);
        }
        std::ranges::reverse(right.polygons);
        right.buffer_too_small =
            right.polygons.size() + (has_detours_arguments ? 1 : 0) > question.max_results;
        if (right.buffer_too_small) right.polygons.resize(question.max_results);
        return right;
    }

    Broken fault() {
        if (auto found = malformed()) return found;
        if (!answer.position) return Violation{Rule::status, "there is no position"};
        if (answer.out_of_nodes && may_.size() <= question.max_nodes)
            return Violation{Rule::status, "out_of_nodes is set, though the flood fits"};
        if (auto found = fault_in_chain()) return found;

        const double gap = distance(spot_of(*answer.position), end_);
        if (!answer.out_of_nodes && gap > best_gap_ + slack_) {
            return Violation{
                Rule::place,
                fmt::format("the result is {:.7g} from the end, but polygon {} comes within {:.7g}", gap,
                            best_->ref, best_gap_),
                gap - best_gap_};
        }
        if (!answer.out_of_nodes && keeps(Rule::exact_numbers) && best_gap_ == 0 && !best_->off_mesh &&
            !same_bits(*answer.position, question.end))
            return Violation{Rule::exact_numbers,
                             "the end is in the region, but the result is not the end bit for bit", gap};

        if (!answer.buffer_too_small || longest_ != unlimited)
            return fault_in_last(*ground.graph().find(answer.polygons.back()));
        for (const Node* node : may_) {
            const bool is_visited = std::ranges::find(answer.polygons, node->ref) != answer.polygons.end();
            const bool may_be_last =
                !is_visited || (has_detours_arguments && node->ref == answer.polygons.back());
            if (may_be_last && !fault_in_last(*node)) return {};
        }
        return Violation{Rule::status,
                         "buffer_too_small is set, but no polygon beyond the visited ones gives the result"};
    }

private:
    std::vector<Opening> openings_in_disc(const Node& node, double pad) const {
        std::vector<Opening> open = ground.open_ones(node, question);
        std::erase_if(open, [&](const Opening& opening) {
            return distance(middle_, node, opening) > must_radius_ + pad;
        });
        return open;
    }

    std::vector<const Node*> flood(double pad) const {
        std::vector<const Node*> nodes{start};
        std::unordered_map<Ref, std::size_t> chains{{start->ref, 1}};
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            const std::size_t chain = chains[nodes[i]->ref] + 1;
            for (const Opening& opening : openings_in_disc(*nodes[i], pad)) {
                if (chains.contains(opening.target) || chain > longest_) continue;
                chains[opening.target] = chain;
                nodes.push_back(ground.graph().find(opening.target));
            }
        }
        return nodes;
    }

    bool leads(const Node& node, Ref target, double pad) const {
        return std::ranges::count(openings_in_disc(node, pad), target, &Opening::target) > 0;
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
            for (const Opening& opening : ground.open_ones(*node, question))
                if (!opening.seam.empty() && distance(middle_, opening.seam) <= must_radius_)
                    weigh(node, opening.seam);
            if (best_gap_ == 0) return;
        }
    }

    Broken fault_in_chain() const {
        const std::vector<Ref>& visited = answer.polygons;
        if (visited.empty() || visited[0] != question.start)
            return Violation{Rule::polygons, "visited does not begin with the start"};
        const std::size_t room = question.max_results;
        if (has_detours_arguments && keeps(Rule::exact_flags) && visited.size() == room &&
            !answer.buffer_too_small)
            return Violation{Rule::exact_flags, "visited is full, but buffer_too_small is not set"};
        if (answer.buffer_too_small && longest_ == unlimited ? visited.size() != room : visited.size() > room)
            return Violation{Rule::status,
                             fmt::format("{} polygons are visited, with room for {}", visited.size(), room)};
        std::unordered_set<Ref> seen{visited[0]};
        for (std::size_t i = 1; i < visited.size(); ++i) {
            if (!seen.insert(visited[i]).second)
                return Violation{Rule::polygons, fmt::format("polygon {} is visited twice", visited[i])};
            if (!leads(*ground.graph().find(visited[i - 1]), visited[i], slack_)) {
                return Violation{Rule::polygons,
                                 fmt::format("no open opening in the disc leads from polygon {} to {}",
                                             visited[i - 1], visited[i])};
            }
        }
        return {};
    }

    bool has_height_of(const Point& position, const Node& node, double reach) const {
        for (const std::uint8_t edge : node.edges())
            if (distance(spot_of(position), node, {edge}) <= reach &&
                at_edge_height(position, node, edge, ground_slack_))
                return true;
        return false;
    }

    Broken fault_in_last(const Node& last) {
        const Point& position = *answer.position;
        const Spot spot = spot_of(position);
        const bool at_end = distance(spot, end_) <= slack_;
        double off_ground = distance(spot, last);
        double off_nearest = distance(spot, nearest(end_, last));
        bool in_seam = false;
        bool right_height =
            (at_end && !last.off_mesh && std::abs(double{position.y} - question.end.y) <= slack_) ||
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
            return Violation{
                Rule::place,
                fmt::format("the result is {:.7g} off polygon {}, the last visited", off_ground, last.ref),
                off_ground};
        }
        if (!answer.out_of_nodes && !at_end && off_nearest > slack_) {
            return Violation{
                Rule::place,
                fmt::format("the result is not the nearest point of polygon {} to the end", last.ref),
                off_nearest};
        }
        if (!right_height)
            return Violation{Rule::height, "the result has neither the end's height nor its edge's"};
        return answer.out_of_nodes || in_seam ? std::nullopt : fault_in_tie(last);
    }

    Broken fault_in_tie(const Node& last) {
        if (&last == may_[0]) return {};
        const double gap = gap_to(ring_of(last));
        for (const Node* rival : may_) {
            if (rival == &last) break;
            if (std::ranges::find(must_, rival) == must_.end()) continue;
            const double tolerance = std::max(ground.tolerance(*rival), ground.tolerance(last));
            if (!overlaps(rival->corners, last.corners, static_cast<float>(tolerance)) ||
                gap_to(ring_of(*rival)) > gap * (1 + 1e-12))
                continue;
            // From very far away, polygons that do not tie seem to.
            if (floods_agree_ && 1e-8 * gap <= tolerance) {
                return Violation{Rule::exact_order,
                                 fmt::format("polygon {} is as near as {}, lies over it and comes first",
                                             rival->ref, last.ref)};
            }
            abstained_ = true;
        }
        return {};
    }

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

Ruling rule_on_move(const Inquiry& asked) {
    if (asked.must_be_refused()) return asked.rule_on_refusal();
    MoveOracle oracle(asked, unlimited);
    Broken fault = oracle.fault();
    // With Detour's arguments, a move may stop where its list does.
    const std::size_t room = asked.question.max_results;
    if (fault && asked.has_detours_arguments && asked.answer.buffer_too_small &&
        room >= shortest_list_that_is_read && oracle.nodes().size() > room &&
        !MoveOracle(asked, room).fault())
        fault.reset();
    return {fault, oracle.abstained(), oracle.expected(), with_neighbours(oracle.nodes())};
}

}  // namespace vicinity::oracle
