#include "harness/oracle/expected_links.hpp"
#include "harness/oracle/plane.hpp"

namespace vicinity::oracle {
namespace {

using model::Point;

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Stock looks at no more candidates than this.
constexpr std::size_t most_candidates = 128;

struct Bounds {
    double low;
    double high;
};

/// What floats can lose on a length between coordinates of up to this size. Smaller squares vanish.
double rounding_at(double magnitude) {
    return 8 * float_step(magnitude) + 0x1p-60;
}

/// The least and the most that a value is from one in the range.
Bounds gap_to(double value, double low, double high) {
    return {std::max({0.0, low - value, value - high}), std::max(value - low, high - value)};
}

/// A polygon as seen from a point, with all that rounding and a detail mesh leave open.
struct Candidate {
    Candidate(const model::Polygon& polygon, Point point) {
        const Box of_corners(polygon.corners);
        Box box = of_corners;
        for (const Point& detail : polygon.detail_points) box.include(detail);
        rounding = rounding_at(std::max({box.magnitude(), std::abs(point.x), std::abs(point.z)}));
        const double height_rounding = rounding_at(std::max({-box.low.y, box.high.y, std::abs(point.y)}));
        box_gap =
            std::max(gap_to(point.x, box.low.x, box.high.x).low, gap_to(point.z, box.low.z, box.high.z).low);

        const model::Node node{0, polygon.corners};
        const double to_outline = distance(spot_of(point), node, {nearest_edge(spot_of(point), node)});
        const bool inside = covers(ring_of(node), spot_of(point));
        may_be_over = inside || to_outline <= rounding;
        may_be_beside = !inside || to_outline <= rounding;
        // Beside it, Detour measures to the detail mesh's edges, which need not be the polygon's.
        beside = polygon.detail_points.empty() ? Bounds{to_outline - rounding, to_outline + rounding}
                                               : Bounds{box_gap - rounding, infinity};

        const Bounds gap = gap_to(point.y, box.low.y, box.high.y);
        height = {gap.low - height_rounding, gap.high + height_rounding};
        corner_height_gap = gap_to(point.y, of_corners.low.y, of_corners.high.y).low;
        if (corner_height_gap > 0) corner_height_gap += height_rounding;
    }

    /// As a length. Ground underfoot counts from the climb on.
    Bounds score(double climb) const {
        Bounds bounds{infinity, 0};
        const auto include = [&bounds](double low, double high) {
            bounds = {std::min(bounds.low, low), std::max(bounds.high, high)};
        };
        if (may_be_over) include(std::max(0.0, height.low - climb), std::max(0.0, height.high - climb));
        if (may_be_beside)
            include(std::hypot(std::max(0.0, beside.low), std::max(0.0, height.low)),
                    std::hypot(beside.high, height.high));
        return {bounds.low * (1 - 0x1p-20), bounds.high * (1 + 0x1p-20)};
    }

    bool may_be_within(double radius) const { return may_be_over || beside.low <= radius * (1 + 0x1p-20); }
    bool may_be_beyond(double radius) const { return may_be_beside && beside.high >= radius * (1 - 0x1p-20); }

    double rounding;
    double box_gap;  ///< along x or z
    bool may_be_over;
    bool may_be_beside;
    Bounds beside;  ///< the distance in xz, if it is beside
    Bounds height;  ///< to any point of it
    double corner_height_gap;
};

/// Whether a Detour could make the claim.
enum class Choice : std::uint8_t { impossible, possible, best_is_beyond_radius };

Choice weigh_claim(const model::Tile& ground, const ConnectionEnd& end,
                   const std::optional<Landing>& claimed) {
    double score_to_match = infinity;  // some polygon that it must find scores no worse
    bool must_find_one = false;
    std::size_t in_box = 0;
    double best_for_claim = NAN;
    double best_beyond_radius = NAN;
    for (std::uint32_t i = 0; i < ground.polygons.size(); ++i) {
        const Candidate candidate(ground.polygons[i], end.point);
        const bool boxes_meet = candidate.box_gap <= end.radius * (1 + 0x1p-20) + candidate.rounding;
        // A tree rounds the box and each leaf outwards.
        const double coarseness = ground.tree ? 4 / ground.tree->steps_per_unit : 0;
        in_box += boxes_meet || candidate.box_gap <= end.radius + coarseness ? 1 : 0;
        if (!ground.tree && !(boxes_meet && candidate.height.low <= end.climb)) continue;

        const Bounds score = candidate.score(ground.climb);  // where the contract has the connection's
        if (candidate.corner_height_gap <= end.climb && !candidate.may_be_beyond(end.radius)) {
            must_find_one = true;
            score_to_match = std::min(score_to_match, score.high);
        }
        if (claimed ? claimed->polygon == i && candidate.may_be_within(end.radius)
                    : candidate.may_be_beyond(end.radius))
            best_for_claim = std::fmin(best_for_claim, score.low);
        if (!candidate.may_be_within(end.radius))
            best_beyond_radius = std::fmin(best_beyond_radius, score.low);
    }
    if (in_box > most_candidates) {
        must_find_one = false;
        score_to_match = infinity;
    }
    if (!claimed && must_find_one && best_beyond_radius <= score_to_match)
        return Choice::best_is_beyond_radius;
    return best_for_claim <= score_to_match || (!claimed && !must_find_one) ? Choice::possible
                                                                            : Choice::impossible;
}

}  // namespace

LandingRuling rule_on_float_landing(const model::Tile& ground, const BoxIndex& boxes,
                                    const ConnectionEnd& end, const std::optional<Landing>& claimed) {
    LandingRuling exact = rule_on_landing(ground, boxes, end, claimed, true);
    if (claimed ? exact.landing && exact.landing->polygon == claimed->polygon : !exact.landing) return exact;
    const Choice choice = weigh_claim(ground, end, claimed);
    const bool only_detail_is_near =
        !claimed && choice == Choice::possible &&
        !ground.polygons[exact.landing->polygon].detail_points.empty() &&
        Candidate(ground.polygons[exact.landing->polygon], end.point).corner_height_gap > end.climb;
    exact.is_marginal = choice == Choice::best_is_beyond_radius || only_detail_is_near;
    return choice == Choice::possible && !exact.is_marginal ? LandingRuling{claimed, true} : exact;
}

bool may_move_to(Point end, Point moved, float radius) {
    return distance({end, end}, moved) <=
           radius * (1 + 0x1p-20) + rounding_at(std::max(std::abs(end.x), std::abs(end.z)));
}

bool may_lie_on(const model::Polygon& polygon, Point point) {
    return Candidate(polygon, point).may_be_within(0);
}

}  // namespace vicinity::oracle
