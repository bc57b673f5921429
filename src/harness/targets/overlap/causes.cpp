#include "harness/targets/overlap/causes.hpp"

#include <bit>

namespace vicinity::overlap {
namespace {

using namespace oracle;

/// What stock takes off an overlap of projections. Its axes are as long as their edges, so this is an area.
constexpr double stock_margin = 1e-4F;

/// How far a measured tolerance may be from the true one, as a share of it.
constexpr double measuring_error = 0.01;

/// Both polygons seen along the normal of one edge.
struct Projection {
    double length = 0;  ///< of the edge
    double depth = 0;   ///< how far the two intervals overlap, times that length
    double error = 0;   ///< the most that floats can be wrong by in that depth
};

Projection project(const model::Point& from, const model::Point& to, Corners a, Corners b, double size) {
    const double axis_x = double{to.z} - from.z;
    const double axis_z = double{from.x} - to.x;
    double largest_terms = 0;
    const auto interval = [&](Corners polygon) {
        std::pair bounds{std::numeric_limits<double>::max(), std::numeric_limits<double>::lowest()};
        for (const model::Point& corner : polygon) {
            const double along = axis_x * corner.x + axis_z * corner.z;
            bounds = {std::min(bounds.first, along), std::max(bounds.second, along)};
            largest_terms =
                std::max(largest_terms, std::abs(axis_x * corner.x) + std::abs(axis_z * corner.z));
        }
        return bounds;
    };
    const auto [a_low, a_high] = interval(a);
    const auto [b_low, b_high] = interval(b);
    const double length = std::sqrt(axis_x * axis_x + axis_z * axis_z);

    // Each of two projections rounds its axis, its products and their sum, and then the margin is added:
    // 7 roundings of 2^-24. Tiny products may be flushed to zero, and huge ones overflow.
    const double error = std::max(largest_terms, length) > 0x1p126
                             ? std::numeric_limits<double>::infinity()
                             : 0x1p-21 * (largest_terms + stock_margin * std::min(1.0, length)) +
                                   0x1p-124 * (1 + size + length);
    return {length, std::min(a_high - b_low, b_high - a_low), error};
}

template <class Test>
bool any_edge(Corners a, Corners b, Test test) {
    const double size = std::max(Box(a).magnitude(), Box(b).magnitude());
    for (const Corners polygon : {a, b}) {
        for (std::size_t i = 0; i < polygon.size(); ++i)
            if (test(project(polygon[i], polygon[i + 1 < polygon.size() ? i + 1 : 0], a, b, size)))
                return true;
    }
    return false;
}

/// What floats lose on differences within the pair.
double rounding_of(Corners a, Corners b) {
    Box box(a);
    for (const model::Point& corner : b) box.include(corner);
    return 0x1p-20 * ((double{box.high.x} - box.low.x) + (double{box.high.z} - box.low.z));
}

}  // namespace

bool stock_may_see_overlap(Corners a, Corners b) {
    if (a.empty() || b.empty()) return false;
    // A fork that misses no overlap skips edges of no length, and has less margin on short ones.
    return !any_edge(a, b, [](const Projection& seen) {
        return seen.length > 0 && seen.depth + seen.error < stock_margin * std::min(1.0, seen.length);
    });
}

bool stock_may_miss_overlap(Corners a, Corners b) {
    return any_edge(
        a, b, [](const Projection& seen) { return seen.depth - seen.error <= stock_margin * (1 + 0x1p-21); });
}

std::optional<float> measure_tolerance(
    const std::function<bool(const model::Outline&, const model::Outline&)>& overlap) {
    const auto deepest_apart = [&overlap](float side) {
        const auto rectangle = [side](float left, float right) {
            return model::Outline{{left, 0, 0}, {left, 0, side}, {right, 0, side}, {right, 0, 0}};
        };
        // Floats rise as their bits do. Between these two lies all that can count as a tolerance.
        auto apart = std::bit_cast<std::uint32_t>(0x1p-20F);
        auto overlapping = std::bit_cast<std::uint32_t>(side / 2);
        while (overlapping - apart > 1U << 12) {
            const std::uint32_t middle = apart + (overlapping - apart) / 2;
            (overlap(rectangle(-side, 0), rectangle(-std::bit_cast<float>(middle), side)) ? overlapping
                                                                                          : apart) = middle;
        }
        return std::bit_cast<float>(apart);
    };
    const float small = deepest_apart(1);
    const float large = deepest_apart(4);
    if (std::abs(small - large) > measuring_error * small + 0x1p-20) return std::nullopt;
    return small;
}

bool is_usual_tolerance(float own, float asked) {
    return own >= stock_margin / 2 && own <= std::max(0.01F, asked) * (1 + measuring_error);
}

bool surely_overlap_at(Corners a, Corners b, float tolerance) {
    return overlaps(a, b,
                    static_cast<float>(std::min(
                        pair_tolerance(a, b, tolerance) * (1 + measuring_error) + rounding_of(a, b), 1e38)));
}

bool may_overlap_at(Corners a, Corners b, float tolerance) {
    return overlaps(a, b,
                    static_cast<float>(std::max(tolerance * (1 - measuring_error) - rounding_of(a, b), 0.0)));
}

}  // namespace vicinity::overlap
