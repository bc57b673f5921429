#include "vicinity/bench/race.hpp"

#include <algorithm>
#include <chrono>
#include <memory>

#include "vicinity/audit/probes.hpp"
#include "vicinity/audit/stage.hpp"
#include "vicinity/check/convert.hpp"
#include "vicinity/check/subjects/own.hpp"
#include "vicinity/core/classic.hpp"
#include "vicinity/core/query.hpp"
#include "vicinity/io/build_mesh.hpp"

#ifdef VICINITY_WITH_DETOUR
#include "vicinity/check/subjects/detour_mesh.hpp"
#include "vicinity/detour/classic.hpp"
#include "vicinity/detour/drop_in.hpp"
#endif

namespace vicinity::bench {
namespace {

struct Question {
    scene::Ref start;
    std::array<float, 3> centre;
};
using Questions = std::shared_ptr<const std::vector<Question>>;

/// Makes its value on first use, and a copy makes its own.
template <class T>
class PerCopy {
public:
    PerCopy() = default;
    PerCopy(const PerCopy& /*other*/) {}
    PerCopy& operator=(const PerCopy&) = delete;

    template <class Make>
    T& get(const Make& make) {
        if (!value_) value_.emplace(make());
        return *value_;
    }

private:
    std::optional<T> value_;
};

/// `find(state, question, refs, parents)` gives the count.
template <class Ref, class MakeState, class Find>
Runner runner(std::string name, const Questions& questions, std::size_t room, const MakeState& make_state,
              const Find& find) {
    return {std::move(name), [=, state = PerCopy<decltype(make_state())>(), refs = std::vector<Ref>(room),
                              parents = std::vector<Ref>(room)]() mutable {
                auto& own = state.get(make_state);
                std::size_t polygons = 0;
                for (const Question& question : *questions)
                    polygons += find(own, question, std::span(refs), std::span(parents));
                return polygons;
            }};
}

/// Room for as many dropped polygons as returned ones, and no less than the library's default.
std::size_t nodes_for(const Work& work) {
    return std::max<std::size_t>(1024, 2 * work.max_results);
}

#ifdef VICINITY_WITH_DETOUR
void add_detour_runners(std::vector<Runner>& runners, const io::Level& level, const Work& work,
                        std::vector<Question> asked) {
    const audit::Numbering numbering(level, check::detour_subject());
    const auto world = std::make_shared<check::DetourMesh>(numbering.options());
    for (std::size_t i = 0; i < level.tiles.size(); ++i) {
        if (!world->add(level.tiles[i].tile, static_cast<dtTileRef>(numbering.tile_ref(i))))
            throw std::runtime_error(level.name + ": Detour refuses a tile");
    }
    for (Question& question : asked) question.start = numbering.to_subject(question.start);
    const Questions questions = std::make_shared<std::vector<Question>>(std::move(asked));

    const auto add = [&](const char* name, const auto& make_state, const auto& find) {
        const auto in_detour_style = [=, filter = dtQueryFilter(), radius = work.radius](
                                         auto& state, const Question& question, std::span<dtPolyRef> refs,
                                         std::span<dtPolyRef> parents) {
            int count = 0;
            find(state, world->mesh(), static_cast<dtPolyRef>(question.start), question.centre.data(), radius,
                 &filter, refs.data(), parents.data(), &count, static_cast<int>(refs.size()));
            return static_cast<std::size_t>(count);
        };
        runners.push_back(runner<dtPolyRef>(name, questions, work.max_results, make_state, in_detour_style));
    };
    add(
        "drop-in", [work] { return detour::Scratch<>(nodes_for(work)); },
        [tolerance = level.options.tolerance](auto& scratch, const dtNavMesh& mesh, auto... rest) {
            scratch.find_local_neighbourhood(mesh, rest..., tolerance);
        });
    add(
        "classic", [] { return 0; },
        [](int, const dtNavMesh& mesh, auto... rest) { classic::find_local_neighbourhood(mesh, rest...); });
    add(
        "detour", [world] { return world->make_query(); },
        [](auto& query, const dtNavMesh&, auto... rest) { query->findLocalNeighbourhood(rest...); });
}
#endif

std::vector<Question> choose_questions(const Mesh& mesh, const Work& work) {
    scene::Graph graph;
    for (const TileRef tile : mesh.tiles()) {
        for (std::size_t i = 0; i < mesh.polygon_count(tile); ++i) {
            const PolyRef ref = mesh.polygon_ref(tile, i);
            const Polygon polygon = *mesh.polygon(ref);
            graph.nodes.push_back({static_cast<scene::Ref>(ref), check::to_scene(polygon.corners),
                                   polygon.flags, polygon.off_mesh});
        }
    }
    std::vector<Question> questions;
    for (const auto& [node, centre] : audit::probe_at_random(graph, work.queries, work.seed)) {
        questions.push_back({graph.nodes[node].ref, {centre.x, centre.y, centre.z}});
    }
    return questions;
}

}  // namespace

std::vector<Runner> make_runners(const io::Level& level, const Work& work) {
    Result<Mesh> built = io::build_mesh(level);
    if (!built) throw std::runtime_error(level.name + ": " + built.error().message);
    const auto mesh = std::make_shared<const Mesh>(std::move(*built));
    const Questions questions = std::make_shared<std::vector<Question>>(choose_questions(*mesh, work));
    if (questions->empty()) throw std::runtime_error(level.name + ": it has no ground to query");

    std::vector<Runner> runners;
    const auto add = [&](const char* name, const auto& make_state, const auto& find) {
        const auto on_mesh = [=, radius = work.radius](auto& state, const Question& question,
                                                       std::span<PolyRef> refs, std::span<PolyRef> parents) {
            const auto& [x, y, z] = question.centre;
            return find(state, *mesh, PolyRef{question.start}, Vec3{x, y, z}, radius, refs, parents).count;
        };
        runners.push_back(runner<PolyRef>(name, questions, work.max_results, make_state, on_mesh));
    };
    add(
        "vicinity", [work] { return Scratch(nodes_for(work)); },
        [](Scratch& scratch, const Mesh& on, PolyRef start, const Vec3& centre, float radius, auto... out) {
            return find_local_neighbourhood(on, start, centre, radius, Filter{}, scratch, out...);
        });
#ifdef VICINITY_WITH_DETOUR
    add_detour_runners(runners, level, work, *questions);
#else
    add(
        "classic", [] { return 0; },
        [](int, const Mesh& on, PolyRef start, const Vec3& centre, float radius, auto... out) {
            return classic::find_local_neighbourhood(on, start, centre, radius, Filter{}, out...);
        });
#endif
    return runners;
}

std::vector<Timing> race(const std::vector<Runner>& runners, std::size_t queries, unsigned rounds) {
    std::vector<Timing> timings;
    const auto per_query = [queries](auto total) {
        return static_cast<double>(total) / static_cast<double>(queries);
    };
    timings.reserve(runners.size());
    for (const Runner& each : runners) timings.push_back({each.name, 0, per_query(each.run())});

    std::vector<std::vector<double>> times(runners.size());
    for (unsigned round = 0; round < rounds; ++round) {
        for (std::size_t i = 0; i < runners.size(); ++i) {
            const auto start = std::chrono::steady_clock::now();
            runners[i].run();
            times[i].push_back(
                per_query(std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count()));
        }
    }
    for (std::size_t i = 0; i < runners.size(); ++i) {
        std::ranges::sort(times[i]);
        timings[i].ns_per_query = times[i].at(rounds / 2);
    }
    return timings;
}

}  // namespace vicinity::bench
