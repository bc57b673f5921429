#include "vicinity/generate/question_parts.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "vicinity/generate/floats.hpp"
#include "vicinity/generate/v1/world.hpp"

namespace vicinity::generate {
namespace {

using namespace model;

void spoil(Choices& choices, Question& question) {
    using Limits = std::numeric_limits<float>;
    const float odd = choices.pick({Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity(), -1.0F,
                                    -0.0F, Limits::max(), 1e30F, 1e-30F});
    switch (choices.below(6)) {
        case 0: question.centre.x = odd; break;
        case 1: question.centre.y = odd; break;
        case 2: question.centre.z = odd; break;
        case 3: question.radius = odd; break;
        case 4: question.radius = question.centre.x = odd; break;
        default: question.start = Ref{1} << choices.below(64);
    }
}

/// Of a start that is not ground, some polygon that is.
const Polygon& start_of(const QuestionSite& site) {
    return site.tile.polygons[site.polygon % site.tile.polygons.size()];
}

Point between(const Point& a, const Point& b, double share) {
    const auto mix = [share](double from, double to) {
        return static_cast<float>(from + (to - from) * share);
    };
    return {mix(a.x, b.x), mix(a.y, b.y), mix(a.z, b.z)};
}

struct RimPoint {
    Point at;
    double out_x;  ///< across its edge, 1 long
    double out_z;
};

RimPoint choose_on_rim(Choices& choices, const Polygon& polygon) {
    const std::size_t count = polygon.corners.size();
    std::size_t edge = choices.below(count);
    const Edge::Kind wanted =
        choices.pick({Edge::Kind::border, Edge::Kind::border, Edge::Kind::inner, Edge::Kind::wall});
    for (std::size_t turn = 0; turn < count && polygon.edges[edge].kind != wanted; ++turn)
        edge = (edge + 1) % count;
    const Point& a = polygon.corners[edge];
    const Point& b = polygon.corners[(edge + 1) % count];
    const double x = double{b.x} - a.x;
    const double z = double{b.z} - a.z;
    const double length = std::sqrt(x * x + z * z) + 1e-30;
    const double share =
        choices.one_in(2) ? choices.below(33) / 32.0 : choices.pick({0.5, 0.0, 1.0, 0.3, 0.001, 0.93});
    return {between(a, b, share), -z / length, x / length};
}

/// Whether `beyond` has the edge too, and lies on its other side.
bool lies_against(const Polygon& polygon, std::size_t edge, const Polygon& beyond) {
    const Point& a = polygon.corners[edge];
    const Point& b = polygon.corners[(edge + 1) % polygon.corners.size()];
    const auto has_corner = [&](const Point& end) {
        return std::ranges::any_of(beyond.corners,
                                   [&](const Point& c) { return c.x == end.x && c.z == end.z; });
    };
    const auto side_of = [&](const Polygon& which) {
        double sum = 0;
        for (const Point& c : which.corners)
            sum += (double{b.x} - a.x) * (double{c.z} - a.z) - (double{b.z} - a.z) * (double{c.x} - a.x);
        return sum;
    };
    return has_corner(a) && has_corner(b) && side_of(polygon) * side_of(beyond) <= 0;
}

}  // namespace

void fit_for_lines(Choices& choices, WorldCase& world) {
    const bool keeps_misfits = choices.one_in(12);
    for (Step& step : world.steps) {
        auto* const add = std::get_if<AddTile>(&step);
        for (std::size_t i = 0; add != nullptr && i < add->tile.polygons.size(); ++i) {
            Polygon& polygon = add->tile.polygons[i];
            polygon.area = std::array<std::uint8_t, 5>{0, 0, 1, 1, 63}.at(i % 5);
            for (std::size_t edge = 0; edge < polygon.edges.size() && !keeps_misfits; ++edge) {
                Edge& across = polygon.edges[edge];
                if (across.kind == Edge::Kind::inner &&
                    !lies_against(polygon, edge, add->tile.polygons.at(across.to)))
                    across = {};
            }
        }
    }
}

void choose_limits(const QuestionSite& site, Question& question) {
    Choices& choices = site.choices;
    if (site.with_flags) {
        question.include = choices.pick<std::uint16_t>({0xffff, 0xffff, 1, 0x8002});
        question.exclude = choices.pick<std::uint16_t>({0, 0, 2, 0x8000});
    }
    if (choices.one_in(4)) question.max_results = choices.below(17);
    if (choices.one_in(6)) question.max_nodes = 1 + choices.below(16);
    if (choices.one_in(16)) spoil(choices, question);
}

Point choose_footing(const QuestionSite& site) {
    Choices& choices = site.choices;
    const Outline& corners = start_of(site).corners;
    const unsigned kind = choices.below(8);
    if (kind == 7) return v1::point_near(choices, corners, site.scale);
    const Point middle = between(between(corners[0], corners[corners.size() / 2], 0.5), corners.back(), 0.3);
    const RimPoint rim = choose_on_rim(choices, start_of(site));
    if (kind == 6)
        return {nudged(rim.at.x, choices.around_zero(2)), rim.at.y, nudged(rim.at.z, choices.around_zero(2))};
    return between(middle, rim.at, choices.pick({0.0, 0.5, 0.9, 0.99, 1.0}));
}

Point choose_near_edge(const QuestionSite& site) {
    Choices& choices = site.choices;
    const auto [at, out_x, out_z] = choose_on_rim(choices, start_of(site));
    const double out = choices.one_in(2)
                           ? choices.pick({0.0, 0.002, 0.0045, 0.008, 0.0101, 0.013, 0.03, -0.004})
                           : site.scale * choices.pick({0.1, 0.5, 1.0, 2.5, 6.0, 0.26, -0.3, 11.0});
    const int steps = choices.one_in(4) ? choices.around_zero(5) : 0;
    return {nudged(static_cast<float>(at.x + out_x * out), steps), at.y,
            nudged(static_cast<float>(at.z + out_z * out), steps)};
}

}  // namespace vicinity::generate
