#include "harness/generate/questions.hpp"

#include "harness/generate/world.hpp"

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

void wind_as_detour_does(Polygon& polygon) {
    const Outline& corners = polygon.corners;
    const std::size_t count = corners.size();
    double area = 0;
    for (std::size_t i = 2; i < count; ++i) {
        area += (double{corners[i - 1].x} - corners[0].x) * (double{corners[i].z} - corners[0].z) -
                (double{corners[i - 1].z} - corners[0].z) * (double{corners[i].x} - corners[0].x);
    }
    if (area <= 0) return;
    std::reverse(polygon.corners.begin() + 1, polygon.corners.end());
    std::ranges::reverse(polygon.edges);
    for (auto& triangle : polygon.detail_triangles) {
        for (std::uint8_t& point : triangle)
            if (point < count) point = static_cast<std::uint8_t>((count - point) % count);
    }
}

}  // namespace

Point between(const Point& a, const Point& b, double share) {
    const auto mix = [share](double from, double to) {
        return static_cast<float>(from + (to - from) * share);
    };
    return {mix(a.x, b.x), mix(a.y, b.y), mix(a.z, b.z)};
}

Point point_inside(const Outline& corners) {
    return between(between(corners[0], corners[corners.size() / 2], 0.5), corners.back(), 0.3);
}

void add_island(Choices& choices, WorldCase& world, Island (*make)(Choices&, const Outline&)) {
    for (auto step = world.steps.begin(); step != world.steps.end(); ++step) {
        auto* const add = std::get_if<AddTile>(&*step);
        if (add == nullptr || add->tile.polygons.empty() || !choices.one_in(4)) continue;
        std::vector<Polygon>& polygons = add->tile.polygons;
        const Island island = make(choices, polygons[choices.below(polygons.size())].corners);
        const Ask ask{{add->id, static_cast<std::uint32_t>(polygons.size())}, island.question};
        polygons.push_back({island.corners, std::vector<Edge>(island.corners.size())});
        world.steps.insert(step + 1, ask);
        return;
    }
}

void fit_for_lines(Choices& choices, WorldCase& world) {
    const bool keeps_detached = choices.one_in(12);
    const bool keeps_windings = choices.one_in(3);
    for (Step& step : world.steps) {
        auto* const add = std::get_if<AddTile>(&step);
        for (std::size_t i = 0; add != nullptr && i < add->tile.polygons.size(); ++i) {
            Polygon& polygon = add->tile.polygons[i];
            if (!keeps_windings) wind_as_detour_does(polygon);
            polygon.area = std::array<std::uint8_t, 5>{0, 0, 1, 1, 63}.at(i % 5);
            for (std::size_t edge = 0; edge < polygon.edges.size() && !keeps_detached; ++edge) {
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
    const RimPoint rim = choose_on_rim(choices, start_of(site));
    if (kind == 6)
        return {nudged(rim.at.x, choices.around_zero(2)), rim.at.y, nudged(rim.at.z, choices.around_zero(2))};
    return between(point_inside(corners), rim.at, choices.pick({0.0, 0.5, 0.9, 0.99, 1.0}));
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
