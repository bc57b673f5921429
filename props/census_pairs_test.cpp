// What byte format 2 reaches. A fault often needs two rare things at once, so each pair of features is
// counted. A feature is seen in the world that was made, and never taken from the generator's word.

#include <algorithm>
#include <set>
#include <tuple>

#include "harness/check/runner.hpp"
#include "harness/generate/choices.hpp"
#include "harness/oracle/reference_search.hpp"
#include "props/census.hpp"
#include "props/engine.hpp"

namespace vicinity::props::census_pairs_test {
namespace {

using model::Point;

const std::vector<std::string> features{
    "far",      "filter",    "off-mesh link", "detail mesh",          "seam", "part-open edge", "stray",
    "near tie", "17 layers", "8 reloads",     "64 polygons in a tile"};
const std::vector<std::string> extremes{"stray to +x", "stray to -x", "stray to +z",   "stray to -z",
                                        "33 layers",   "salt wraps",  "1,023 reloads", "ref restored"};

class FeatureSurvey {
public:
    explicit FeatureSurvey(const model::WorldCase& world) : settings_(world.settings) {
        note("far", std::max(std::abs(settings_.origin.x), std::abs(settings_.origin.z)) >= 4096);
        for (const model::Step& step : world.steps) {
            if (const auto* add = std::get_if<model::AddTile>(&step)) note_tile(*add);
        }
    }

    void watch(const check::Moment& moment) {
        if (moment.judged != nullptr) note_question(*moment.graph, moment.judged->question);
    }

    bool has(const std::string& feature) const { return seen_.contains(feature); }

private:
    void note(const char* feature, bool seen) {
        if (seen) seen_.insert(feature);
    }

    void note_tile(const model::AddTile& add) {
        const model::Tile& tile = add.tile;
        const std::uint64_t reloads = loads_[{tile.x, tile.y, tile.layer}]++;
        note("8 reloads", reloads >= 8);
        note("1,023 reloads", reloads >= 1023);
        note("salt wraps", reloads + 1 >= std::uint64_t{1} << settings_.salt_bits);
        note("ref restored", add.restores.has_value());
        note("17 layers", tile.layer >= 16);
        note("33 layers", tile.layer >= 32);
        note("64 polygons in a tile", tile.polygons.size() >= 64);
        for (const model::Polygon& polygon : tile.polygons) {
            note("detail mesh", !polygon.detail_triangles.empty());
            for (std::size_t i = 0; i < polygon.corners.size(); ++i)
                note_corner(tile, polygon.corners[i], polygon.edges[i]);
        }
    }

    void note_corner(const model::Tile& tile, const Point& corner, const model::Edge& edge) {
        const double x = (double{corner.x} - settings_.origin.x) / settings_.tile_width - tile.x;
        const double z = (double{corner.z} - settings_.origin.z) / settings_.tile_depth - tile.y;
        note("stray to +x", x > 2);
        note("stray to -x", x < -1);
        note("stray to +z", z > 2);
        note("stray to -z", z < -1);
        note("stray", std::max(std::abs(x - 0.5), std::abs(z - 0.5)) > 1.5);
        if (edge.kind != model::Edge::Kind::border) return;
        const double gap = edge.to % 4 == 0 ? (x - std::round(x)) * settings_.tile_width
                                            : (z - std::round(z)) * settings_.tile_depth;
        note("seam", std::abs(gap) > 0.003 && std::abs(gap) < 0.011);
    }

    void note_question(const model::Graph& graph, model::Question question) {
        for (const model::Node& node : graph.nodes) {
            for (const model::Link& link : node.links) {
                note("off-mesh link", node.off_mesh && link.edge == 1);
                note("part-open edge", link.from != 0 || link.to != 255);
            }
        }
        if (!(question.radius > 0 && question.radius < 1e30F)) return;
        oracle::ReferenceSearch reference(graph, settings_.tolerance);
        const float radius = question.radius;
        question.radius = generate::nudged(radius, -2);
        const model::Answer narrower = reference.run(question).answer;
        question.radius = generate::nudged(radius, 2);
        const model::Trace wider = reference.run(question);
        note("near tie", narrower != wider.answer);
        note("filter",
             std::ranges::count(wider.visits, model::Outcome::filtered, &model::Visit::outcome) > 0);
    }

    model::Settings settings_;
    std::map<std::tuple<int, int, int>, std::uint64_t> loads_;
    std::set<std::string> seen_;
};

TEST(Census, WorldsOfVersion2ReachEveryPairOfFeatures) {
    const subjects::Subject& subject = subjects::subject_named("vicinity");
    Census census;
    const auto count = [&](const model::Case& tried) {
        census.next_case();
        FeatureSurvey survey(std::get<model::WorldCase>(tried.body));
        const check::Verdict verdict =
            check::run_case(tried, subject, [&](const check::Moment& moment) { survey.watch(moment); });
        if (const check::Failure* failure = verdict.first_not({})) throw check::Stop{*failure};
        for (const std::string& extreme : extremes) census.note(extreme, survey.has(extreme), Census::rare);
        for (auto a = features.begin(); a != features.end(); ++a) {
            for (auto b = std::next(a); b != features.end(); ++b)
                census.note(*a + " and " + *b, survey.has(*a) && survey.has(*b), Census::rare);
        }
    };
    expect_law_of_generated("neighbourhood", 4000, subject, count, 2);
    if (!HasFailure())
        census.expect_every_kind(extremes.size() + features.size() * (features.size() - 1) / 2);
}

}  // namespace
}  // namespace vicinity::props::census_pairs_test
