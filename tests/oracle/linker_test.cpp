#include "harness/oracle/linker.hpp"

#include <cmath>

#include <gtest/gtest.h>

namespace vicinity::oracle::linker_test {
namespace {

using model::Edge;
using model::Graph;
using model::no_side;
using model::Point;
using model::Ref;
using model::Tile;
using Kind = LinkFault::Kind;
using Kinds = std::vector<Kind>;
using JudgedLinks = std::vector<model::Link>;

/// The first refs that the default settings give.
constexpr Ref first = 1 << 16;
constexpr Ref second = first + (1 << 10);
constexpr Ref third = second + (1 << 10);

/// 4 wide, with borders to -x (edge 0) and +x (edge 2), and rising along z.
model::Polygon strip(float x, float z0, float z1, float y = 0, float rise = 0) {
    return {{{x, y, z0}, {x, y + rise, z1}, {x + 4, y + rise, z1}, {x + 4, y, z0}},
            {{Edge::Kind::border, 4}, {}, {Edge::Kind::border, 0}, {}}};
}

Linker linked(const std::vector<Tile>& tiles) {
    Linker linker({});
    for (const Tile& tile : tiles) EXPECT_TRUE(linker.add(tile));
    return linker;
}

Graph graph_of(const Linker& linker) {
    return linker.judge({}, Precision::full).right;
}

Kinds kinds(const Linker& linker, const Graph& claimed, Precision precision = Precision::full) {
    Kinds all;
    for (const LinkFault& fault : linker.judge(claimed, precision).faults) all.push_back(fault.kind);
    return all;
}

/// The links from a 4 by 4 square, whose tile climbs 0.5, to a polygon whose tile climbs 0.25.
JudgedLinks links_east_to(const model::Polygon& east) {
    const Linker linker = linked({{0, 0, 0, 0.5F, {strip(-4, 0, 4)}}, {1, 0, 0, 0.25F, {east}}});
    const LinkVerdict verdict = linker.judge({}, Precision::full);
    EXPECT_EQ(verdict.abstentions, 0U);
    return verdict.right.nodes[0].links;
}

TEST(OracleRefs, ReuseTheLastFreedSlotWithANewSalt) {
    Linker linker({.salt_bits = 2, .tile_bits = 2, .polygon_bits = 4});
    EXPECT_EQ(linker.add({0}, 0xd0), 0xd0U);
    EXPECT_FALSE(linker.add({1}, 0x50)) << "the slot is taken";
    EXPECT_FALSE(linker.add({0})) << "the place is taken";
    EXPECT_FALSE(linker.add({.x = 1, .connections = std::vector<model::Connection>(17)}));
    EXPECT_EQ(linker.add({1}), 0x40U);
    EXPECT_EQ(linker.add({2}), 0x60U);
    EXPECT_EQ(linker.add({3}), 0x70U);
    EXPECT_FALSE(linker.add({4}));

    EXPECT_TRUE(linker.remove(0x40));
    EXPECT_TRUE(linker.remove(0xd0));
    EXPECT_FALSE(linker.remove(0xd0));
    EXPECT_EQ(linker.add({0}), 0x50U) << "salt 3 wraps to 1";
    EXPECT_EQ(linker.add({1}), 0x80U);
}

TEST(OracleBorder, RoundsHalvesUp) {
    EXPECT_EQ(links_east_to(strip(0, 1, 2)), (JudgedLinks{{second, 2, 0, 128, 191}}));
}

TEST(OracleBorder, JudgesExactEqualities) {
    EXPECT_EQ(links_east_to(strip(0, 0, 4, 0.5F)).size(), 1U);
    EXPECT_EQ(links_east_to(strip(0, 0, 4, std::nextafter(0.5F, 1.0F))).size(), 0U);
    EXPECT_EQ(links_east_to(strip(0.01F, 0, 4)).size(), 1U);
    EXPECT_EQ(links_east_to(strip(std::nextafter(0.01F, 1.0F), 0, 4)).size(), 0U);
    EXPECT_EQ(links_east_to(strip(0, -1, 0.02F)).size(), 0U);
    EXPECT_EQ(links_east_to(strip(0, -1, std::nextafter(0.02F, 1.0F))).size(), 1U);
}

TEST(OracleBorder, ComparesHeightsAtTheShrunkEnds) {
    EXPECT_EQ(links_east_to(strip(0, 0, 4, -9, 18)).size(), 1U);
    EXPECT_EQ(links_east_to(strip(0, 0, 4, 0.48F, 4)).size(), 1U);
    EXPECT_EQ(links_east_to(strip(0, 0, 4, 0.495F, 4)).size(), 0U);
}

TEST(OracleBorder, AbstainsOnSlopesExactlyAtTheLimit) {
    const Linker linker =
        linked({{0, 0, 0, 0.5F, {strip(0, 0, 3, 0, 1)}}, {1, 0, 0, 0.5F, {strip(4, 0, 3, 1, 1)}}});
    Graph claimed = graph_of(linker);
    claimed.nodes[0].links = {{second, 2, 0}};
    const LinkVerdict verdict = linker.judge(claimed, Precision::full);
    EXPECT_TRUE(verdict.faults.empty());
    EXPECT_EQ(verdict.abstentions, 2U);
    EXPECT_EQ(verdict.right.nodes, claimed.nodes);
}

/// A square that faces two strips in the next cell, and one in another layer of its own cell.
struct OracleFaults : testing::Test {
    Linker linker = linked({{0, 0, 0, 1, {strip(0, 0, 4)}},
                            {1, 0, 0, 1, {strip(4, 0, 1), strip(4, 1, 4)}},
                            {0, 0, 1, 1, {strip(-4, 0, 4)}}});
    Graph right = graph_of(linker);
    Graph claimed = right;
    JudgedLinks& links = claimed.nodes[0].links;

    void expect(const Kinds& expected, Precision precision = Precision::full) const {
        EXPECT_EQ(kinds(linker, claimed, precision), expected);
        EXPECT_EQ(linker.judge(claimed, precision).right.nodes, right.nodes);
    }
};

TEST_F(OracleFaults, NoneWhenLaterLinksComeFirst) {
    EXPECT_EQ(links, (JudgedLinks{{third, 0, 4}, {second + 1, 2, 0, 0, 191}, {second, 2, 0, 191, 255}}));
    expect({});
}

TEST_F(OracleFaults, Missing) {
    links.erase(links.begin() + 1);
    expect({Kind::missing});
    expect({Kind::missing}, Precision::single);
}

TEST_F(OracleFaults, Extra) {
    links.push_back(links[0]);
    expect({Kind::extra});
}

TEST_F(OracleFaults, WrongOrder) {
    std::swap(links[1], links[2]);
    expect({Kind::wrong_order});
}

TEST_F(OracleFaults, WrongPortalUnlessWithinDetoursStep) {
    links[1].to = 192;
    expect({Kind::wrong_portal});
    EXPECT_EQ(linker.judge(claimed, Precision::single).right.nodes, claimed.nodes);
    links[1].to = 190;
    expect({Kind::wrong_portal}, Precision::single);
}

TEST_F(OracleFaults, WrongPolygon) {
    claimed.nodes[0].flags = 2;
    expect({Kind::wrong_polygon});
    EXPECT_TRUE(linker.set_flags(first, 2));
    EXPECT_FALSE(linker.set_flags(first + 1, 2));
    EXPECT_EQ(kinds(linker, claimed), Kinds{});
}

TEST_F(OracleFaults, LeftoversOfARemovedTile) {
    EXPECT_TRUE(linker.remove(third));
    EXPECT_EQ(kinds(linker, claimed), (Kinds{Kind::extra, Kind::wrong_polygon}));
}

/// Where a start lands on two strips side by side, the second of which rises by 4.
JudgedLinks landings(Point start, float radius) {
    const Linker linker =
        linked({{0, 0, 0, 0.5F, {strip(0, 0, 4), strip(0, 4, 8, 0, 4)}, {{start, {99, 0, 99}, radius}}}});
    const LinkVerdict verdict = linker.judge({}, Precision::full);
    EXPECT_EQ(verdict.abstentions, 0U);
    return verdict.right.nodes[2].links;
}

JudgedLinks start_at(Ref target, Point landing) {
    return {{target, 0, no_side, 0, 255, landing}};
}

TEST(OracleLanding, TakesTheNearestWithinRadiusAndClimb) {
    EXPECT_EQ(landings({1, 0.5F, 1}, 0), start_at(first, {1, 0, 1}));
    EXPECT_EQ(landings({1, 0.51F, 1}, 0), JudgedLinks{});
    EXPECT_EQ(landings({1, 2, 6}, 9), start_at(first + 1, {1, 2, 6}));
    EXPECT_EQ(landings({1, 0, 7}, 9), start_at(first + 1, {1, 3, 7}));
    EXPECT_EQ(landings({5, 1, 5}, 1), start_at(first + 1, {4, 1, 5}));
    EXPECT_EQ(landings({5, 1, 5}, std::nextafter(1.0F, 0.0F)), JudgedLinks{});
    EXPECT_EQ(landings({-3, 0, -4}, 5), start_at(first, {0, 0, 0}));
}

TEST(OracleLanding, ReachesTheDetailMeshAndLandsOnIt) {
    model::Polygon hollow = strip(0, 0, 4);
    hollow.detail_points = {{2, -4, 2}};
    hollow.detail_triangles = {{0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}};
    const auto landing_of = [&hollow](Point start) {
        return graph_of(linked({{0, 0, 0, 0.5F, {hollow}, {{start, {99, 0, 99}, 0.25F}}}})).nodes[1].links;
    };
    EXPECT_EQ(landing_of({2, -3.75F, 2}), start_at(first, {2, -4, 2}));
    EXPECT_EQ(landing_of({2, -4.75F, 2}), JudgedLinks{});
    EXPECT_EQ(landing_of({2, 0.75F, 2}), JudgedLinks{});
}

TEST(OracleLanding, ATieIsAFreeChoiceButNothingElseIs) {
    const Point start{1, 0, 4};
    const Linker linker =
        linked({{0, 0, 0, 1, {strip(0, 0, 4), strip(0, 4, 8), strip(0, 5, 9)}, {{start, {99}, 2}}}});
    const auto claim = [&](Ref polygon, Point landing) {
        Graph claimed = graph_of(linker);
        claimed.nodes[0].links.clear();
        claimed.nodes[polygon].links = {{first + 3, 0xff, no_side, 0, 255, landing}};
        claimed.nodes[3].links = start_at(first + polygon, landing);
        return claimed;
    };
    EXPECT_EQ(kinds(linker, claim(0, start)), Kinds{});
    EXPECT_EQ(kinds(linker, claim(1, start)), Kinds{});
    EXPECT_EQ(linker.judge(claim(1, start), Precision::full).abstentions, 0U);
    EXPECT_EQ(kinds(linker, claim(0, {1, 0.001F, 4})), Kinds(2, Kind::wrong_portal));
    EXPECT_EQ(kinds(linker, claim(2, {1, 0, 5})),
              (Kinds{Kind::missing, Kind::extra, Kind::missing, Kind::extra}));
    EXPECT_EQ(kinds(linker, claim(1, start), Precision::single), Kinds{});
    EXPECT_EQ(kinds(linker, claim(2, {1, 0, 5}), Precision::single).size(), 4U);
}

TEST(OracleLanding, AnEndLandsInEachLayerOnceItsStartHas) {
    const model::Connection jump{{1, 0, 1}, {5, 0, 5}, 1, true, 1};
    const model::Connection one_way{{2, 0, 2}, {5, 0, 5}, 1, false, 1};
    const model::Connection adrift{{1, 9, 1}, {5, 0, 5}, 1, true, 1};
    const Graph graph = graph_of(linked({{1, 1, 0, 0, {strip(4, 4, 8)}},
                                         {1, 1, 1, 0, {strip(4, 4, 8, 1)}},
                                         {0, 0, 0, 1, {strip(0, 0, 4)}, {jump, one_way, adrift}}}));
    EXPECT_EQ(graph.find(third + 1)->links, (JudgedLinks{{first, 1, 1, 0, 255, {5, 0, 5}},
                                                         {second, 1, 1, 0, 255, {5, 1, 5}},
                                                         {third, 0, no_side, 0, 255, {1, 0, 1}}}));
    EXPECT_EQ(graph.find(second)->links, (JudgedLinks{{third + 1, 0xff, 5, 0, 255, {5, 1, 5}}}));
    EXPECT_EQ(graph.find(third)->links.size(), 2U);
    EXPECT_EQ(graph.find(third + 3)->links, JudgedLinks{});
}

}  // namespace
}  // namespace vicinity::oracle::linker_test
