#include "harness/draw/pictures.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "cli/report/report_page.hpp"
#include "harness/draw/markup.hpp"
#include "harness/targets/hash/hash.hpp"
#include "harness/targets/neighbourhood/neighbourhood.hpp"
#include "harness/targets/overlap/overlap.hpp"
#include "tests/draw/picture_fixtures.hpp"

namespace vicinity::draw::picture_test {
namespace {

using namespace model;
using namespace neighbourhood;
using namespace report;
using fixtures::square;
using hash::draw_avalanche;
using overlap::draw_overlap;

bool has(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

/// The values of every attribute that places a shape.
std::vector<std::string> placements(const std::string& svg) {
    std::vector<std::string> values;
    for (const std::string name : {" points=\"", " x=\"", " y=\"", " cx=\"", " cy=\"", " r=\""}) {
        for (auto at = svg.find(name); at != std::string::npos; at = svg.find(name, at)) {
            at += name.size();
            values.push_back(svg.substr(at, svg.find('"', at) - at));
        }
    }
    return values;
}

void expect_drawable(const std::string& svg) {
    EXPECT_EQ(find_svg_fault(svg), std::nullopt);
}

/// Square 1 has a neighbour of each kind: 2 is accepted, 3 lies over 2, 4 is too far, 5 is filtered
/// and 6 is off-mesh.
struct Crossroads {
    explicit Crossroads(float offset = 0, float side = 1) {
        graph.nodes = {square(1, {offset, 0, offset}, side),
                       square(2, {offset + side, 0, offset}, side),
                       square(3, {offset + side, 1, offset}, side),
                       square(4, {offset - side, 0, offset}, side),
                       square(5, {offset, 0, offset + side}, side),
                       {6, {{offset, 0, offset}, {offset, 0, offset - side}}, 1, true}};
        graph.nodes[0].links = {{2, 2}, {3, 2}, {4, 0}, {5, 1}, {6, 0xff}};
        query = {1, {offset + side * 0.75F, 0, offset + side * 0.75F}, side / 2};
    }

    Graph graph;
    Question query;
    Trace trace{{{{1, 0}, {2, 1}}},
                {{1, 0, 2, Outcome::accepted},
                 {1, 1, 3, Outcome::overlaps, 2},
                 {1, 2, 4, Outcome::too_far},
                 {1, 3, 5, Outcome::filtered},
                 {1, 4, 6, Outcome::off_mesh}}};

    std::string draw(const Answer* actual = nullptr) const { return draw_query(graph, query, trace, actual); }
};

TEST(SvgFaults, AreFoundInAPictureThatIsSpoilt) {
    const std::string svg = Crossroads().draw();
    expect_drawable(svg);
    for (const auto& [from, to] : {std::pair{"</svg>\n", ""},
                                   {"</title>", "</text>"},
                                   {"points=\"", "points=\"nan,"},
                                   {" cx=\"", " cx=\"999999"},
                                   {"\" fill", " fill"},
                                   {"Right answer", "a < b"},
                                   {"Right answer", "a & b"},
                                   {"<svg", " <svg"}}) {
        EXPECT_NE(find_svg_fault(std::string(svg).replace(svg.find(from), std::string(from).size(), to)),
                  std::nullopt)
            << to;
    }
}

TEST(QueryPicture, GivesTheReasonForEachNeighbour) {
    const std::string svg = Crossroads().draw();
    for (const char* part :
         {"Right answer: 2 polygons", "1, at height 0: start", "2, at height 0: in the answer",
          "3, at height 1: left out: overlaps 2", "4, at height 0: left out: too far",
          "5, at height 0: left out: filtered", ">off-mesh connection<", ">portal crossed<",
          ">portal out of reach<", ">search tree<", ">radius<", ">centre<"}) {
        EXPECT_TRUE(has(svg, part)) << part;
    }
    EXPECT_FALSE(has(svg, "missing"));
}

TEST(QueryPicture, MarksWhatAnAnswerLacksAndAdds) {
    const Answer actual{{{1, 0}, {3, 1}, {99, 98}}, false, true};
    const std::string svg = Crossroads().draw(&actual);
    for (const char* part :
         {"1 missing, 2 extra", "2, at height 0: missing", "should not be there, as it overlaps 2",
          "1 ref that the mesh does not", "The right flags: none"}) {
        EXPECT_TRUE(has(svg, part)) << part;
    }
    const Answer reversed{{{2, 1}, {1, 0}}};
    EXPECT_TRUE(has(Crossroads().draw(&reversed), "out of order"));
}

TEST(QueryPicture, IsTheSameWhereverTheWorldLies) {
    EXPECT_EQ(placements(Crossroads(1e6F).draw()), placements(Crossroads().draw()));
}

TEST(QueryPicture, CopesWithAnyFloat) {
    using Float = std::numeric_limits<float>;
    const std::vector<float> values{
        0, -1, Float::denorm_min(), Float::max(), Float::infinity(), Float::quiet_NaN()};
    for (Crossroads scene :
         {Crossroads(), Crossroads(1e38F, 1e37F), Crossroads(1e38F), Crossroads(0, 1e-44F)}) {
        scene.graph.nodes.push_back(square(7, {-1e38F, 0, -1e38F}, 3e38F));
        expect_drawable(draw_graph(scene.graph));
        for (const float x : values) {
            for (const float radius : values) {
                scene.query.centre.x = x;
                scene.query.radius = radius;
                expect_drawable(scene.draw());
            }
        }
    }
}

TEST(QueryPicture, CopesWithAnUnknownStart) {
    for (const Graph& graph : {Graph{}, Crossroads().graph}) {
        const std::string svg =
            draw_query(graph, {99}, {{{}, true}, {{99, 7, 98}, {1, 70, 2, Outcome::too_far}}});
        expect_drawable(svg);
        EXPECT_TRUE(has(svg, "0 polygons, invalid_param") && has(svg, "no polygon of this mesh"));
    }
}

TEST(Picture, OfAHugeGraphStaysSmall) {
    const Graph graph = fixtures::grid(320);
    EXPECT_LT(draw_query(graph, {1000, {39.5F, 0, 3.5F}, 1}, {{{{1000, 0}}}}).size(), 10'000U);
    Trace everything;
    for (const Node& node : graph.nodes) everything.answer.found.push_back({node.ref, node.ref - 1});
    const std::vector<Ref> marked{50'000};
    for (const std::string& svg : {draw_query(graph, {1, {}, 1e9F}, everything), draw_graph(graph, marked)}) {
        EXPECT_LT(svg.size(), 1'500'000U);
        EXPECT_TRUE(has(svg, "1,500"));
    }
    EXPECT_TRUE(has(draw_graph(graph, marked), "<title>50000,"));
}

TEST(GraphPicture, ShowsMarksPortalsAndOneWayLinks) {
    Graph graph{{square(1, {0, 0, 0}), square(2, {1, 0, 0})}};
    graph.nodes[0].links = {{2, 2, 0, 0, 128}};
    const std::vector<Ref> marked{2};
    for (const char* part : {">marked<", ">portal across a tile border<", ">no link back<", ">1<", ">2<"}) {
        EXPECT_TRUE(has(draw_graph(graph, marked), part)) << part;
    }
    graph.nodes[1].links = {{1, 0, 4}};
    EXPECT_FALSE(has(draw_graph(graph), "no link back") || has(draw_graph(graph), "marked"));
    expect_drawable(draw_graph({}, marked));
}

TEST(OverlapPicture, DrawsOutlinesOfAnySize) {
    const Outline huge = square(1, {-1e38F, 0, -1e38F}, 3e38F).corners;
    for (const Outline& other : {Outline{}, Outline{{1, 2, 3}}, huge}) {
        expect_drawable(draw_overlap({other, other}));
        EXPECT_TRUE(has(draw_overlap({huge, other}), ">a3<"));
    }
}

TEST(AvalanchePicture, IsWhiteAtOneHalf) {
    const std::string svg = draw_avalanche({{0, 0.5}, {1}}, "a < b");
    for (const char* part : {"#005493\"><title>input 0, output 0", "#ffffff\"><title>input 0, output 1",
                             "#c24800\"><title>input 1, output 0", "a &lt; b"}) {
        EXPECT_TRUE(has(svg, part)) << part;
    }
    expect_drawable(draw_avalanche({}, ""));
}

TEST(Floors, ComeFromWhatLiesOverWhat) {
    // A hillside, two storeys over its foot, and a balcony of the first storey with nothing beneath it.
    Graph graph{{square(1, {0, 0, 0}), square(2, {0.999F, 20, 0}), square(3, {0, 3, 0}), square(4, {0, 6, 0}),
                 square(5, {-1, 3, 0})}};
    graph.nodes[2].links = {{5, 0}};
    EXPECT_EQ(floors_of(graph), (std::vector<unsigned>{0, 0, 1, 2, 1}));
}

TEST(Markup, KeepsTextAndReplacesWhatXmlForbids) {
    EXPECT_EQ(escaped("<&>\"' \xc3\xa9\xf0\x9f\x8f\xb0"),
              "&lt;&amp;&gt;&quot;&#39; \xc3\xa9\xf0\x9f\x8f\xb0");
    EXPECT_EQ(escaped("\x01 \xe9< \xc0\xbc"), "&#xfffd; &#xfffd;&lt; &#xfffd;&#xfffd;");
    EXPECT_EQ(counted(1'234'567, "ref"), "1,234,567 refs");
}

TEST(ReportPage, SaysHowBadItIs) {
    AuditReport report = fixtures::two_floor_report();
    EXPECT_TRUE(has(report_page(report), "9 of 30 evenly spread questions get a wrong answer (30.0%)"));
    EXPECT_FALSE(has(report_page(report), "<img"));
    report.by_query[0].even.queries = 1'000'000;
    report.findings[0].accepted = true;
    EXPECT_TRUE(has(report_page(report), "(under 0.1%)"));
    EXPECT_TRUE(has(report_page(report), "accepted every cause"));
    EXPECT_TRUE(has(report_page({.queries = 5, .by_query = {{"move", {5, 0}}}}), "None of 5"));
    EXPECT_TRUE(has(report_page({}), "No answer was checked"));
}

TEST(ReportPage, OfAMillionPolygonsIsUnder15Megabytes) {
    AuditReport report{.queries = 1, .graph = fixtures::grid(1000)};
    for (Node& node : report.graph.nodes) node.ref += Ref{1} << 52;
    fixtures::set_wrong(report, 250, {125});
    EXPECT_LT(report_page(report).size(), 15'000'000U);
}

}  // namespace
}  // namespace vicinity::draw::picture_test
