// Saved inputs are read through this, so what it makes of given bytes is frozen.

#include <bit>

#include "harness/targets/overlap/overlap.hpp"

namespace vicinity::overlap {

using namespace model;

namespace {

using generate::Choices;
using generate::nudged;

constexpr float largest = std::numeric_limits<float>::max();

struct LatticePoint {
    int x = 0;
    int z = 0;
};
using Figure = std::vector<LatticePoint>;

float raw_float(Choices& choices) {
    const auto bits = static_cast<std::uint32_t>(choices.bits(4));
    const auto value = std::bit_cast<float>(bits);
    return std::isfinite(value) ? value : std::bit_cast<float>(bits & ~0x00800000U);
}

/// From the least denormal to the greatest binade.
double any_power_of_two(Choices& choices) {
    const int exponent = choices.around_zero(127);
    return std::ldexp(1.0, choices.one_in(2) ? exponent - 22 : exponent);
}

/// Some corners of a convex ring, which has collinear ones and edges of length 5, sheared and moved.
Figure convex_figure(Choices& choices) {
    constexpr std::array<LatticePoint, 12> ring{{{0, 0},
                                                 {0, 2},
                                                 {0, 4},
                                                 {3, 8},
                                                 {5, 9},
                                                 {7, 9},
                                                 {11, 6},
                                                 {11, 4},
                                                 {11, 0},
                                                 {8, -4},
                                                 {6, -4},
                                                 {4, -3}}};
    const unsigned corners = choices.pick({3U, 4U, 5U, 6U, 4U, 6U, 8U, 12U});
    const int shear = choices.one_in(4) ? choices.around_zero(2) : 0;
    const LatticePoint shift{choices.around_zero(10), choices.around_zero(10)};

    Figure figure;
    unsigned index = choices.below(ring.size());
    for (unsigned spare = ring.size() - corners; figure.size() < corners; ++index) {
        const unsigned skipped = choices.below(std::min(spare, 3U) + 1);
        spare -= skipped;
        index += skipped;
        const LatticePoint at = ring[index % ring.size()];
        figure.push_back({at.x + shear * at.z + shift.x, at.z + shift.z});
    }
    return figure;
}

Figure any_figure(Choices& choices) {
    switch (choices.below(8)) {
        case 0:
        case 1: {
            const LatticePoint low{choices.around_zero(3), choices.around_zero(3)};
            const LatticePoint high{low.x + 1 + choices.around_zero(3), low.z + 1 + choices.around_zero(3)};
            return {low, {low.x, high.z}, high, {high.x, low.z}};
        }
        case 7: {  // in no order, and perhaps too few for any area
            Figure cloud(choices.below(8));
            for (LatticePoint& at : cloud) at = {choices.around_zero(4), choices.around_zero(4)};
            return cloud;
        }
        default: return convex_figure(choices);
    }
}

/// Often a copy of `first`, or its image across an edge or a corner, so that the two touch exactly.
Figure second_figure(Choices& choices, Figure first) {
    const unsigned kind = choices.below(8);
    if (kind < 4 || first.empty()) return any_figure(choices);
    if (kind == 4) return first;
    const unsigned corner = choices.below(first.size());
    const LatticePoint a = first[corner];
    const LatticePoint b = first[kind == 5 ? corner : (corner + 1) % first.size()];
    const LatticePoint push =
        kind == 7 ? LatticePoint{choices.around_zero(1), choices.around_zero(1)} : LatticePoint{};
    for (LatticePoint& at : first) at = {a.x + b.x - at.x + push.x, a.z + b.z - at.z + push.z};
    return first;
}

Outline place(Choices& choices, const Figure& figure, double scale, double offset) {
    const auto to_float = [](double value) {
        return static_cast<float>(std::clamp<double>(value, -largest, largest));
    };
    const double slide = choices.one_in(4) ? choices.pick({0.01, -0.01, 0.005, -0.005, 0.02, -0.02}) : 0;
    const bool shaken = choices.one_in(3);
    Outline outline;
    outline.reserve(figure.size() + 1);
    for (const LatticePoint& at : figure) {
        Point point{to_float(offset + at.x * scale + slide), static_cast<float>(at.x),
                    to_float(at.z * scale - offset)};
        if (shaken)
            point = {nudged(point.x, choices.around_zero(1)), point.y,
                     nudged(point.z, choices.around_zero(1))};
        outline.push_back(point);
    }
    if (outline.empty()) return outline;
    if (choices.one_in(8)) {
        const unsigned corner = choices.below(outline.size());
        outline.insert(outline.begin() + corner, Point(outline[corner]));
    }
    if (choices.one_in(16)) outline[0].x = raw_float(choices);
    if (choices.one_in(2)) std::reverse(outline.begin(), outline.end());
    return outline;
}

/// Every bit of every coordinate comes from the input. Some are used twice, so that corners coincide.
OverlapCase raw_case(Choices& choices) {
    std::vector<float> seen;
    const auto coordinate = [&] {
        if (!seen.empty() && choices.one_in(4)) return seen[choices.below(seen.size())];
        return seen.emplace_back(raw_float(choices));
    };
    OverlapCase made;
    for (Outline* outline : {&made.a, &made.b}) {
        outline->resize(choices.pick({3U, 3U, 3U, 4U}));
        for (Point& point : *outline) point = {coordinate(), 0, coordinate()};
    }
    if (choices.one_in(2)) made.tolerance = std::abs(coordinate());
    return made;
}

}  // namespace

Body generate_case(Choices& choices) {
    if (choices.one_in(6)) return raw_case(choices);

    const double scale = choices.one_in(8) ? any_power_of_two(choices)
                                           : choices.pick({1.0, 0.25, 0.3, 100.0, 0.009, 0.01, 0.002, 64.0});
    const double offset = choices.pick({0.0, 0.0, 0.0, 120.0, 4096.0, -5000.0, 470000.0, 1e6});
    const Figure first = any_figure(choices);
    const Figure second = second_figure(choices, first);

    OverlapCase made{place(choices, first, scale, offset), place(choices, second, scale, offset)};
    const unsigned kind = choices.below(4);
    if (kind == 2) made.tolerance = 0.01F;
    if (kind == 3) {  // depths on the lattice, exactly and a step either way
        const double depth = std::min<double>(scale * choices.pick({1.0, 2.0, 0.6, 0.8, 0.5, 3.0}), largest);
        made.tolerance = std::abs(nudged(static_cast<float>(depth), choices.around_zero(1)));
    }
    return made;
}

}  // namespace vicinity::overlap
