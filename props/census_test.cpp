// What the generators of byte format 1 reach.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "harness/check/runner.hpp"
#include "harness/oracle/reference_search.hpp"
#include "harness/subjects/convert.hpp"
#include "harness/targets/neighbourhood/neighbourhood.hpp"
#include "props/census.hpp"
#include "props/engine.hpp"

namespace vicinity::props::census_test {
namespace {

using model::Point;
using model::Ref;

double cross(const Point& a, const Point& b, const Point& c) {
    return (double{b.x} - a.x) * (double{c.z} - a.z) - (double{b.z} - a.z) * (double{c.x} - a.x);
}

void note_shape(const model::Outline& corners, std::set<std::string>& kinds) {
    double twice_area = 0;
    double longest = 0;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const Point& a = corners[i];
        const Point& b = corners[(i + 1) % corners.size()];
        twice_area += cross(corners[0], a, b);
        longest = std::max<double>(longest, std::hypot(b.x - a.x, b.z - a.z));
        if (a.x != b.x && a.z != b.z) kinds.insert("an edge along no axis");
        if (a.y != b.y) kinds.insert("a ramp");
        if (cross(a, b, corners[(i + 2) % corners.size()]) == 0) kinds.insert("a collinear corner");
    }
    if (twice_area != 0 && std::abs(twice_area) < longest * longest / 16) kinds.insert("a sliver");
    kinds.insert(std::to_string(corners.size()) + " corners");
}

/// By Euler's formula: the edges close more loops than there are polygons to fill them.
bool has_hole(const model::Tile& tile) {
    std::map<std::tuple<float, float, float>, std::size_t> numbers;
    std::set<std::pair<std::size_t, std::size_t>> edges;
    const auto number = [&](const Point& p) {
        return numbers.try_emplace({p.x, p.y, p.z}, numbers.size()).first->second;
    };
    for (const model::Polygon& polygon : tile.polygons) {
        std::size_t previous = number(polygon.corners.back());
        for (const Point& corner : polygon.corners) {
            const std::size_t next = number(corner);
            if (next != previous) edges.emplace(std::min(previous, next), std::max(previous, next));
            previous = next;
        }
    }
    std::vector<std::size_t> joined(numbers.size());
    std::iota(joined.begin(), joined.end(), 0);
    std::size_t loops = 0;
    for (auto [a, b] : edges) {
        while (joined[a] != a) a = joined[a];
        while (joined[b] != b) b = joined[b];
        loops += a == b ? 1 : 0;
        joined[b] = a;
    }
    return loops > tile.polygons.size();
}

/// Looks at one world: at its steps, and then at each moment of its run.
class Survey {
public:
    Survey(Census& census, const model::WorldCase& world) : census_(census), settings_(world.settings) {
        note_settings();
        note_steps(world.steps);
    }

    void watch(const check::Moment& moment) {
        const model::Graph& graph = *moment.graph;
        if (moment.judged != nullptr)
            return note_query(graph, moment.judged->question,
                              {moment.judged->ruling.expected, moment.judged->ruling.visits});
        for (const auto& [from, to] : off_mesh_crossings_) {
            const bool one_is_gone = (graph.find(from) == nullptr) != (graph.find(to) == nullptr);
            census_.note("one tile of an off-mesh link removed", one_is_gone, Census::rare);
        }
        for (const model::Node& node : graph.nodes) note_links(node);
        note_pile(graph);
    }

private:
    Ref tile_of(Ref ref) const { return ref >> settings_.polygon_bits; }
    bool has_wide_refs() const {
        return settings_.salt_bits + settings_.tile_bits + settings_.polygon_bits > 32;
    }
    bool lies_at(float offset) const {
        return std::abs(settings_.origin.x) == offset || std::abs(settings_.origin.z) == offset;
    }

    void note_settings() {
        census_.note("an offset of 10^6", lies_at(1e6F));
        census_.note("no offset", settings_.origin == Point{});
        census_.note("metres", settings_.tile_width >= 4 && settings_.tile_width <= 16);
        census_.note("centimetres", settings_.tile_width >= 400);
        census_.note("32-bit refs", !has_wide_refs());
    }

    void note_tile(const model::Tile& tile) {
        std::set<std::string> kinds;
        bool strays = false;
        for (const model::Polygon& polygon : tile.polygons) {
            note_shape(polygon.corners, kinds);
            const Point& corner = polygon.corners.front();
            const double across = (double{corner.x} - settings_.origin.x) / settings_.tile_width - tile.x;
            const double along = (double{corner.z} - settings_.origin.z) / settings_.tile_depth - tile.y;
            strays |= std::max(std::abs(across - 0.5), std::abs(along - 0.5)) > 2;
        }
        for (const char* kind : {"3 corners", "4 corners", "5 corners", "6 corners", "an edge along no axis",
                                 "a ramp", "a collinear corner", "a sliver"})
            census_.note(kind, kinds.contains(kind));
        census_.note("a hole", has_hole(tile));
        census_.note("a tile far from its cell", strays, Census::rare);
        census_.note("a second layer", tile.layer > 0);
        census_.note("a 64-bit tile with an even vertex count",
                     has_wide_refs() && subjects::to_library(tile).vertices.size() % 2 == 0);
    }

    void note_steps(const std::vector<model::Step>& steps) {
        std::map<std::uint32_t, const model::Tile*> present;
        std::map<std::uint32_t, const model::Tile*> removed;
        std::set<std::uint32_t> replaced_by_fewer;
        for (const model::Step& step : steps) {
            census_.note("flags changed", std::holds_alternative<model::SetFlags>(step));
            if (const auto* remove = std::get_if<model::RemoveTile>(&step))
                removed.insert(present.extract(remove->id));
            if (const auto* ask = std::get_if<model::Ask>(&step)) {
                census_.note("an old ref of a tile replaced by a smaller one",
                             replaced_by_fewer.contains(ask->place.tile), Census::rare);
            }
            const auto* add = std::get_if<model::AddTile>(&step);
            if (add == nullptr) continue;
            const model::Tile& tile = add->tile;
            note_tile(tile);
            for (const auto& [id, old] : removed) {
                census_.note("a tile removed and added again", *old == tile);
                if (old->x == tile.x && old->y == tile.y && tile.polygons.size() < old->polygons.size())
                    replaced_by_fewer.insert(id);
            }
            for (const auto& [id, other] : present) {
                const bool at_corner = std::abs(other->x - tile.x) == 1 && std::abs(other->y - tile.y) == 1;
                census_.note("tiles that touch at a corner, at 470,000", at_corner && lies_at(470000));
            }
            present[add->id] = &tile;
        }
    }

    void note_links(const model::Node& node) {
        int widest_fan = 0;
        bool partial = false;
        bool narrow = false;
        bool doubled = false;
        for (const model::Link& link : node.links) {
            if (node.off_mesh) {
                const bool crosses = tile_of(link.target) != tile_of(node.ref);
                if (crosses) off_mesh_crossings_.emplace(node.ref, link.target);
                census_.note("an off-mesh link inside a tile", link.edge == 1 && !crosses);
                census_.note("an off-mesh link across tiles", link.side != model::no_side, Census::rare);
                census_.note("an off-mesh link across layers", crosses && link.side == model::no_side,
                             Census::rare);
            }
            if (link.side == model::no_side || node.off_mesh || link.edge == 0xff) continue;
            partial |= link.from != 0 || link.to != 255;
            narrow |= link.to - link.from <= 255 / 4;
            int fan = 0;
            for (const model::Link& other : node.links) {
                fan += other.edge == link.edge ? 1 : 0;
                doubled |= &other != &link && other.target == link.target;
            }
            widest_fan = std::max(widest_fan, fan);
        }
        if (widest_fan == 0 && node.links.size() <= 4) return;
        census_.note("a partial portal", partial);
        census_.note("a long border edge facing a short one", narrow);
        census_.note("two links to one neighbour", doubled);
        census_.note("a border edge facing several polygons", widest_fan > 1);
        census_.note("a border edge facing 5 or more", widest_fan >= 5, Census::rare);
        census_.note("a polygon with more than 4 links", node.links.size() > 4);
        census_.note("a polygon with more than 8 links", node.links.size() > 8, Census::rare);
    }

    /// One large polygon stands for all: trying every pair would take too long.
    void note_pile(const model::Graph& graph) {
        if (graph.nodes.empty()) return;
        const auto size_of = [](const model::Node& node) {
            return node.off_mesh ? 0 : std::abs(cross(node.corners[0], node.corners[1], node.corners[2]));
        };
        const model::Node& largest = *std::ranges::max_element(graph.nodes, {}, size_of);
        oracle::ReferenceSearch reference(graph, settings_.tolerance);
        int others = 0;
        for (const model::Node& node : graph.nodes)
            others += &node != &largest && !node.off_mesh && reference.overlap(largest, node) ? 1 : 0;
        census_.note("a polygon that overlaps more than 16", others > 16, Census::rare);
    }

    void note_query(const model::Graph& graph, const model::Question& query, const model::Trace& expected) {
        unsigned outcomes = 0;
        bool spiral = false;
        bool stacked = false;
        for (const model::Visit& visit : expected.visits) {
            outcomes |= 1U << static_cast<unsigned>(visit.outcome);
            if (visit.outcome != model::Outcome::overlaps) continue;
            (tile_of(visit.under) == tile_of(visit.target) ? spiral : stacked) = true;
        }
        for (std::uint8_t i = 0; i <= static_cast<std::uint8_t>(model::Outcome::no_room); ++i)
            census_.note("a link's outcome: " + std::string(model::outcome_names.at(i)),
                         (outcomes >> i & 1) != 0);
        census_.note("a spiral: dropped under its own tile", spiral);
        census_.note("stacked floors: dropped under another tile", stacked);

        const model::Node* const start = graph.find(query.start);
        const Point& centre = query.centre;
        census_.note("an answer past 64 polygons", expected.answer.found.size() > 64, Census::rare);
        census_.note("a start that names nothing", start == nullptr);
        census_.note("an off-mesh start", start != nullptr && start->off_mesh);
        census_.note("a NaN centre", std::isnan(centre.x) || std::isnan(centre.y) || std::isnan(centre.z),
                     Census::rare);
    }

    Census& census_;
    model::Settings settings_;
    std::set<std::pair<Ref, Ref>> off_mesh_crossings_;
};

TEST(Census, WorldsReachEveryKind) {
    const subjects::Subject& subject = subjects::subject_named("vicinity");
    Census census;
    expect_law_of_generated(
        "neighbourhood", 2000, subject,
        [&](const model::Case& tried) {
            census.next_case();
            Survey survey(census, std::get<model::WorldCase>(tried.body));
            const check::Verdict verdict =
                check::run_case(tried, subject, [&](const check::Moment& moment) { survey.watch(moment); });
            if (const check::Failure* failure = verdict.first_not({})) throw check::Stop{*failure};
        },
        1);
    if (!HasFailure()) census.expect_every_kind(47);
}

TEST(Census, PoolsReachEveryKind) {
    Census census;
    expect_law_of_generated("node_pool", 10000, subjects::subject_named("vicinity"),
                            [&](const model::Case& tried) {
                                const auto& pool = std::get<model::PoolCase>(tried.body);
                                std::set<std::pair<std::uint32_t, std::uint8_t>> keys;
                                std::size_t most_keys = 0;
                                for (const model::PoolStep& step : pool.steps) {
                                    if (step.kind == model::PoolStep::Kind::clear) keys.clear();
                                    if (step.kind == model::PoolStep::Kind::get)
                                        keys.emplace(step.ref, step.state);
                                    most_keys = std::max({most_keys, keys.size(), std::size_t{step.count}});
                                }
                                census.next_case();
                                census.note("a full pool", pool.capacity > 0 && most_keys > pool.capacity);
                                census.note("65,535 nodes", pool.capacity == 65535, Census::rare);
                                census.note("65,536 nodes", pool.capacity == 65536, Census::rare);
                                census.note("64-bit refs", pool.ref_bits == 64);
                                census.note("one bucket", pool.buckets == 1);
                            });
    census.expect_every_kind(5);
}

}  // namespace
}  // namespace vicinity::props::census_test
