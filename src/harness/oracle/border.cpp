#include "harness/oracle/expected_links.hpp"

namespace vicinity::oracle {
namespace {

/// Detour compares squares, and the square of a smaller gap underflows.
constexpr double least_float_gap = 0x1p-63;

/// The part of the border that two edges share.
struct CommonPart {
    double low;
    double high;
    double magnitude() const { return std::max(std::abs(low), std::abs(high)); }
};

Certainty lie_together(const BorderEdge& a, const BorderEdge& b, Precision precision) {
    const auto [low, high] = std::minmax(a.across, b.across);
    if (precision == Precision::full) return gap_at_most(high, low, slack);
    return at_most(double{high} - low, slack, float_noise * slack);
}

Certainty outlasts_shrinking(CommonPart shared, Precision precision) {
    if (precision == Precision::full) return negate(gap_at_most(shared.high, shared.low, 2 * slack));
    // Each end is moved in, and rounded by half a step.
    return negate(
        at_most(shared.high - shared.low, 2 * slack, 1.001 * float_step(shared.magnitude() + slack)));
}

double slope(const BorderEdge& edge) {
    return (double{edge.second_height} - edge.first_height) / (double{edge.second} - edge.first);
}

/// The size of the terms that go into a height on this edge, and so of their rounding.
double height_terms(const BorderEdge& edge) {
    return std::max(std::abs(edge.first_height), std::abs(edge.second_height)) +
           std::abs(slope(edge)) * std::max(std::abs(edge.first), std::abs(edge.second));
}

Certainty meet_in_height(const BorderEdge& a, const BorderEdge& b, CommonPart shared, double climb,
                         Precision precision) {
    if (a.first == a.second || b.first == b.second) return Certainty::unsure;
    if (a.first_height == a.second_height && b.first_height == b.second_height) {
        const auto [low, high] = std::minmax(a.first_height, b.first_height);
        const Certainty near = gap_at_most(high, low, 2 * climb);
        // Rounding is monotonic, so floats may widen the limit but never narrow it.
        if (precision == Precision::full || near == Certainty::yes) return near;
        return at_most(double{high} - low, 2 * climb, float_noise * climb + least_float_gap);
    }

    const auto gap_at = [&](double end, double inward) {
        return (double{a.first_height} - b.first_height) + slope(a) * (end - a.first + inward) -
               slope(b) * (end - b.first + inward);
    };
    const double at_low = gap_at(shared.low, slack);
    const double at_high = gap_at(shared.high, -slack);
    const double terms = height_terms(a) + height_terms(b);
    const double margin =
        precision == Precision::full ? double_noise * terms : float_noise * terms + least_float_gap;
    const double least = std::min(std::abs(at_low), std::abs(at_high));
    if ((at_low < 0) != (at_high < 0) && least > margin) return Certainty::yes;
    return at_most(least, 2 * climb, margin);
}

Certainty are_linked(const BorderEdge& a, const BorderEdge& b, CommonPart shared, double climb,
                     Precision precision) {
    Certainty linked = lie_together(a, b, precision);
    if (linked != Certainty::no) linked = std::min(linked, outlasts_shrinking(shared, precision));
    if (linked != Certainty::no) linked = std::min(linked, meet_in_height(a, b, shared, climb, precision));
    return linked;
}

std::uint8_t to_step(double whole) {
    return static_cast<std::uint8_t>(std::clamp(whole, 0.0, 255.0));
}

struct PortalEnd {
    std::uint8_t nearest;
    Steps allowed;
};

PortalEnd portal_end(const BorderEdge& edge, double position, Precision precision) {
    const double part = position - edge.first;
    const double whole = double{edge.second} - edge.first;
    if (whole == 0) return {0, {0, 255}};
    const double steps = 255 * part / whole;
    const std::uint8_t nearest = to_step(std::round(steps));
    if (precision == Precision::single) {
        const double leeway = 1 + 255 * float_noise;
        return {nearest, {to_step(std::ceil(steps - leeway)), to_step(std::floor(steps + leeway))}};
    }

    const Steps allowed{to_step(std::round(steps - 255 * double_noise)),
                        to_step(std::round(steps + 255 * double_noise))};
    const bool exact_half = allowed.least != allowed.most && steps == allowed.least + 0.5 &&
                            sum_is_exact(position, -edge.first) && sum_is_exact(edge.second, -edge.first) &&
                            product_is_exact(255, part) && std::fma(steps, whole, -255 * part) == 0;
    return {nearest, exact_half ? Steps{nearest, nearest} : allowed};
}

}  // namespace

std::vector<BorderEdge> border_edges(const model::Tile& tile) {
    std::vector<BorderEdge> edges;
    edges.reserve(std::min<std::size_t>(4 * tile.polygons.size(), 32));
    for (std::uint32_t index = 0; index < tile.polygons.size(); ++index) {
        const model::Polygon& polygon = tile.polygons[index];
        for (std::size_t edge = 0; edge < polygon.edges.size(); ++edge) {
            const auto [kind, side] = polygon.edges[edge];
            if (kind != model::Edge::Kind::border || side > 6 || side % 2 != 0) continue;
            const model::Point a = polygon.corners[edge];
            const model::Point b = polygon.corners[(edge + 1) % polygon.corners.size()];
            const auto across = side % 4 == 0 ? &model::Point::x : &model::Point::z;
            const auto along = side % 4 == 0 ? &model::Point::z : &model::Point::x;
            edges.push_back({index, static_cast<std::uint8_t>(edge), static_cast<std::uint8_t>(side),
                             a.*across, a.*along, b.*along, a.y, b.y});
        }
    }
    return edges;
}

Crossing weigh_crossing(const BorderEdge& source, const BorderEdge& target, float climb,
                        Precision precision) {
    const CommonPart shared{
        std::max(std::min(source.first, source.second), std::min(target.first, target.second)),
        std::min(std::max(source.first, source.second), std::max(target.first, target.second))};
    if (shared.high < shared.low) return {};
    const Certainty linked = are_linked(source, target, shared, climb, precision);
    if (linked == Certainty::no) return {};
    const Certainty contract = linked == Certainty::unsure && precision == Precision::single
                                   ? are_linked(source, target, shared, climb, Precision::full)
                                   : linked;

    const bool rising = source.first < source.second;
    const PortalEnd from = portal_end(source, rising ? shared.low : shared.high, precision);
    const PortalEnd to = portal_end(source, rising ? shared.high : shared.low, precision);
    const bool ends_in_doubt = precision == Precision::full && (from.allowed.least != from.allowed.most ||
                                                                to.allowed.least != to.allowed.most);
    const model::Link link{0, source.edge, source.side, from.nearest, to.nearest};
    const bool through_corner = contract == Certainty::no && shared.high - shared.low < 1.75 * slack;
    return {ExpectedLink{link, from.allowed, to.allowed, linked == Certainty::yes, contract, through_corner},
            contract == Certainty::unsure || ends_in_doubt};
}

}  // namespace vicinity::oracle
