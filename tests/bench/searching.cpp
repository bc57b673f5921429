// Nearest polygons and paths beside Detour's, and how long the paths are.

#include <cmath>
#include <cstdio>
#include <numeric>

#include "harness/check/target.hpp"
#include "harness/oracle/routes.hpp"
#include "harness/subjects/convert.hpp"
#include "harness/subjects/detour_mesh.hpp"
#include "harness/subjects/loaded_level.hpp"
#include "tests/bench/levels.hpp"
#include "vicinity/core/mesh/landmark_table.hpp"
#include "vicinity/core/walking.hpp"
#include "vicinity/detour/drop_in.hpp"

namespace vicinity::bench {
namespace {

constexpr int room = 4096;
constexpr std::size_t nodes = 65535;
constexpr Vec3 extents{2, 4, 2};

/// A path between two places of one island.
struct Request {
    model::Question question;
    std::array<dtPolyRef, 2> on_detour;
    Vec3 from = subjects::to_library(question.centre);
    Vec3 to = subjects::to_library(question.end);
};

/// One level on both meshes, and each way to ask it.
class Rivals {
public:
    explicit Rivals(const io::Level& level)
        : own_(level, subjects::subject_named("vicinity")), stock_(level, subjects::subject_named("detour")) {
        const std::vector<std::size_t> islands = routes.components({});
        for (const generate::Probe& probe : check::target_named("path").query->sample(graph, 2000, 1, 1)) {
            const model::Node& start = graph.nodes[probe.node];
            if (islands[probe.node] == islands[graph.find(probe.goal) - graph.nodes.data()] &&
                start.flags != 0)
                requests.push_back(
                    {{.start = start.ref, .centre = probe.centre, .end = probe.end, .goal = probe.goal},
                     {on_detour(start.ref), on_detour(probe.goal)}});
        }
    }

    std::span<const dtPolyRef> stock_path(const Request& asked, bool is_ours = false) {
        const auto [start, goal] = asked.on_detour;
        is_ours ? live_.find_path(nav_, start, goal, &asked.from.x, &asked.to.x, &filter_, refs_.data(),
                                  &count_, room)
                : query_->findPath(start, goal, &asked.from.x, &asked.to.x, &filter_, refs_.data(), &count_,
                                   room);
        return std::span(refs_).first(count_);
    }

    std::span<const PolyRef> own_path(const Request& asked, const Landmarks* with = nullptr) {
        const Path path = find_path(mesh, PolyRef{asked.question.start}, PolyRef{asked.question.goal},
                                    asked.from, asked.to, {}, scratch_, corridor_, {.landmarks = with});
        return std::span(corridor_).first(path.count);
    }

    dtPolyRef stock_nearest(const Vec3& place, bool is_ours = false) {
        dtPolyRef ref = 0;
        is_ours ? detail::nearest_on_detour(*query_, &place.x, &extents.x, &filter_, &ref, points_.data())
                : query_->findNearestPoly(&place.x, &extents.x, &filter_, &ref, points_.data());
        return ref;
    }

    void stock_request(const Request& asked) {
        query_->findPath(stock_nearest(asked.from), stock_nearest(asked.to), &asked.from.x, &asked.to.x,
                         &filter_, refs_.data(), &count_, room);
        query_->findStraightPath(&asked.from.x, &asked.to.x, refs_.data(), count_, points_.data(), nullptr,
                                 nullptr, &count_, room);
    }

    void own_request(const Request& asked, const Landmarks& with) {
        const Nearest start = find_nearest_polygon(mesh, asked.from, extents);
        const Nearest goal = find_nearest_polygon(mesh, asked.to, extents);
        const Path path = find_path(mesh, start.polygon, goal.polygon, asked.from, asked.to, {}, scratch_,
                                    corridor_, {.landmarks = &with});
        benchmark::DoNotOptimize(
            find_straight_path(mesh, std::span(corridor_).first(path.count), asked.from, asked.to, corners_)
                .count);
    }

    template <class Ref>
    double length_of(const Request& asked, std::span<const Ref> corridor) const {
        std::vector<model::Ref> refs;
        for (const Ref ref : corridor) {
            const auto given = static_cast<model::Ref>(ref);
            refs.push_back(std::is_same_v<Ref, dtPolyRef>
                               ? own_.numbering.to_subject(stock_.numbering.to_file(given))
                               : given);
        }
        const auto line = oracle::line_through(graph, refs, asked.question, alike);
        return line && refs.back() == asked.question.goal ? line->length : HUGE_VAL;
    }

private:
    dtPolyRef on_detour(model::Ref ref) const {
        return subjects::to_detour(stock_.numbering.to_subject(own_.numbering.to_file(ref)));
    }

    subjects::LoadedLevel own_;
    subjects::LoadedLevel stock_;
    const dtNavMesh& nav_ = subjects::nav_mesh_of(*stock_.world->adapted_mesh());
    subjects::QueryHandle query_ = subjects::make_query(*stock_.world->adapted_mesh(), nodes);
    dtQueryFilter filter_;
    detour::PathScratch<> live_{nodes};
    PathScratch scratch_{nodes};
    std::vector<dtPolyRef> refs_ = std::vector<dtPolyRef>(room);
    std::vector<PolyRef> corridor_ = std::vector<PolyRef>(room);
    std::vector<float> points_ = std::vector<float>(3 * room);
    std::vector<PathPoint> corners_ = std::vector<PathPoint>(room);
    int count_ = 0;

public:
    const Mesh& mesh = *own_.world->own_mesh();
    const model::Graph graph = own_.world->graph();
    const oracle::Routes routes{graph};
    const oracle::CostOf alike = [](const model::Node&) { return 1.0; };
    std::vector<Request> requests;
};

using Way = std::pair<std::string, std::function<void(const Request&)>>;
using Figures = std::map<std::string, std::vector<double>>;

/// How many times the first way's speed each other has: the medians of rounds in which they take turns.
void race(const Rivals& rivals, Figures& figures, const std::vector<Way>& ways, std::size_t rounds) {
    std::vector<std::vector<double>> times(ways.size());
    for (std::size_t turn = 0; turn < rounds * ways.size(); ++turn)
        times[turn % ways.size()].push_back(
            nanoseconds_of([&] { std::ranges::for_each(rivals.requests, ways[turn % ways.size()].second); }));
    for (std::vector<double>& each : times) std::ranges::sort(each);
    figures[ways[0].first + ", ns"].push_back(times[0][rounds / 2] /
                                              static_cast<double>(rivals.requests.size()));
    for (std::size_t i = 1; i < ways.size(); ++i)
        figures[ways[i].first].push_back(times[0][rounds / 2] / times[i][rounds / 2]);
}

/// The shortest is the least of the oracle's and of all that were found.
void count_detours(Rivals& rivals, const Landmarks& landmarks, Figures& figures) {
    std::map<std::string, double> shares;
    for (const Request& asked : rivals.requests) {
        const std::map<std::string, double> lengths{
            {"stock", rivals.length_of(asked, rivals.stock_path(asked))},
            {"live", rivals.length_of(asked, rivals.stock_path(asked, true))},
            {"own", rivals.length_of(asked, rivals.own_path(asked))},
            {"prepared", rivals.length_of(asked, rivals.own_path(asked, &landmarks))}};
        const std::vector<model::Ref> best =
            rivals.routes.cheapest(asked.question, rivals.alike, 1.02 * lengths.at("own"));
        double least = rivals.length_of<model::Ref>(asked, best);
        for (const auto& [name, length] : lengths) least = std::min(least, length);
        for (const auto& [name, length] : lengths)
            shares[name] +=
                length > 1.05 * least + 0.01 ? 100.0 / static_cast<double>(rivals.requests.size()) : 0;
    }
    for (const auto& [name, share] : shares) figures["% too long, " + name].push_back(share);
}

/// Prints each figure for each level, and then their mean.
void searching(benchmark::State& state) {
    while (state.KeepRunning()) {
        Figures figures;
        for (const io::Level& level : levels) {
            Rivals rivals(level);
            std::optional<Landmarks> landmarks;
            const auto polygons = static_cast<double>(rivals.graph.nodes.size());
            figures["polygons"].push_back(polygons);
            figures["preparing, ns a polygon"].push_back(
                nanoseconds_of([&] { landmarks.emplace(rivals.mesh); }) / polygons);
            const detail::LandmarkTable& table = detail::LandmarkTable::of(*landmarks);
            figures["preparing, bytes a polygon"].push_back(
                static_cast<double>(std::span(table.bearings).size_bytes() +
                                    std::span(table.islands).size_bytes() +
                                    std::span(table.firsts).size_bytes()) /
                polygons);
            race(rivals, figures,
                 {{"path, stock", [&](const Request& asked) { rivals.stock_path(asked); }},
                  {"path, live", [&](const Request& asked) { rivals.stock_path(asked, true); }},
                  {"path, own", [&](const Request& asked) { rivals.own_path(asked); }},
                  {"path, prepared", [&](const Request& asked) { rivals.own_path(asked, &*landmarks); }}},
                 3);
            race(
                rivals, figures,
                {{"request, stock", [&](const Request& asked) { rivals.stock_request(asked); }},
                 {"request, prepared", [&](const Request& asked) { rivals.own_request(asked, *landmarks); }}},
                3);
            race(rivals, figures,
                 {{"nearest, stock", [&](const Request& asked) { rivals.stock_nearest(asked.from); }},
                  {"nearest, cured", [&](const Request& asked) { rivals.stock_nearest(asked.from, true); }},
                  {"nearest, own",
                   [&](const Request& asked) {
                       benchmark::DoNotOptimize(
                           find_nearest_polygon(rivals.mesh, asked.from, extents).polygon);
                   }}},
                 201);
            count_detours(rivals, *landmarks, figures);
        }
        for (const auto& [name, values] : figures) {
            std::printf("  %-27s", name.c_str());
            for (const double value : values) std::printf(" %9.2f", value);
            std::printf("   mean %9.2f\n", std::accumulate(values.begin(), values.end(), 0.0) /
                                               static_cast<double>(values.size()));
        }
    }
}
BENCHMARK(searching)->Apply(once);

}  // namespace
}  // namespace vicinity::bench
