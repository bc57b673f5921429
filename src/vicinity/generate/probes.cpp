#include "vicinity/generate/probes.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace vicinity::generate {

using model::Point;

namespace {

Point between(const Point& a, const Point& b, double share) {
    const auto mix = [share](double from, double to) {
        return static_cast<float>(from + (to - from) * share);
    };
    return {mix(a.x, b.x), mix(a.y, b.y), mix(a.z, b.z)};
}

Point middle_of(const model::Outline& corners) {
    Point middle = corners[0];
    for (std::size_t i = 1; i < corners.size(); ++i)
        middle = between(middle, corners[i], 1.0 / static_cast<double>(i + 1));
    return middle;
}

}  // namespace

std::vector<Probe> probe_everywhere(const model::Graph& graph, float radius) {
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
        for (std::size_t i = 0; i < node.corners.size(); ++i) {
            probe_inside(node.corners[i]);
            const auto crosses_here = [i](const model::Link& link) {
                return link.edge == i && link.side != model::no_side;
            };
            if (std::ranges::any_of(node.links, crosses_here)) {
                probe_inside(between(node.corners[i], node.corners[(i + 1) % node.corners.size()], 0.5));
            }
        }
    }
    return probes;
}

std::vector<Probe> probe_at_random(const model::Graph& graph, std::uint64_t count, std::uint64_t seed) {
    std::vector<std::size_t> ground;
    for (std::size_t index = 0; index < graph.nodes.size(); ++index) {
        if (!graph.nodes[index].off_mesh) ground.push_back(index);
    }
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
    return probes;
}

}  // namespace vicinity::generate
