#include <DetourCommon.h>
#include <DetourNode.h>

#include <algorithm>
#include <random>

#include "harness/subjects/detour_mesh.hpp"
#include "harness/subjects/loaded_level.hpp"
#include "tests/bench/levels.hpp"
#include "vicinity/core/node_pool.hpp"
#include "vicinity/core/overlap.hpp"
#include "vicinity/io/build_mesh.hpp"

// The four parts under the query, each beside Detour's, on linked pairs of the last level's polygons.
namespace vicinity::bench {
namespace {

using benchmark::DoNotOptimize;

struct Pair {
    PolyRef from;
    PolyRef to;
    std::span<const Vec3> a;
    std::span<const Vec3> b;
};

struct Pairs {
    Result<Mesh> mesh = io::build_mesh(levels.back());
    std::vector<Pair> shuffled;

    Pairs() {
        for (const TileRef tile : mesh->tiles()) {
            for (std::size_t i = 0; i < mesh->polygon_count(tile); ++i) {
                const PolyRef from = mesh->polygon_ref(tile, i);
                for (const Link& link : mesh->links(from)) {
                    shuffled.push_back({from, link.target, mesh->polygon(from)->corners,
                                        mesh->polygon(link.target)->corners});
                }
            }
        }
        // Long enough that the processor cannot learn its branches.
        for (std::size_t i = 0; shuffled.size() < 50'000; ++i) shuffled.push_back(shuffled.at(i));
        std::ranges::shuffle(shuffled, std::mt19937(1));
    }
};

template <class Work>
void for_each_pair(benchmark::State& state, const Pairs& pairs, Work work) {
    while (state.KeepRunningBatch(static_cast<benchmark::IterationCount>(pairs.shuffled.size()))) {
        for (const Pair& pair : pairs.shuffled) DoNotOptimize(work(pair));
    }
}

template <class Ref>
void part_hash(benchmark::State& state) {
    for_each_pair(state, {}, [](const Pair& pair) { return hash_ref(static_cast<Ref>(pair.to)); });
}
BENCHMARK(part_hash<std::uint32_t>);
BENCHMARK(part_hash<std::uint64_t>);

void part_pool(benchmark::State& state) {
    auto pool = NodePool<std::uint32_t, dtNode>::create(64, 32);
    for_each_pair(state, {}, [&](const Pair& pair) {
        if (pool->size() == 16) pool->clear();
        return pool->get(static_cast<std::uint32_t>(pair.to));
    });
}
BENCHMARK(part_pool);

void part_pool_detour(benchmark::State& state) {
    dtNodePool pool(64, 32);
    for_each_pair(state, {}, [&](const Pair& pair) {
        if (pool.getNodeCount() == 16) pool.clear();
        return pool.getNode(static_cast<dtPolyRef>(pair.to));
    });
}
BENCHMARK(part_pool_detour);

void part_overlap(benchmark::State& state, float tolerance) {
    for_each_pair(state, {},
                  [tolerance](const Pair& pair) { return polygons_overlap(pair.a, pair.b, tolerance); });
}
BENCHMARK_CAPTURE(part_overlap, tolerance, default_tolerance);
BENCHMARK_CAPTURE(part_overlap, exact, 0);

void part_overlap_detour(benchmark::State& state) {
    for_each_pair(state, {}, [](const Pair& pair) {
        return dtOverlapPolyPoly2D(&pair.a[0].x, static_cast<int>(pair.a.size()), &pair.b[0].x,
                                   static_cast<int>(pair.b.size()));
    });
}
BENCHMARK(part_overlap_detour);

void part_portal(benchmark::State& state) {
    const Pairs pairs;
    for_each_pair(state, pairs,
                  [&](const Pair& pair) { return pairs.mesh->portal_points(pair.from, pair.to); });
}
BENCHMARK(part_portal);

void part_portal_detour(benchmark::State& state) {
    const io::Level& level = levels.back();
    const subjects::Numbering numbering(level, subjects::subject_named("detour"));
    subjects::DetourMesh detour(numbering.options());
    for (std::size_t i = 0; i < level.tiles.size(); ++i)
        detour.add(level.tiles[i].tile, static_cast<dtTileRef>(numbering.tile_ref(i)));
    const subjects::Handle asker = detour.make_asker(64);

    Pairs pairs;
    for (Pair& pair : pairs.shuffled) {
        for (PolyRef* ref : {&pair.from, &pair.to})
            *ref = PolyRef{numbering.to_subject(static_cast<model::Ref>(*ref))};
    }
    for_each_pair(state, pairs, [&](const Pair& pair) {
        std::array<float, 6> ends{};
        return detour.adapter.portal(asker.get(), static_cast<model::Ref>(pair.from),
                                     static_cast<model::Ref>(pair.to), ends.data(), &ends[3]);
    });
}
BENCHMARK(part_portal_detour);

}  // namespace
}  // namespace vicinity::bench
