#include <random>

#include "harness/generate/questions.hpp"

namespace vicinity::generate {

using model::Point;

namespace {

Point middle_of(const model::Outline& corners) {
    Point middle = corners[0];
    for (std::size_t i = 1; i < corners.size(); ++i)
        middle = between(middle, corners[i], 1.0 / static_cast<double>(i + 1));
    return middle;
}

}  // namespace

std::vector<Probe> probe_everywhere(const model::Graph& graph, const model::Question& question) {
    const float radius = question.radius;
    std::vector<Probe> probes;
    for (std::size_t index = 0; index < graph.nodes.size(); ++index) {
        const model::Node& node = graph.nodes[index];
        if (node.off_mesh) continue;
        const Point middle = middle_of(node.corners);
        // Near enough for the border to be well within the radius, however large the polygon.
        const auto probe_inside = [&](const Point& rim) {
            const double away = std::hypot(double{middle.x} - rim.x, double{middle.z} - rim.z);
            probes.push_back(
                {index, between(rim, middle, away * 0.1 <= radius * 0.25 ? 0.1 : radius * 0.25 / away)});
        };
        probes.push_back({index, middle});
        for (const std::uint8_t i : node.edges()) {
            probe_inside(node.corners[i]);
            const auto crosses_here = [i](const model::Link& link) {
                return link.edge == i && link.side != model::no_side;
            };
            if (std::ranges::any_of(node.links, crosses_here))
                probe_inside(between(node.corners[i], node.corners[(i + 1) % node.corners.size()], 0.5));
        }
    }
    return probes;
}

std::vector<Probe> probe_each_polygon(const model::Graph& graph, const model::Question& /*question*/) {
    std::vector<Probe> probes;
    for (std::size_t index = 0; index < graph.nodes.size(); ++index)
        if (!graph.nodes[index].off_mesh)
            probes.push_back(
                {index, graph.nodes[index].middle(), {}, static_cast<unsigned>(probes.size() + 1)});
    return probes;
}

Point RimSpot::inside(double length) const {
    const double away = std::hypot(double{middle.x} - at.x, double{middle.z} - at.z);
    return between(at, middle, 2 * length < away ? length / away : 0.5);
}

Point RimSpot::outside(double length, int steps) const {
    const auto along = [&](float from, double out) {
        return nudged(static_cast<float>(from + out * length), std::abs(out) < 0.5 ? 0
                                                               : out < 0           ? -steps
                                                                                   : steps);
    };
    return {along(at.x, out_x), at.y, along(at.z, out_z)};
}

std::vector<RimSpot> rim_spots(const model::Graph& graph) {
    std::vector<RimSpot> spots;
    for (std::size_t index = 0; index < graph.nodes.size(); ++index) {
        const model::Node& node = graph.nodes[index];
        const Point middle = middle_of(node.corners);
        for (std::size_t edge = 0; !node.off_mesh && edge < node.corners.size(); ++edge) {
            const Point& a = node.corners[edge];
            const Point& b = node.corners[(edge + 1) % node.corners.size()];
            const double x = double{b.x} - a.x;
            const double z = double{b.z} - a.z;
            if (x == 0 && z == 0) continue;
            const double outward =
                std::copysign(1 / std::hypot(x, z), x * (a.z - middle.z) - z * (a.x - middle.x));

            std::vector<std::pair<int, int>> openings;
            bool is_on_border = false;
            for (const model::Link& link : node.links) {
                if (link.edge != edge) continue;
                openings.emplace_back(link.from, link.to);
                is_on_border |= link.side != model::no_side;
            }
            const auto add = [&](int from, int to, bool is_open) {
                if (is_open || to - from > 1)
                    spots.push_back({index, between(a, b, (from + to) / 510.0), middle, is_open, is_on_border,
                                     -z * outward, x * outward});
            };
            std::ranges::sort(openings);
            int covered = 0;
            for (const auto& [from, to] : openings) {
                add(covered, from, false);
                add(from, to, true);
                covered = std::max(covered, to);
            }
            add(covered, 255, false);
        }
    }
    return spots;
}

std::vector<Probe> probe_at_random(const model::Graph& graph, std::uint64_t count, std::uint64_t seed,
                                   float step) {
    std::vector<std::size_t> ground;
    for (std::size_t index = 0; index < graph.nodes.size(); ++index)
        if (!graph.nodes[index].off_mesh) ground.push_back(index);
    std::mt19937_64 random(seed);
    const auto share = [&random] { return static_cast<double>(random() >> 11) * 0x1p-53; };

    std::vector<Probe> probes;
    while (!ground.empty() && probes.size() < count) {
        const std::size_t index = ground[random() % ground.size()];
        const model::Outline& corners = graph.nodes[index].corners;
        const std::size_t edge = random() % corners.size();
        const Point rim = between(corners[edge], corners[(edge + 1) % corners.size()], share());
        probes.push_back({index, between(middle_of(corners), rim, std::sqrt(share()))});
    }
    for (Probe& probe : probes) {
        const auto moved = [&](float from) { return from + step * static_cast<float>(2 * share() - 1); };
        probe.end = {moved(probe.centre.x), probe.centre.y, moved(probe.centre.z)};
    }
    return probes;
}

}  // namespace vicinity::generate
