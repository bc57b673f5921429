#include <unordered_set>

#include <fmt/core.h>

#include "harness/oracle/linker.hpp"
#include "harness/oracle/search_nodes.hpp"
#include "harness/targets/around/around.hpp"

namespace vicinity::oracle {
namespace {

using namespace model;

bool reaches(const Inquiry& inquiry, const Outline& shape, const Node& from, const Link& link, Reach reach) {
    if (reach == Reach::surely && !inquiry.keeps(Rule::every_link) && from.first_link(link.target) != &link)
        return false;
    const Question& question = inquiry.question;
    const LinkPortal portal = portal_of(from, link);
    const Spot centre = spot_of(question.centre);
    const double rounding = 8 * std::max({float_step_at(portal.a), float_step_at(portal.b),
                                          float_step_at(question.centre), float_step(question.radius)});
    const double sign = reach == Reach::surely ? -1 : 1;
    if (shape.empty())
        return distance(portal, question.centre) <= question.radius + sign * (rounding + 1e-18);

    // A side of the shape that is all but parallel to the portal is measured from one end.
    const double grown = 1 + sign * (4 * rounding + 1e-5 / question.radius) / question.radius;
    std::vector<Spot> ring;
    for (const Point& corner : shape) ring.push_back(centre + (spot_of(corner) - centre) * grown);
    const auto at = [&](int step) {
        return spot_of(portal.a) + (spot_of(portal.b) - spot_of(portal.a)) * (step / 255.0);
    };
    const Ends ends{at(portal.from), at(portal.to)};
    for (std::size_t i = 0; i < ring.size() && grown > 0; ++i)
        if (touch(ends, {ring[i], ring[(i + 1) % ring.size()]})) return true;
    return grown > 0 && covers(ring, ends[0]);
}

class AroundJudge {
public:
    explicit AroundJudge(const Inquiry& inquiry) : inquiry_(inquiry) {}

    Ruling run() && {
        if (inquiry_.start == nullptr || (shape_.empty() && inquiry_.must_be_refused()))
            return inquiry_.rule_on_refusal();
        if (!shape_.empty() && (inquiry_.must_be_refused() ||
                                question_.radius < std::max(0.01, 64 * float_step_at(question_.centre))))
            return {.is_past_contract = true};  // it is no shape, once it is rounded
        Ruling ruling{.expected = {flood_of(inquiry_, Reach::surely, shape_)}};
        std::vector<const Node*> nodes;
        for (const std::span<const Found> list : {std::span<const Found>(ruling.expected.found), found_})
            for (const Found& found : list)
                if (const Node* const node = graph_.find(found.ref)) nodes.push_back(node);
        ruling.involved = with_neighbours(nodes);
        const SearchNodes pool(inquiry_, whole_, 0);
        ruling.abstained = meets_half_linked_connection(pool.graph, ruling.involved);
        if (!ruling.abstained) ruling.violation = broken_flood();
        if (!ruling.abstained && !ruling.violation && inquiry_.keeps(Rule::cost))
            ruling.violation = broken_costs(pool, ruling.abstained);
        if (!ruling.abstained && !ruling.violation) ruling.violation = broken_beginning();
        return ruling;
    }

private:
    Broken broken_flood() {
        if (Broken broken = inquiry_.malformed()) return broken;
        if (found_.empty() || found_[0] != Found{question_.start, 0})
            return Violation{Rule::polygons, "the start does not come first, with no parent"};
        parents_[question_.start] = 0;
        for (const Found& found : found_.subspan(1)) {
            const Node* const from = parents_.contains(found.parent) ? graph_.find(found.parent) : nullptr;
            const auto leads_there = [&](const Link& link) {
                return link.target == found.ref && reaches(inquiry_, shape_, *from, link, Reach::perhaps);
            };
            if (from == nullptr || std::ranges::none_of(from->links, leads_there) ||
                !question_.passes(graph_.find(found.ref)->flags))
                return Violation{
                    Rule::polygons,
                    fmt::format("{} does not pass the filter, or is not in reach from an earlier parent",
                                found.ref)};
            if (!parents_.emplace(found.ref, found.parent).second)
                return Violation{Rule::polygons, fmt::format("{} comes twice", found.ref)};
        }
        for (const Found& found : whole_.out_of_nodes ? found_.first(0) : found_) {
            const Node& from = *graph_.find(found.ref);
            for (const Link& link : from.links) {
                if (!parents_.contains(link.target) && question_.passes(graph_.find(link.target)->flags) &&
                    reaches(inquiry_, shape_, from, link, Reach::surely))
                    return Violation{
                        Rule::polygons,
                        fmt::format("{} is in reach from {}, and is left out", link.target, from.ref),
                        question_.radius};
            }
        }
        return false_lack_of_nodes(question_, whole_);
    }

    Broken broken_costs(const SearchNodes& pool, bool& abstained) const {
        const std::vector<float>& costs = whole_.costs;
        if (costs[0] != 0 || !std::ranges::is_sorted(costs) || !std::isfinite(costs.back()))
            return Violation{Rule::cost, "the costs do not rise from 0"};
        std::vector<Ref> refs(found_.size());
        std::ranges::transform(found_, refs.begin(), &Found::ref);
        if (Broken broken = pool.explain(refs) ? pool.misplaced() : Broken()) return broken;
        if (!pool.explain(refs) || !pool.are_at_middles()) {
            abstained = !whole_.nodes.empty();
            return {};
        }
        for (std::size_t i = 1; i < found_.size(); ++i) {
            if (pool.of(refs[i])[0]->cost != costs[i] ||
                pool.ends_of(std::array{found_[i].parent, refs[i]}).empty())
                return Violation{
                    Rule::cost,
                    fmt::format("{} does not cost what its parent and the step from there do", refs[i])};
        }
        return pool.cheaper_way([&](const Node& from, const Link& link) {
            const bool is_parent = parents_.contains(link.target) && parents_.at(link.target) == from.ref;
            return is_parent ||
                   (!pool.of(link.target).empty() && reaches(inquiry_, shape_, from, link, Reach::surely));
        });
    }

    Broken broken_beginning() const {
        const Answer& answer = inquiry_.answer;
        if (Broken broken = bad_beginning(inquiry_, found_, answer.found, answer.buffer_too_small))
            return broken;
        if (Broken broken = bad_beginning(inquiry_, whole_.costs, answer.costs, answer.buffer_too_small))
            return broken;
        if (answer.out_of_nodes != whole_.out_of_nodes || answer.bare_count != std::ssize(answer.found))
            return Violation{Rule::status, "its flags or its count depend on the buffers that it is given"};
        std::vector<Ref> path;
        for (Ref ref = question_.goal; parents_.contains(ref); ref = parents_.at(ref))
            path.insert(path.begin(), ref);
        if (path.empty() ? answer.polygons.empty()
                         : !bad_beginning(inquiry_, path, answer.polygons, answer.partial))
            return {};
        return Violation{
            Rule::chain_of_parents,
            fmt::format("the path to {} is not its chain of parents, or is wrongly flagged", question_.goal)};
    }

    const Inquiry& inquiry_;
    const Question& question_ = inquiry_.question;
    const Graph& graph_ = inquiry_.ground.graph();
    const Answer& whole_ = inquiry_.whole();
    const std::span<const Found> found_ = whole_.found;
    const Outline shape_ = question_.options[corners] ? shape_of(question_) : Outline();
    std::unordered_map<Ref, Ref> parents_;
};

}  // namespace

std::vector<Found> flood_of(const Inquiry& inquiry, Reach reach, const Outline& shape) {
    const Graph& graph = inquiry.ground.graph();
    std::vector<Found> found{{inquiry.question.start}};
    std::unordered_set<Ref> seen{inquiry.question.start};
    for (std::size_t i = 0; i < found.size(); ++i) {
        const Node& from = *graph.find(found[i].ref);
        for (const Link& link : from.links) {
            if (seen.contains(link.target) || !inquiry.question.passes(graph.find(link.target)->flags) ||
                !reaches(inquiry, shape, from, link, reach))
                continue;
            seen.insert(link.target);
            found.push_back({link.target, from.ref});
        }
    }
    return found;
}

Ruling rule_on_around(const Inquiry& inquiry) {
    return AroundJudge(inquiry).run();
}

}  // namespace vicinity::oracle
