#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "harness/model/point.hpp"

// A navmesh after linking, as a subject or the oracle sees it.
namespace vicinity::model {

struct Link {
    Ref target = 0;
    /// From a ground polygon: the edge, or 0xff if the target is off-mesh.
    /// From an off-mesh polygon: 0 for its start, 1 for its end.
    std::uint8_t edge = 0;
    std::uint8_t side = no_side;
    /// The open part of the edge, in 255ths. Always 0 and 255 unless the link crosses a border.
    std::uint8_t from = 0;
    std::uint8_t to = 255;
    /// From or to an off-mesh polygon: where the connection meets the ground. Otherwise zero.
    Point landing;
    friend bool operator==(const Link&, const Link&) = default;
};

inline constexpr std::array<std::uint8_t, 12> edge_numbers{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};

struct Node {
    Ref ref = 0;
    Outline corners;  ///< of an off-mesh polygon, its two ends
    std::uint16_t flags = 0;
    bool off_mesh = false;
    std::vector<Link> links;  ///< in link order

    /// Null if it has none.
    const Link* first_link(Ref target) const {
        const auto found = std::find_if(links.begin(), links.end(),
                                        [target](const Link& link) { return link.target == target; });
        return found == links.end() ? nullptr : &*found;
    }

    /// The numbers of its edges. Edge i runs from corner i to the next.
    auto edges() const { return std::span(edge_numbers).first(corners.size()); }

    /// Stored cases depend on its rounding, through the corridors that are found for them.
    Point middle() const {
        const auto mean = [this](float Point::* axis) {
            double sum = 0;
            for (const Point& corner : corners) sum += corner.*axis;
            return static_cast<float>(sum / static_cast<double>(corners.size()));
        };
        return {mean(&Point::x), mean(&Point::y), mean(&Point::z)};
    }

    friend bool operator==(const Node&, const Node&) = default;
};

struct Graph {
    std::vector<Node> nodes;  ///< by rising ref

    /// Null if no polygon has this ref.
    const Node* find(Ref ref) const {
        const auto found = std::lower_bound(nodes.begin(), nodes.end(), ref,
                                            [](const Node& node, Ref wanted) { return node.ref < wanted; });
        return found != nodes.end() && found->ref == ref ? &*found : nullptr;
    }

    Node& at(Ref ref) { return nodes[find(ref) - nodes.data()]; }
};

}  // namespace vicinity::model
