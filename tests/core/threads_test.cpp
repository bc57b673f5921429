// Two threads on one mesh. The `thread` preset runs this under ThreadSanitizer.

#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <thread>

#include "tests/core/samples.hpp"
#include "vicinity/core/query.hpp"
#include "vicinity/io/build_mesh.hpp"

#ifdef VICINITY_WITH_DETOUR
#include "tests/detour/nav_mesh.hpp"
#include "vicinity/detour/drop_in.hpp"
#endif

namespace vicinity::threads_test {
namespace {

constexpr int room = 256;
constexpr float radius = 20;

/// The threads go first, so that anything prepared on first use is prepared while they race.
template <class AskAll>
void expect_threads_agree(AskAll ask_all) {
    std::array<decltype(ask_all()), 2> answers;
    std::atomic<std::size_t> ready = 0;  // MinGW 12's std::latch can miss its wake-up
    const auto work = [&](std::size_t index) {
        for (++ready; ready < answers.size();) std::this_thread::yield();
        for (int round = 0; round < 5; ++round) answers[index] = ask_all();
    };
    std::thread other(work, 1);
    work(0);
    other.join();

    const auto alone = ask_all();
    EXPECT_GT(alone.size(), 100U);
    EXPECT_TRUE(answers[0] == alone);
    EXPECT_TRUE(answers[1] == alone);
}

TEST(Threads, ShareAMesh) {
    for (const char* name : samples::names) {
        const Mesh mesh = samples::must(io::build_mesh(samples::read(name)));
        expect_threads_agree([&] {
            Scratch scratch;
            std::array<PolyRef, room> refs{};
            std::vector<PolyRef> all;
            for (const TileRef tile : mesh.tiles()) {
                for (std::size_t i = 0; i < mesh.polygon_count(tile); ++i) {
                    const Vec3 centre = mesh.polygon(mesh.polygon_ref(tile, i)).value().corners[0];
                    const Neighbourhood found = find_local_neighbourhood(
                        mesh, mesh.nearest_polygon(centre), centre, radius, Filter{}, scratch, refs);
                    all.insert(all.end(), refs.data(), refs.data() + found.count);
                }
            }
            return all;
        });
    }
}

#ifdef VICINITY_WITH_DETOUR
TEST(Threads, ShareDetoursMesh) {
    for (const char* name : samples::names) {
        const samples::NavMesh mesh(samples::read(name));
        expect_threads_agree([&] {
            const dtQueryFilter filter;
            std::array<dtPolyRef, room> refs{};
            std::vector<dtPolyRef> all;
            for (const dtPolyRef start : mesh.ground()) {
                const dtMeshTile* tile = nullptr;
                const dtPoly* polygon = nullptr;
                (*mesh).getTileAndPolyByRefUnsafe(start, &tile, &polygon);
                int count = 0;
                detour::find_local_neighbourhood(*mesh, start, tile->verts + 3 * polygon->verts[0], radius,
                                                 &filter, refs.data(), nullptr, &count, room);
                all.insert(all.end(), refs.data(), refs.data() + count);
            }
            return all;
        });
    }
}
#endif

}  // namespace
}  // namespace vicinity::threads_test
