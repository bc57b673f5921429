#include "vicinity/oracle/ground.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "vicinity/oracle/link_constants.hpp"

namespace vicinity::oracle {
namespace {

using model::Node;
using model::Point;

/// Detour's order starts with the last edge.
std::uint8_t edge_at(const Node& node, std::size_t rank) {
    return static_cast<std::uint8_t>((rank + node.corners.size() - 1) % node.corners.size());
}

/// What a link would open if it led to one edge of its target.
struct Pairing {
    double misfit;  ///< in 255ths
    std::size_t index;
    std::uint8_t facing_edge;
    Passage passage;
};

std::optional<Pairing> pair_edges(const Node& node, const model::Link& link, std::size_t index,
                                  const Node& target, std::uint8_t facing_edge) {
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
    Passage passage{{link.edge, std::min(share(low), share(high)), std::max(share(low), share(high))},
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
        passage.own[end] = on_edge(a, b, at);
        passage.facing[end] = on_edge(c, d, at);
        passage.rise[end] = height_at(c, d, at) - height_at(a, b, at);
        passage.apart = std::max(passage.apart, distance(passage.own[end], passage.facing[end]));
    }
    if (gap > 0 && a.*across == b.*across && c.*across == d.*across) {
        passage.seam = {spot(a.*across, low), spot(a.*across, high), spot(c.*across, high),
                        spot(c.*across, low)};
    }
    // On a long edge, 8 bits cannot tell the linked edge from a scrap beside it that no linker would take.
    const bool linkable = high - low > 1.99 * slack && std::abs(gap) < 1.01 * slack;
    const double misfit = std::abs(255 * passage.from - std::min(link.from, link.to)) +
                          std::abs(255 * passage.to - std::max(link.from, link.to)) + (linkable ? 0 : 4);
    return Pairing{misfit, index, facing_edge, std::move(passage)};
}

/// The best fits choose first, and no two links of an edge take the same facing edge.
void settle_pairings(std::vector<Pairing> pairings, Openings openings, std::vector<Passage>& passages) {
    std::ranges::sort(pairings, {},
                      [](const Pairing& p) { return std::tuple(p.misfit, p.index, p.facing_edge); });
    std::vector<const Pairing*> taken;
    for (const Pairing& pairing : pairings) {
        const bool clashes = std::ranges::any_of(taken, [&](const Pairing* other) {
            return other->index == pairing.index || (other->passage.edge == pairing.passage.edge &&
                                                     other->passage.target == pairing.passage.target &&
                                                     other->facing_edge == pairing.facing_edge);
        });
        if (clashes) continue;
        taken.push_back(&pairing);
        passages[pairing.index].apart = pairing.passage.apart;
        if (openings == Openings::shared) passages[pairing.index] = pairing.passage;
    }
}

}  // namespace

struct Ground::State {
    const model::Graph& graph;
    PolygonSource source;
    ClimbSource climb;
    float tolerance;
    Openings openings;
    std::unordered_map<model::Ref, std::vector<Passage>> known;

    /// Open or not.
    const std::vector<Passage>& passages_of(const Node& node) {
        const auto [entry, is_new] = known.try_emplace(node.ref);
        std::vector<Passage>& passages = entry->second;
        if (!is_new || node.off_mesh) return passages;

        std::vector<Pairing> pairings;
        for (std::size_t rank = 0; rank < node.corners.size(); ++rank) {
            for (const model::Link& link : node.links) {
                const Node* target = link.edge == edge_at(node, rank) ? graph.find(link.target) : nullptr;
                if (target == nullptr || target->off_mesh) continue;
                Passage& passage = passages.emplace_back(Passage{{link.edge}, link.target});
                if (link.side != model::no_side && openings != Openings::whole_edges) {
                    passage.from = std::min(link.from, link.to) / 255.0;
                    passage.to = std::max(link.from, link.to) / 255.0;
                }
                passage.own = {spot_on(node, link.edge, passage.from), spot_on(node, link.edge, passage.to)};
                passage.facing = passage.own;
                if (link.side == model::no_side) continue;

                const model::Edge facing{model::Edge::Kind::border,
                                         static_cast<std::uint16_t>((link.side + 4) % 8)};
                const std::vector<model::Edge>& edges = source(link.target).edges;
                for (std::size_t edge = 0; edge < edges.size(); ++edge) {
                    if (edges[edge] != facing) continue;
                    auto pairing =
                        pair_edges(node, link, passages.size() - 1, *target, static_cast<std::uint8_t>(edge));
                    if (pairing) pairings.push_back(std::move(*pairing));
                }
            }
        }
        settle_pairings(std::move(pairings), openings, passages);
        return passages;
    }

    /// Stops once it has more than `enough`.
    std::vector<const Node*> flood(const model::Question& question, Spot centre, double radius,
                                   std::size_t enough) {
        const Node* start = graph.find(question.start);
        if (start == nullptr) return {};
        std::vector<const Node*> nodes{start};
        std::unordered_set<model::Ref> seen{start->ref};
        for (const model::Link& link : start->links) {
            const Node* ground =
                start->off_mesh && distance(centre, *start) <= radius ? graph.find(link.target) : nullptr;
            if (ground != nullptr && question.passes(ground->flags) && seen.insert(link.target).second)
                nodes.push_back(ground);
        }
        for (std::size_t i = 0; i < nodes.size() && nodes.size() <= enough; ++i) {
            for (const Passage& passage : passages_of(*nodes[i])) {
                if (seen.contains(passage.target) || distance(centre, *nodes[i], passage) > radius) continue;
                const Node* target = graph.find(passage.target);
                if (!question.passes(target->flags)) continue;
                seen.insert(passage.target);
                nodes.push_back(target);
            }
        }
        return nodes;
    }
};

Ground::Ground(const model::Graph& graph, PolygonSource source, ClimbSource climb, float tolerance,
               Openings openings)
    : state_(
          std::make_unique<State>(State{graph, std::move(source), std::move(climb), tolerance, openings})) {}
Ground::Ground(Ground&&) noexcept = default;
Ground::~Ground() = default;

const model::Graph& Ground::graph() const {
    return state_->graph;
}

const model::Polygon& Ground::source(model::Ref ref) const {
    return state_->source(ref);
}

float Ground::climb_of(model::Ref ref) const {
    return state_->climb(ref);
}

double Ground::tolerance(const Node& node) const {
    return std::max<double>(state_->tolerance, 4 * float_step_at(node));
}

const std::vector<Passage>& Ground::passages(const Node& node) {
    return state_->passages_of(node);
}

std::vector<Passage> Ground::open_passages(const Node& node, const model::Question& question) {
    std::vector<Passage> open = state_->passages_of(node);
    std::erase_if(open, [&](const Passage& p) { return !question.passes(graph().find(p.target)->flags); });
    return open;
}

std::vector<Stretch> Ground::walls(const Node& node, const model::Question& question) {
    std::vector<Passage> open = open_passages(node, question);
    std::ranges::sort(open, {}, &Passage::from);
    std::vector<Stretch> walls;
    for (std::size_t rank = 0; rank < node.corners.size(); ++rank) {
        const std::uint8_t edge = edge_at(node, rank);
        double covered = 0;
        for (const Passage& passage : open) {
            if (passage.edge != edge) continue;
            if (passage.from > covered) walls.push_back({edge, covered, passage.from});
            covered = std::max(covered, passage.to);
        }
        if (covered < 1) walls.push_back({edge, covered, 1});
    }
    return walls;
}

std::vector<const Node*> Ground::flood(const model::Question& question, Spot centre, double radius) {
    return state_->flood(question, centre, radius, model::unlimited);
}

bool Ground::outgrows_nodes(const model::Question& question, Spot centre, double radius) {
    return question.max_nodes != model::unlimited &&
           state_->flood(question, centre, radius, question.max_nodes).size() > question.max_nodes;
}

}  // namespace vicinity::oracle
