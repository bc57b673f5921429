#include <boost/container/small_vector.hpp>

#include "harness/oracle/expected_links.hpp"
#include "harness/oracle/ground.hpp"

namespace vicinity::oracle {
namespace {

using model::Point;

constexpr double infinity = std::numeric_limits<double>::infinity();

/// A place relative to the point that is landing.
struct Offset {
    double x = 0;
    double y = 0;
    double z = 0;
};

Offset between(Point from, Point to) {
    return {double{to.x} - from.x, double{to.y} - from.y, double{to.z} - from.z};
}

bool offset_is_exact(Point from, Point to) {
    return sum_is_exact(to.x, -from.x) && sum_is_exact(to.z, -from.z);
}

/// A landing that a subject working in doubles might find. Scores are kept as lengths, not squares.
struct Option {
    std::uint32_t polygon = 0;
    Offset offset;
    double score = 0;
    double error = 0;  ///< of the score and of each coordinate
    bool is_over = false;
    bool doubtful = false;
};

/// Twice a triangle's signed area in xz.
struct Area {
    double value;
    double error;  ///< 0 if it is exactly zero

    Area(Point p, Point a, Point b) {
        const Offset u = between(p, a);
        const Offset v = between(p, b);
        value = u.x * v.z - u.z * v.x;
        error =
            double_noise * std::max(std::abs(u.x), std::abs(v.x)) * std::max(std::abs(u.z), std::abs(v.z));
        if (value == 0 && offset_is_exact(p, a) && offset_is_exact(p, b) && product_is_exact(u.x, v.z) &&
            product_is_exact(u.z, v.x)) {
            error = 0;
        }
    }

    Certainty lacks_sign(double sign) const { return at_most(sign * value, 0, error); }
};

/// The point of one edge that is nearest in xz.
struct Foot {
    Offset offset;
    double distance = 0;
    double distance_error = 0;
    bool exact = false;  ///< its x and z took no rounding: it is a corner, or the edge runs along an axis

    Foot(Point p, Point a, Point b) {
        const Offset start = between(p, a);
        const Offset span = between(a, b);
        const double length_squared = span.x * span.x + span.z * span.z;
        const double t = length_squared == 0 ? 0 : -(start.x * span.x + start.z * span.z) / length_squared;
        exact = offset_is_exact(p, a) && offset_is_exact(p, b);
        if (t <= 0 || t >= 1) {
            offset = t <= 0 ? start : between(p, b);
        } else {
            offset = {span.z == 0 ? 0 : start.x + t * span.x, 0, span.x == 0 ? 0 : start.z + t * span.z};
            exact = exact && (span.x == 0 || span.z == 0);
        }
        distance = std::sqrt(offset.x * offset.x + offset.z * offset.z);
        distance_error =
            double_noise * (std::abs(start.x) + std::abs(start.z) + std::abs(span.x) + std::abs(span.z));
    }

    Certainty within(double radius) const {
        const Certainty rough = at_most(distance, radius, distance_error);
        const double xx = offset.x * offset.x;
        const double zz = offset.z * offset.z;
        const bool exactly_at_radius = rough == Certainty::unsure && exact && xx + zz == radius * radius &&
                                       product_is_exact(offset.x, offset.x) &&
                                       product_is_exact(offset.z, offset.z) && sum_is_exact(xx, zz);
        return exactly_at_radius ? Certainty::yes : rough;
    }
};

/// Every way in which one point might land on the polygons shown to it.
class LandingOptions {
public:
    LandingOptions(Point point, double radius, double climb)
        : point_(point), radius_(radius), climb_(climb) {}

    void consider(std::uint32_t polygon, const model::Polygon& ground) {
        const Corners corners = ground.corners;
        Box box(corners);
        // The detail mesh widens its range of heights, and no more.
        for (const Point& detail : ground.detail_points) box.include({corners[0].x, detail.y, corners[0].z});
        const double box_gap = std::max({double{box.low.x} - point_.x, double{point_.x} - box.high.x,
                                         double{box.low.z} - point_.z, double{point_.z} - box.high.z, 0.0});
        if (!(box_gap <= radius_ * (1 + 1e-9))) return;
        const Certainty level =
            std::min(gap_at_most(box.low.y, point_.y, climb_), gap_at_most(point_.y, box.high.y, climb_));
        if (level == Certainty::no) return;

        const std::size_t first = options_.size();
        const Certainty over = add_triangles(corners);
        const Certainty in_reach = over == Certainty::yes ? over : add_edges(corners);
        const bool candidate = level == Certainty::yes && in_reach == Certainty::yes;

        // Scores that differ only by the rounding of absolute coordinates are ties.
        const double noise = double_noise * std::max({box.magnitude(), std::abs(box.low.y),
                                                      std::abs(box.high.y), std::abs(point_.y)});
        const std::vector<Triangle> triangles = triangles_of(ground);
        const double step = float_step(box.magnitude());
        double worst = 0;
        for (std::size_t i = first; i < options_.size(); ++i) {
            Option& option = options_[i];
            option.polygon = polygon;
            const Spot place{point_.x + option.offset.x, point_.z + option.offset.z};
            const Heights exact = heights_near(triangles, place, 1e-3 * step);
            const Heights near = heights_near(triangles, place, 4 * step + option.error);
            option.offset.y = (exact.low + exact.high) / 2 - point_.y;
            option.error += near.high - near.low + 1e-6 * (box.high.y - box.low.y);
            option.score = option.is_over ? std::max(0.0, std::abs(option.offset.y) - climb_)
                                          : std::hypot(option.offset.x, option.offset.y, option.offset.z);
            option.error += noise + double_noise * option.score;
            option.doubtful = !candidate || over == Certainty::unsure;
            worst = std::max(worst, option.score + option.error);
        }
        if (candidate) score_to_match_ = std::min(score_to_match_, worst);
    }

    LandingRuling rule(const std::optional<Landing>& claimed, bool any_point) const {
        LandingRuling ruling;
        const Option* best = nullptr;
        bool allowed = !claimed && score_to_match_ == infinity;
        for (const Option& option : options_) {
            if (option.score - option.error > score_to_match_) continue;
            ruling.too_close_to_call = ruling.too_close_to_call || option.doubtful;
            allowed = allowed || (claimed && claimed->polygon == option.polygon &&
                                  (any_point || rounds_to(option, *claimed)));
            if (best == nullptr || option.score < best->score) best = &option;
        }
        if (allowed) {
            ruling.landing = claimed;
        } else if (best != nullptr) {
            ruling.landing = {
                best->polygon,
                {static_cast<float>(point_.x + best->offset.x), static_cast<float>(point_.y + best->offset.y),
                 static_cast<float>(point_.z + best->offset.z)}};
        }
        return ruling;
    }

private:
    /// Gives whether the point is over the fan.
    Certainty add_triangles(Corners corners) {
        Certainty over = Certainty::no;
        for (std::size_t i = 2; i < corners.size() && over != Certainty::yes; ++i) {
            const Point a = corners[0];
            const Point b = corners[i - 1];
            const Point c = corners[i];
            const Area whole(a, b, c);
            if (whole.value == 0 && whole.error == 0) continue;
            const Area facing_a(point_, b, c);
            const Area facing_b(point_, c, a);
            const Area facing_c(point_, a, b);
            const auto none_has_sign = [&](double sign) {
                return std::min(
                    {facing_a.lacks_sign(sign), facing_b.lacks_sign(sign), facing_c.lacks_sign(sign)});
            };
            const Certainty inside = std::max(none_has_sign(1), none_has_sign(-1));
            if (inside == Certainty::no) continue;

            options_.push_back({.is_over = true});
            const bool is_lost_in_rounding = std::abs(whole.value) <= whole.error;
            over = is_lost_in_rounding ? Certainty::unsure : inside;
        }
        return over;
    }

    /// Gives whether the edges come within the radius.
    Certainty add_edges(Corners corners) {
        boost::container::small_vector<Foot, 8> feet;
        double nearest = infinity;
        for (std::size_t i = 0; i < corners.size(); ++i) {
            const Foot& foot = feet.emplace_back(point_, corners[i], corners[(i + 1) % corners.size()]);
            nearest = std::min(nearest, foot.distance + foot.distance_error);
        }
        Certainty in_reach = Certainty::no;
        for (const Foot& foot : feet) {
            const Certainty within = foot.within(radius_);
            if (within == Certainty::no || foot.distance - foot.distance_error > nearest) continue;
            options_.push_back({.offset = foot.offset, .error = foot.distance_error});
            in_reach = std::max(in_reach, within);
        }
        return in_reach;
    }

    bool rounds_to(const Option& option, const Landing& claimed) const {
        const auto close = [&](double right, float got) {
            return std::abs(got - right) <= float_step(right) + option.error;
        };
        return close(point_.x + option.offset.x, claimed.point.x) &&
               close(point_.y + option.offset.y, claimed.point.y) &&
               close(point_.z + option.offset.z, claimed.point.z);
    }

    Point point_;
    double radius_;
    double climb_;
    boost::container::small_vector<Option, 32> options_;
    double score_to_match_ = infinity;  ///< some certain candidate scores no worse than this
};

}  // namespace

LandingRuling rule_on_landing(const model::Tile& ground, const BoxIndex& boxes, const ConnectionEnd& end,
                              const std::optional<Landing>& claimed, bool any_point) {
    LandingOptions options(end.point, end.radius, end.climb);
    const double reach =
        end.radius * (1 + 1e-6) + float_step(std::max(std::abs(end.point.x), std::abs(end.point.z)));
    const Space column{{end.point.x - reach, -1e39, end.point.z - reach},
                       {end.point.x + reach, 1e39, end.point.z + reach}};
    for (const std::size_t i : boxes.meeting(column))
        options.consider(static_cast<std::uint32_t>(i), ground.polygons[i]);
    return options.rule(claimed, any_point);
}

}  // namespace vicinity::oracle
