#include "harness/oracle/ground.hpp"

#include <tuple>
#include <unordered_set>

#include "harness/oracle/linker.hpp"

namespace vicinity::oracle {
namespace {

using namespace model;

/// Detour's order starts with the last edge.
std::uint8_t edge_at(const Node& node, std::size_t rank) {
    return static_cast<std::uint8_t>((rank + node.corners.size() - 1) % node.corners.size());
}

/// What a link would open if it led to one edge of its target.
struct Pairing {
    double mismatch;  ///< in 255ths
    std::size_t index;
    std::uint8_t facing_edge;
    Opening opening;
};

std::optional<Pairing> pair_edges(const Node& node, const Link& link, std::size_t index, const Node& target,
                                  std::uint8_t facing_edge) {
    const bool along_z = link.side % 4 == 0;
    const auto along = along_z ? &Point::z : &Point::x;
    const auto across = along_z ? &Point::x : &Point::z;
    const Point& a = node.corners[link.edge];
    const Point& b = second_corner(node, link.edge);
    const Point& c = target.corners[facing_edge];
    const Point& d = second_corner(target, facing_edge);
    const auto shared = intersection_on_border({a.*along, b.*along}, {c.*along, d.*along});
    if (!shared || a.*along == b.*along) return {};
    const auto [low, high] = std::minmax({(*shared)[0], (*shared)[1]});

    const auto share = [&](double at) { return std::abs((at - a.*along) / (double{b.*along} - a.*along)); };
    Opening opening{{link.edge, std::min(share(low), share(high)), std::max(share(low), share(high))},
                    link.target};
    const double gap = (double{c.*across} - a.*across) * (link.side < 4 ? 1 : -1);
    const auto spot = [&](double off, double at) { return along_z ? Spot{off, at} : Spot{at, off}; };
    const auto part = [&](const Point& p, const Point& q, double at) {
        return p.*along == q.*along ? 0 : (at - p.*along) / (double{q.*along} - p.*along);
    };
    const auto on_edge = [&](const Point& p, const Point& q, double at) {
        return spot(std::lerp(double{p.*across}, double{q.*across}, part(p, q, at)), at);
    };
    const auto height_at = [&](const Point& p, const Point& q, double at) {
        return std::lerp(double{p.y}, double{q.y}, part(p, q, at));
    };
    for (std::size_t end = 0; end < 2; ++end) {
        const double at = shared->at(end);
        opening.own[end] = on_edge(a, b, at);
        opening.facing[end] = on_edge(c, d, at);
        opening.rise[end] = height_at(c, d, at) - height_at(a, b, at);
        opening.apart = std::max(opening.apart, distance(opening.own[end], opening.facing[end]));
    }
    if (gap > 0 && a.*across == b.*across && c.*across == d.*across) {
        opening.seam = {spot(a.*across, low), spot(a.*across, high), spot(c.*across, high),
                        spot(c.*across, low)};
    }
    // On a long edge, 8 bits cannot tell the linked edge from a scrap beside it that no linker would take.
    const bool linkable = high - low > 1.99 * slack && std::abs(gap) < 1.01 * slack;
    const double mismatch = std::abs(255 * opening.from - std::min(link.from, link.to)) +
                            std::abs(255 * opening.to - std::max(link.from, link.to)) + (linkable ? 0 : 4);
    return Pairing{mismatch, index, facing_edge, std::move(opening)};
}

/// The best fits choose first, and no two links of an edge take the same facing edge.
void settle_pairings(std::vector<Pairing> pairings, OpeningEnds ends, std::vector<Opening>& openings) {
    std::ranges::sort(pairings, {},
                      [](const Pairing& p) { return std::tuple(p.mismatch, p.index, p.facing_edge); });
    std::vector<const Pairing*> taken;
    for (const Pairing& pairing : pairings) {
        const bool clashes = std::ranges::any_of(taken, [&](const Pairing* other) {
            return other->index == pairing.index || (other->opening.edge == pairing.opening.edge &&
                                                     other->opening.target == pairing.opening.target &&
                                                     other->facing_edge == pairing.facing_edge);
        });
        if (clashes) continue;
        taken.push_back(&pairing);
        openings[pairing.index].apart = pairing.opening.apart;
        if (ends == OpeningEnds::shared) openings[pairing.index] = pairing.opening;
    }
}

}  // namespace

const std::vector<Opening>& Ground::openings_of(const Node& node) {
    const auto [entry, is_new] = known_.try_emplace(node.ref);
    std::vector<Opening>& openings = entry->second;
    if (!is_new || node.off_mesh) return openings;

    std::vector<Pairing> pairings;
    for (std::size_t rank = 0; rank < node.corners.size(); ++rank) {
        for (const Link& link : node.links) {
            const Node* target = link.edge == edge_at(node, rank) ? graph_.find(link.target) : nullptr;
            if (target == nullptr || target->off_mesh) continue;
            Opening& opening = openings.emplace_back(Opening{{link.edge}, link.target});
            if (link.side != no_side && ends_ != OpeningEnds::whole_edges) {
                opening.from = std::min(link.from, link.to) / 255.0;
                opening.to = std::max(link.from, link.to) / 255.0;
            }
            opening.own = {spot_on(node, link.edge, opening.from), spot_on(node, link.edge, opening.to)};
            opening.facing = opening.own;
            if (link.side == no_side) continue;

            const Edge facing{Edge::Kind::border, static_cast<std::uint16_t>((link.side + 4) % 8)};
            const std::vector<Edge>& edges = source(link.target).edges;
            for (std::size_t edge = 0; edge < edges.size(); ++edge) {
                if (edges[edge] != facing) continue;
                auto pairing =
                    pair_edges(node, link, openings.size() - 1, *target, static_cast<std::uint8_t>(edge));
                if (pairing) pairings.push_back(std::move(*pairing));
            }
        }
    }
    settle_pairings(std::move(pairings), ends_, openings);
    return openings;
}

std::vector<const Node*> Ground::flood(const Question& question, Spot centre, double radius,
                                       std::size_t enough) {
    const Node* start = graph_.find(question.start);
    if (start == nullptr) return {};
    std::vector<const Node*> nodes{start};
    std::unordered_set<Ref> seen{start->ref};
    for (const Link& link : start->links) {
        const Node* ground =
            start->off_mesh && distance(centre, *start) <= radius ? graph_.find(link.target) : nullptr;
        if (ground != nullptr && question.passes(ground->flags) && seen.insert(link.target).second)
            nodes.push_back(ground);
    }
    for (std::size_t i = 0; i < nodes.size() && nodes.size() <= enough; ++i) {
        for (const Opening& opening : openings_of(*nodes[i])) {
            if (seen.contains(opening.target) || distance(centre, *nodes[i], opening) > radius) continue;
            const Node* target = graph_.find(opening.target);
            if (!question.passes(target->flags)) continue;
            seen.insert(opening.target);
            nodes.push_back(target);
        }
    }
    return nodes;
}

std::vector<Opening> Ground::open_ones(const Node& node, const Question& question) {
    std::vector<Opening> open = openings_of(node);
    std::erase_if(open, [&](const Opening& p) { return !question.passes(graph().find(p.target)->flags); });
    return open;
}

std::vector<Stretch> Ground::walls(const Node& node, const Question& question) {
    std::vector<Opening> open = open_ones(node, question);
    std::ranges::sort(open, {}, &Opening::from);
    std::vector<Stretch> walls;
    for (std::size_t rank = 0; rank < node.corners.size(); ++rank) {
        const std::uint8_t edge = edge_at(node, rank);
        double covered = 0;
        for (const Opening& opening : open) {
            if (opening.edge != edge) continue;
            if (opening.from > covered) walls.push_back({edge, covered, opening.from});
            covered = std::max(covered, opening.to);
        }
        if (covered < 1) walls.push_back({edge, covered, 1});
    }
    return walls;
}

bool Ground::outgrows_nodes(const Question& question, Spot centre, double radius) {
    return question.max_nodes != unlimited &&
           flood(question, centre, radius, question.max_nodes).size() > question.max_nodes;
}

bool is_on_rim(Spot spot, const Node& node, double leeway) {
    return distance(spot, node, {nearest_edge(spot, node)}) <= leeway;
}

double fan_from(const Point& a, const Point& b, const Outline& corners) {
    double area = 0;
    for (const Point& c : corners)
        area += (double{b.x} - a.x) * (double{c.z} - a.z) - (double{b.z} - a.z) * (double{c.x} - a.x);
    return area;
}

double signed_area(const Node& node) {
    double twice = 0;
    for (std::size_t i = 2; i < node.corners.size(); ++i)
        twice += fan_from(node.corners[i - 1], node.corners[i], {node.corners[0]});
    return twice / 2;
}

bool has_detached_neighbour(const Graph& graph, std::span<const Ref> polygons, Detached kind,
                            const LinkTest& matters) {
    const auto is_detached = [&](const Node& node, const Link& link) {
        const Node* const beyond = graph.find(link.target);
        if (beyond == nullptr || beyond->off_mesh || (matters && !matters(node, link))) return false;
        if (node.off_mesh) return distance(spot_of(link.landing), *beyond) > 2 * float_step_at(*beyond);
        const Point& a = node.corners[link.edge];
        const Point& b = second_corner(node, link.edge);
        const double rounding = 2 * float_step_at(node);
        // Rounding may have folded a sliver.
        const double least = rounding * length(node, {link.edge});
        const auto [one, other] =
            std::minmax({fan_from(a, b, node.corners), fan_from(a, b, beyond->corners)});
        if (kind == Detached::elsewhere_or_folded_back && (one >= -least || other <= least)) return true;
        const auto is_shared = [&](double share) {
            return is_on_rim(spot_on(node, link.edge, share), *beyond, rounding);
        };
        return link.side == no_side && !std::ranges::all_of(std::array{0.0, 0.5, 1.0}, is_shared);
    };
    return std::ranges::any_of(polygons, [&](Ref ref) {
        const Node* const node = graph.find(ref);
        return node != nullptr &&
               std::ranges::any_of(node->links, [&](const Link& link) { return is_detached(*node, link); });
    });
}

}  // namespace vicinity::oracle
