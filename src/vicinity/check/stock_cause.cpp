#include "vicinity/check/stock_cause.hpp"

#include <algorithm>
#include <cmath>

#include "vicinity/oracle/portal.hpp"

namespace vicinity::check {

using scene::Found;
using scene::Outcome;
using scene::Visit;

namespace {

const scene::Link* first_link(const scene::Graph& graph, scene::Ref from, scene::Ref to) {
    const std::vector<scene::Link>& links = graph.find(from)->links;
    const auto found = std::ranges::find(links, to, &scene::Link::target);
    return found == links.end() ? nullptr : &*found;
}

/// For a portal that stock behaviour puts on the wrong side of the radius: none if floats could not do
/// better, being too coarse there or unable to hold the squares.
std::optional<Cause> cause_of_distance(const scene::Node& from, const scene::Link& link,
                                       const scene::Query& query) {
    const oracle::Opening opening = oracle::opening_of(from, link);
    float largest = query.radius;
    for (const scene::Point& point : {opening.a, opening.b, query.centre})
        largest = std::max({largest, std::abs(point.x), std::abs(point.z)});
    const double rounding = 16 * oracle::float_step(largest) + 0x1p-60;
    const bool is_beyond_floats =
        largest > 0x1p62F || std::abs(oracle::distance(opening, query.centre) - query.radius) <= rounding;
    return is_beyond_floats ? std::nullopt : std::optional(Cause::unexplained);
}

/// Why a polygon that should have been accepted at this visit was not. None if it was found too far.
std::optional<Cause> cause_of_loss(const scene::Link& link, const Visit& visit, const scene::Graph& claimed,
                                   const std::vector<Loss>& losses) {
    const std::vector<scene::Link>& links = claimed.find(visit.from)->links;
    if (std::ranges::find(links, link) == links.end()) return Cause::missing_link;

    for (const Loss& loss : losses) {
        if (loss.why == Loss::Why::queue_full && loss.target == visit.from) return Cause::silent_truncation;
        if (loss.target != visit.target) continue;
        if (loss.why == Loss::Why::overlaps) return Cause::false_overlap;
        if (loss.why == Loss::Why::queue_full || loss.from != visit.from) continue;
        if (loss.why == Loss::Why::no_node) return Cause::silent_truncation;
        if (*first_link(claimed, visit.from, visit.target) != link) return Cause::first_link_only;
        break;
    }
    return std::nullopt;
}

}  // namespace

std::optional<Cause> stock_cause(const scene::Graph& right, const scene::Graph& claimed,
                                 const scene::Query& query, const scene::Trace& expected,
                                 const ClassicRun& classic) {
    const auto [due, came] = std::ranges::mismatch(expected.answer.polygons, classic.answer.polygons);
    const Found wanted = due == expected.answer.polygons.end() ? Found{} : *due;
    const Found taken = came == classic.answer.polygons.end() ? Found{} : *came;

    // Whichever the right search meets first is the fault: the polygon that came, or the one that was due.
    const Visit* dropped = nullptr;
    for (const Visit& visit : expected.visits) {
        const scene::Link& link = right.find(visit.from)->links[visit.link];
        if (visit.outcome == Outcome::accepted && visit.target == wanted.ref) {
            const std::optional<Cause> cause = cause_of_loss(link, visit, claimed, classic.losses);
            return cause ? cause : cause_of_distance(*right.find(visit.from), link, query);
        }
        if (visit.target != taken.ref) continue;
        if (visit.outcome == Outcome::overlaps) dropped = &visit;
        if (visit.from != taken.parent) continue;
        if (dropped != nullptr) {
            return first_link(claimed, visit.from, dropped->under) != nullptr ? Cause::unchecked_sibling
                                                                              : Cause::missed_overlap;
        }
        const scene::Link* const measured = first_link(claimed, visit.from, visit.target);
        if (measured != nullptr && *measured == link)
            return cause_of_distance(*right.find(visit.from), link, query);
    }
    return Cause::unexplained;
}

}  // namespace vicinity::check
