#include <DetourNavMesh.h>
#include <malloc.h>

#include <algorithm>
#include <cmath>

#include "tests/bench/levels.hpp"
#include "vicinity/io/build_mesh.hpp"
#include "vicinity/io/tile_data.hpp"

namespace vicinity::bench {
namespace {

double bytes_in_use() {
    const auto heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd);
}

/// The time in addTile alone. 32-bit refs cannot count a million polygons in small tiles, so those go into
/// several meshes, which spares Detour a few links.
double detour_nanoseconds(const io::Level& level) {
    std::size_t most_polygons = 1;
    for (const io::StoredTile& stored : level.tiles)
        most_polygons = std::max(most_polygons, stored.tile.polygons.size());
    const std::size_t slots =
        std::min((std::size_t{1} << 22) / std::bit_ceil(most_polygons), std::bit_ceil(level.tiles.size()));

    double total = 0;
    for (std::size_t first = 0; first < level.tiles.size(); first += slots) {
        std::vector<std::vector<std::byte>> tiles;
        for (std::size_t i = first; i < std::min(first + slots, level.tiles.size()); ++i) {
            tiles.push_back(std::move(*io::write_tile(level.tiles[i].tile, 8 * sizeof(dtPolyRef))));
        }
        dtNavMesh mesh;
        const dtNavMeshParams params{{},
                                     level.options.tile_width,
                                     level.options.tile_depth,
                                     static_cast<int>(slots),
                                     static_cast<int>(most_polygons)};
        mesh.init(&params);
        total += nanoseconds_of([&] {
            for (std::vector<std::byte>& tile : tiles) {
                mesh.addTile(reinterpret_cast<unsigned char*>(tile.data()), static_cast<int>(tile.size()), 0,
                             0, nullptr);
            }
        });
    }
    return total;
}

/// The counters are for each polygon; times are the medians of three rounds. Freed memory goes back to the
/// system before each, so that ours includes first touching it.
void load(benchmark::State& state, const io::Level& level) {
    const auto polygons = static_cast<double>(polygon_count(level));
    std::array<double, 3> ours{};
    std::array<double, 3> detours{};
    while (state.KeepRunning()) {
        for (std::size_t round = 0; round < ours.size(); ++round) {
            detours[round] = detour_nanoseconds(level);
            malloc_trim(0);
            const double before = bytes_in_use();
            std::optional<Result<Mesh>> mesh;
            ours[round] = nanoseconds_of([&] { mesh.emplace(io::build_mesh(level)); });
            if (!*mesh) state.SkipWithError(mesh->error().message.c_str());
            state.counters["bytes"] = (bytes_in_use() - before) / polygons;
        }
    }
    std::ranges::sort(ours);
    std::ranges::sort(detours);
    state.counters["ns"] = ours[1] / polygons;
    state.counters["detour_ns"] = detours[1] / polygons;
    state.counters["polygons"] = polygons;
    state.counters["tiles"] = static_cast<double>(level.tiles.size());
}

io::Level grid_of(std::int64_t polygons) {
    return grid_level(static_cast<int>(std::lround(std::sqrt(polygons / 100))));
}

void load_grid(benchmark::State& state) {
    load(state, grid_of(state.range(0)));
}
BENCHMARK(load_grid)->Arg(100'000)->Arg(1'000'000)->Apply(once);

void load_one_tile(benchmark::State& state) {
    load(state, grid_level(1, 1, 100));
}
BENCHMARK(load_one_tile)->Apply(once);

void load_copies(benchmark::State& state) {
    load(state, repeated(levels.back(), static_cast<std::size_t>(state.range(0))));
}
BENCHMARK(load_copies)->Arg(100'000)->Arg(1'000'000)->Apply(once);

void load_floors(benchmark::State& state) {
    load(state, grid_level(2, static_cast<int>(state.range(0))));
}
BENCHMARK(load_floors)->Arg(20)->Arg(200)->Apply(once);

void replace_tile(benchmark::State& state) {
    const io::Level level = grid_of(state.range(0));
    Result<Mesh> mesh = io::build_mesh(level);
    const auto across = static_cast<std::size_t>(std::lround(std::sqrt(level.tiles.size())));
    const Tile& tile = level.tiles[across + 1].tile;
    while (state.KeepRunning()) {
        mesh->remove_tile(mesh->tile_at(tile.x, tile.y, tile.layer));
        benchmark::DoNotOptimize(*mesh->add_tile(tile));
    }
}
BENCHMARK(replace_tile)->Arg(900)->Arg(1'000'000)->Iterations(5000)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace vicinity::bench
