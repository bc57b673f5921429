#include "harness/oracle/routes.hpp"

#include <queue>
#include <unordered_map>

#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/filtered_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <boost/range/iterator_range_core.hpp>

#include "harness/oracle/linker.hpp"
#include "harness/oracle/plane.hpp"

namespace vicinity::oracle {
namespace {

using namespace model;

constexpr double infinity = std::numeric_limits<double>::infinity();

struct Place3 {
    Spot spot;
    double y = 0;
};

/// An opening, or with both ends alike, a point that the line has.
using Gate = std::array<Place3, 2>;

Place3 mix(const Place3& a, const Place3& b, double share) {
    return {a.spot + (b.spot - a.spot) * share, a.y + (b.y - a.y) * share};
}

double span_of(const Place3& a, const Place3& b) {
    const Spot gap = b.spot - a.spot;
    return std::sqrt(gap.x * gap.x + gap.z * gap.z + (b.y - a.y) * (b.y - a.y));
}

double cross(Spot a, Spot b) {
    return a.x * b.z - a.z * b.x;
}

double dot(Spot a, Spot b) {
    return a.x * b.x + a.z * b.z;
}

Gate gate_of(const Node& from, const Link& link) {
    const auto [a, b, first, last] = portal_of(from, link);
    return {mix({spot_of(a), a.y}, {spot_of(b), b.y}, first / 255.0),
            mix({spot_of(a), a.y}, {spot_of(b), b.y}, last / 255.0)};
}

Place3 onto(const Point& point, const Node& node) {
    const auto [low, high] = std::ranges::minmax(node.corners, {}, &Point::y);
    return {nearest(spot_of(point), node), std::clamp(point.y, low.y, high.y)};
}

/// An end of a gate, and the shortest way there.
struct Turn {
    double travelled = infinity;
    std::size_t before = 0;
};

/// From one end, to every later one that it sees through the gates between.
void look_ahead(std::span<const Gate> gates, std::size_t from, std::vector<Turn>& turns) {
    const Spot eye = gates[from / 2][from % 2].spot;
    const auto is_left_of = [](Spot a, Spot b) { return cross(a, b) < -1e-12 * std::abs(dot(a, b)); };
    std::optional<Ends> wedge;
    for (std::size_t gate = from / 2 + 1; gate < gates.size(); ++gate) {
        Ends seen{gates[gate][0].spot - eye, gates[gate][1].spot - eye};
        for (std::size_t end = 0; end < 2; ++end) {
            const bool is_hidden =
                wedge && (is_left_of((*wedge)[0], seen[end]) || is_left_of(seen[end], (*wedge)[1]) ||
                          (cross((*wedge)[0], (*wedge)[1]) == 0 && dot((*wedge)[0], seen[end]) < 0));
            const double travelled = turns[from].travelled + std::sqrt(dot(seen[end], seen[end]));
            if (!is_hidden && travelled < turns[2 * gate + end].travelled * (1 - 1e-12))
                turns[2 * gate + end] = {travelled, from};
        }
        const Spot width = seen[1] - seen[0];
        if (width.x == 0 && width.z == 0) return;
        // A gate that the eye lies on hides nothing.
        if (!wedge && dot(seen[0], seen[1]) <= 0 &&
            std::abs(cross(seen[0], seen[1])) <= 1e-6 * dot(width, width))
            continue;
        if (cross(seen[0], seen[1]) < 0) std::swap(seen[0], seen[1]);
        if (wedge && (is_left_of((*wedge)[0], seen[1]) || is_left_of(seen[0], (*wedge)[1]))) return;
        wedge = {wedge && cross((*wedge)[0], seen[0]) < 0 ? (*wedge)[0] : seen[0],
                 wedge && cross(seen[1], (*wedge)[1]) < 0 ? (*wedge)[1] : seen[1]};
    }
}

/// The point of the gate that makes the way from `a` to `b` shortest.
Place3 crossing_of(const Gate& gate, Spot a, Spot b) {
    const Spot along = gate[1].spot - gate[0].spot;
    const double off_a = std::abs(cross(along, a - gate[0].spot));
    const double off_b = std::abs(cross(along, b - gate[0].spot));
    const Spot level = off_a + off_b > 0 ? a + (b - a) * (off_a / (off_a + off_b)) : a;
    return mix(gate[0], gate[1],
               dot(along, along) > 0
                   ? std::clamp(dot(level - gate[0].spot, along) / dot(along, along), 0.0, 1.0)
                   : 0);
}

}  // namespace

std::optional<Line> line_through(const Graph& graph, std::span<const Ref> corridor, const Question& question,
                                 const CostOf& cost_of) {
    std::vector<const Node*> nodes;
    std::vector<Gate> gates;
    for (const Ref ref : corridor) {
        const Node* const node = graph.find(ref);
        const Link* const link = nodes.empty() ? nullptr : nodes.back()->first_link(ref);
        if (node == nullptr || (link == nullptr && !nodes.empty())) return {};
        gates.push_back(nodes.empty() ? Gate{onto(question.centre, *node), onto(question.centre, *node)}
                                      : gate_of(*nodes.back(), *link));
        nodes.push_back(node);
    }
    if (nodes.empty()) return {};
    gates.push_back({onto(question.end, *nodes.back()), onto(question.end, *nodes.back())});

    std::vector<Turn> turns(2 * gates.size());
    turns[0].travelled = 0;
    for (std::size_t from = 0; from < turns.size(); ++from)
        if (turns[from].travelled < infinity) look_ahead(gates, from, turns);

    Line line;
    const auto add_point = [&](std::size_t turn, std::uint8_t flags) {
        const auto& [spot, y] = gates[turn / 2][turn % 2];
        const Point point{static_cast<float>(spot.x), static_cast<float>(y), static_cast<float>(spot.z)};
        if (flags == Waypoint::start || line.points.empty() || line.points.back().position != point)
            line.points.push_back({point, flags});
    };
    for (std::size_t to = turns.size() - 2; to != 0; to = turns[to].before) {
        add_point(to, line.points.empty() ? Waypoint::end : 0);
        const std::size_t from = turns[to].before;
        const Place3& first = gates[from / 2][from % 2];
        Place3 later = gates[to / 2][to % 2];
        for (std::size_t gate = to / 2; gate-- > from / 2;) {
            const Place3 earlier =
                gate == from / 2 ? first : crossing_of(gates[gate], first.spot, later.spot);
            line.length += span_of(earlier, later);
            line.cost += span_of(earlier, later) * cost_of(*nodes[gate]);
            later = earlier;
        }
    }
    add_point(0, Waypoint::start);
    std::ranges::reverse(line.points);
    return line;
}

/// A vertex for each node, and an edge for its first link to each other one.
struct Routes::Links : boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, const Link*> {
    using compressed_sparse_row_graph::compressed_sparse_row_graph;

    struct IsOpen {
        const Graph* graph = nullptr;
        const Question* filter = nullptr;
        const Links* links = nullptr;
        bool operator()(edge_descriptor edge) const {
            return filter->passes(graph->nodes[target(edge, *links)].flags);
        }
    };

    auto open(const Graph& graph, const Question& filter) const {
        return boost::filtered_graph<compressed_sparse_row_graph, IsOpen>(*this, {&graph, &filter, this});
    }
};

Routes::Routes(const Graph& graph) : graph_(graph) {
    std::vector<std::pair<std::size_t, std::size_t>> ends;
    std::vector<const Link*> links;
    for (const Node& node : graph.nodes) {
        for (const Link& link : node.links) {
            if (graph.find(link.target) == nullptr || node.first_link(link.target) != &link) continue;
            ends.emplace_back(&node - graph.nodes.data(), graph.find(link.target) - graph.nodes.data());
            links.push_back(&link);
        }
    }
    links_ = std::make_shared<const Links>(boost::edges_are_sorted, ends.begin(), ends.end(), links.begin(),
                                           graph.nodes.size());
}

std::vector<bool> Routes::reached_from(Ref start, const Question& filter) const {
    std::vector<boost::default_color_type> colours(graph_.nodes.size());
    boost::breadth_first_search(links_->open(graph_, filter),
                                static_cast<std::size_t>(graph_.find(start) - graph_.nodes.data()),
                                boost::color_map(colours.data()));
    return {colours.begin(), colours.end()};  // white is 0
}

std::vector<std::size_t> Routes::components(const Question& filter) const {
    std::vector<std::size_t> numbers(graph_.nodes.size());
    boost::strong_components(
        links_->open(graph_, filter),
        boost::make_iterator_property_map(numbers.begin(), boost::identity_property_map()));
    return numbers;
}

std::vector<Ref> Routes::cheapest(const Question& question, const CostOf& cost_of, double bound) const {
    struct Visit {
        Place3 at;
        const Node* into = nullptr;
        double cost = infinity;
        const Visit* before = nullptr;
    };
    const Node* const goal = graph_.find(question.goal);
    const Visit first{onto(question.centre, *graph_.find(question.start)), graph_.find(question.start), 0};
    Visit last{onto(question.end, *goal), nullptr, bound};
    std::unordered_map<const Link*, std::array<Visit, 6>> visits;
    using Waiting = std::tuple<double, double, const Visit*>;
    const auto is_later = [](const Waiting& a, const Waiting& b) { return std::get<0>(a) > std::get<0>(b); };
    std::priority_queue<Waiting, std::vector<Waiting>, decltype(is_later)> waiting(is_later);
    for (waiting.emplace(0, 0, &first); !waiting.empty() && std::get<0>(waiting.top()) < last.cost;) {
        const auto [estimate, cost, from] = waiting.top();
        waiting.pop();
        if (cost > from->cost) continue;
        const double unit = cost_of(*from->into);
        if (from->into == goal && cost + unit * span_of(from->at, last.at) < last.cost)
            last = {last.at, nullptr, cost + unit * span_of(from->at, last.at), from};
        for (const auto edge : boost::make_iterator_range(
                 out_edges(static_cast<std::size_t>(from->into - graph_.nodes.data()), *links_))) {
            const Node& next = graph_.nodes[target(edge, *links_)];
            if (!question.passes(next.flags) || (from->before != nullptr && from->before->into == &next))
                continue;
            const auto [entry, is_new] = visits.try_emplace((*links_)[edge]);
            for (std::size_t i = 0; i < entry->second.size(); ++i) {
                Visit& visit = entry->second[i];
                if (is_new) {
                    const Gate gate = gate_of(*from->into, *entry->first);
                    visit = {i < 5 ? mix(gate[0], gate[1], static_cast<double>(i) / 4)
                                   : crossing_of(gate, first.at.spot, last.at.spot),
                             &next};
                }
                const double there = cost + unit * span_of(from->at, visit.at);
                if (!(there < visit.cost * (1 - 1e-9))) continue;
                visit = {visit.at, &next, there, from};
                waiting.emplace(there + span_of(visit.at, last.at), there, &visit);
            }
        }
    }
    std::vector<Ref> corridor;
    for (const Visit* visit = last.before; visit != nullptr; visit = visit->before)
        corridor.push_back(visit->into->ref);
    std::ranges::reverse(corridor);
    return corridor;
}

}  // namespace vicinity::oracle
