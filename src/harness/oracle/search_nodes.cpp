#include "harness/oracle/search_nodes.hpp"

#include "harness/oracle/linker.hpp"

#include <fmt/core.h>

#include "harness/oracle/box_index.hpp"
#include "harness/oracle/linker.hpp"

namespace vicinity::oracle {

using namespace model;

namespace {

bool is_middle_of(const LinkPortal& portal, const Point& point) {
    return std::ranges::all_of(std::array{&Point::x, &Point::y, &Point::z}, [&](const auto axis) {
        const double a = portal.a.*axis;
        const double b = portal.b.*axis;
        return std::abs(a + (b - a) * (portal.from + portal.to) / 510 - point.*axis) <=
               0x1p-20 * std::max(std::abs(a), std::abs(b));
    });
}

}  // namespace

double span_of(const Point& a, const Point& b) {
    const std::array gap{double{a.x} - b.x, double{a.y} - b.y, double{a.z} - b.z};
    return std::sqrt(gap[0] * gap[0] + gap[1] * gap[1] + gap[2] * gap[2]);
}

double unit_cost(const Inquiry& inquiry, const Node& node) {
    const std::span<const float> by_area = costs_of(inquiry.question);
    if (by_area.empty()) return 1;
    if (!node.off_mesh) return by_area[inquiry.ground.source(node.ref).area];
    const PlacedTile& placed = inquiry.context.linker->placed(node.ref);
    return by_area[placed.tile.connections[node.ref - placed.ref - placed.tile.polygons.size()].area];
}

SearchNodes::SearchNodes(const Inquiry& inquiry, const Answer& answer, Ref goal)
    : graph(inquiry.context.claimed != nullptr ? *inquiry.context.claimed : inquiry.ground.graph()),
      inquiry_(inquiry),
      all_(answer.nodes),
      goal_(goal),
      is_at_middle_(all_.size()) {
    by_polygon_.reserve(all_.size());
    for (const SearchNode& node : all_)
        if ((node.is_open || node.is_closed) && graph.find(node.polygon) != nullptr)
            by_polygon_[node.polygon].push_back(&node);
    for (const auto& [ref, nodes] : by_polygon_) {
        const Node& from = *graph.find(ref);
        for (const Link& link : from.links)
            for (const SearchNode* node : of(link.target))
                if (is_middle_of(portal_of(from, link), node->position))
                    is_at_middle_[node - all_.data()] = true;
    }
    are_at_middles_ = true;
    for (std::size_t i = 1; i < all_.size(); ++i)
        are_at_middles_ &= is_at_middle_[i] || !(all_[i].is_open || all_[i].is_closed);
}

std::span<const SearchNode* const> SearchNodes::of(Ref polygon) const {
    const auto found = by_polygon_.find(polygon);
    return found == by_polygon_.end() ? std::span<const SearchNode* const>() : found->second;
}

bool SearchNodes::explain(std::span<const Ref> polygons) const {
    return !all_.empty() && all_[0].polygon == inquiry_.question.start &&
           std::ranges::none_of(polygons, [this](Ref ref) { return of(ref).empty(); });
}

Broken SearchNodes::misplaced() const {
    const Question& question = inquiry_.question;
    const double rounding = 16 * float_step(span_of({}, question.centre) + question.radius);
    for (std::size_t i = 0; i < all_.size(); ++i) {
        const SearchNode& node = all_[i];
        const Node* const polygon = graph.find(node.polygon);
        if (is_at_middle_[i] || polygon == nullptr || of(node.polygon).empty()) continue;
        if (i == 0 && span_of(node.position, question.centre) <= rounding) continue;
        // It may have the height of the ground that it was entered from.
        Space near = Space::of(Box(polygon->corners)).grown(2 * slack + inquiry_.ground.tolerance(*polygon));
        near.low[1] = -(near.high[1] = std::numeric_limits<float>::max());
        if (i > 0 && near.meets(Space::of(Box({&node.position, 1})))) continue;
        return Violation{
            Rule::place,
            fmt::format("the node of {} lies at {}, which is {}", node.polygon, describe(node.position),
                        i == 0 ? "not where the search starts" : "no place of that polygon")};
    }
    return {};
}

double SearchNodes::cost_by(const SearchNode& from, const SearchNode& to) const {
    return from.cost + span_of(from.position, to.position) * unit_cost(inquiry_, *graph.find(from.polygon)) +
           (to.polygon == goal_
                ? span_of(to.position, inquiry_.question.end) * unit_cost(inquiry_, *graph.find(goal_))
                : 0);
}

std::vector<const SearchNode*> SearchNodes::ends_of(std::span<const Ref> chain) const {
    std::vector<const SearchNode*> ends(of(chain[0]).begin(), of(chain[0]).end());
    for (const Ref ref : chain.subspan(1)) {
        std::vector<const SearchNode*> next;
        std::ranges::copy_if(of(ref), std::back_inserter(next), [&](const SearchNode* to) {
            return std::ranges::any_of(ends, [&](const SearchNode* from) {
                return to->cost >= cost_by(*from, *to) - rounding(*to);
            });
        });
        ends = std::move(next);
    }
    return ends;
}

Broken SearchNodes::cheaper_way(const LinkTest& must_follow) const {
    for (const SearchNode& from : all_) {
        if (!from.is_closed || from.polygon == goal_ || of(from.polygon).empty()) continue;
        const Node& polygon = *graph.find(from.polygon);
        for (const Link& link : polygon.links) {
            const auto is_as_cheap = [&](const SearchNode* to) {
                return to->cost <= cost_by(from, *to) + rounding(*to);
            };
            if (std::ranges::any_of(of(link.target), is_as_cheap) ||
                !inquiry_.question.passes(graph.find(link.target)->flags) || !must_follow(polygon, link))
                continue;
            return Violation{
                Rule::cost,
                fmt::format("the search has finished with {}, whose link to {} {}", from.polygon, link.target,
                            of(link.target).empty() ? "was never followed" : "would make that cheaper")};
        }
    }
    return {};
}

bool meets_half_linked_connection(const Graph& graph, std::span<const Ref> polygons) {
    return std::ranges::any_of(polygons, [&](Ref ref) {
        const Node* const node = graph.find(ref);
        return node != nullptr && std::ranges::any_of(node->links, [&](const Link& link) {
                   return link.edge == no_edge && graph.find(link.target)->first_link(ref) == nullptr;
               });
    });
}

Broken false_lack_of_nodes(const Question& question, const Answer& answer) {
    if (!answer.out_of_nodes ||
        std::max(answer.nodes.size(), answer.found.size()) >=
            std::min(question.max_nodes, question.interrupted ? 8192 : most_detour_nodes))
        return {};
    return Violation{Rule::status,
                     fmt::format("out_of_nodes is set, with only {} taken", answer.nodes.size())};
}

}  // namespace vicinity::oracle
