// What the cure and the drop-in take from a game: its allocator's blocks, its threads' stacks, its node pool.

#include <DetourCommon.h>
#include <DetourNode.h>
#include <gtest/gtest.h>
#include <link.h>
#include <pthread.h>

#include <functional>
#include <thread>

#include "tests/detour/counting_allocator.hpp"
#include "tests/detour/grid_mesh.hpp"
#include "vicinity/detour/drop_in.hpp"

namespace vicinity::memory_test {
namespace {

using samples::CountingAllocator;
using samples::GridMesh;

constexpr int small = 16;
constexpr int large = 400;

TEST(ThreadMemory, IsNoThreadLocalStorage) {
    std::size_t size = 0;
    dl_iterate_phdr(
        [](dl_phdr_info* program, std::size_t, void* total) {
            for (const auto& segment : std::span(program->dlpi_phdr, program->dlpi_phnum)) {
                if (segment.p_type == PT_TLS) *static_cast<std::size_t*>(total) += segment.p_memsz;
            }
            return 1;  // the program comes first
        },
        &size);
    EXPECT_EQ(size, 0U);
}

/// How deep a call goes into a thread's stack of 32 KB.
std::size_t stack_used_by(const std::function<void()>& call) {
    constexpr unsigned char paint = 0xa5;
    alignas(4096) static std::array<unsigned char, 32768> stack;
    stack.fill(paint);
    struct Job {
        const std::function<void()>& call;
        std::size_t used = 0;
    } job{call};
    const auto work = [](void* given) -> void* {
        Job& mine = *static_cast<Job*>(given);
        mine.call();
        const unsigned char* deepest = stack.data();
        while (*deepest == paint) ++deepest;
        mine.used =
            static_cast<std::size_t>(static_cast<unsigned char*>(__builtin_frame_address(0)) - deepest);
        return nullptr;
    };

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_t thread{};
    if (pthread_attr_setstack(&attributes, stack.data(), stack.size()) != 0 ||
        pthread_create(&thread, &attributes, work, &job) != 0)
        throw std::runtime_error("a thread of 32 KB does not start");
    pthread_join(thread, nullptr);
    return job.used;
}

TEST(ThreadMemory, IsAtMost8KBOfStack) {
    // Portals lie exactly at these radii, and the overlap's depth is exactly the tolerance: the deepest
    // calls.
    model::Tile tile = model::shapes::grid(20, 20);
    tile.polygons[1].corners = model::shapes::rectangle(0.75F, 0, 2, 1).corners;
    const GridMesh mesh(tile);
    for (const float radius : {0.5F, 2.5F, 15.5F}) {
        const int room = radius > 3 ? large : small;
        GridMesh::Buffer refs;
        const auto replaced = [&] { mesh.ask(mesh.query(), refs, room, radius); };
        const auto drop_in = [&] {
            int count = 0;
            detour::find_local_neighbourhood(*mesh, mesh.ground()[0], GridMesh::centre.data(), radius,
                                             &mesh.filter, refs.data(), nullptr, &count, room, 0.25F);
        };
        for (const std::function<void()>& call : {std::function<void()>(replaced), {drop_in}}) {
            std::thread(call).join();  // the dynamic linker's first look at a function takes a deep frame
            const std::size_t used = stack_used_by(call);
            EXPECT_GT(used, 512U);
            EXPECT_LE(used, 8192U) << "radius " << radius;
        }
    }
}

TEST(ThreadMemory, IsAtMost8KBOfStackInTheQueriesThatWalk) {
    const GridMesh mesh(model::shapes::grid(20, 20));
    const dtPolyRef start = mesh.ground()[21];
    const std::array from{1.5F, 0.0F, 1.5F};
    for (const float reach : {1.5F, 9.5F}) {
        std::array<float, 108> room{};
        GridMesh::Buffer refs;
        const auto walk = [&] {
            int count = 0;
            std::array<BoundaryWall, 8> walls;
            EXPECT_NE(
                detour::find_local_boundary(*mesh, start, from.data(), reach, &mesh.filter, walls).wall_count,
                0U);
            mesh.query().getPolyWallSegments(start, &mesh.filter, room.data(), nullptr, &count, 18);
            mesh.query().findDistanceToWall(start, from.data(), reach, &mesh.filter, room.data(), room.data(),
                                            room.data());
            mesh.query().moveAlongSurface(start, from.data(), std::array{reach, 0.0F, 3.0F}.data(),
                                          &mesh.filter, room.data(), refs.data(), &count, 64);
            mesh.query().getPolyHeight(start, from.data(), room.data());
            mesh.query().findStraightPath(from.data(), std::array{reach, 0.0F, 3.0F}.data(), refs.data(),
                                          count, room.data(), nullptr, nullptr, &count, 8,
                                          DT_STRAIGHTPATH_ALL_CROSSINGS);
            mesh.query().raycast(start, from.data(), std::array{reach, 0.0F, reach}.data(), &mesh.filter,
                                 room.data(), nullptr, refs.data(), &count, 64);
        };
        std::thread(walk).join();
        EXPECT_LE(stack_used_by(walk), 8192U) << reach;
    }
}

TEST(ThreadMemory, IsAtMost8KBOfStackInAddTile) {
    const auto load = [] { const GridMesh mesh(model::shapes::grid(2, 2)); };
    std::thread(load).join();
    EXPECT_LE(stack_used_by(load), 8192U + sizeof(GridMesh));
}

/// Each method that needs memory, over most of a grid of 20 by 20. It gives their statuses, or'ed.
dtStatus ask_widely(const GridMesh& mesh, const dtNavMeshQuery& query) {
    const std::array middle{10.0F, 0.0F, 10.0F};
    const std::array corner{19.5F, 0.0F, 19.5F};
    std::array<float, 7> out{};
    GridMesh::Buffer refs;
    int count = 0;
    return mesh.ask(query, refs, large).first |
           query.findDistanceToWall(mesh.ground()[210], middle.data(), 99, &mesh.filter, &out[6], out.data(),
                                    &out[3]) |
           query.moveAlongSurface(mesh.ground()[0], GridMesh::centre.data(), corner.data(), &mesh.filter,
                                  out.data(), refs.data(), &count, large) |
           query.raycast(mesh.ground()[0], GridMesh::centre.data(), corner.data(), &mesh.filter, out.data(),
                         nullptr, refs.data(), &count, large);
}

TEST(QueryMemory, GoesWithItsQueryWhateverThreadHasUsedIt) {
    const GridMesh mesh(model::shapes::grid(20, 20));
    const auto play_level = [&] {
        const CountingAllocator arena;
        {
            dtNavMeshQuery query;
            ASSERT_EQ(query.init(&*mesh, 2048), DT_SUCCESS);
            EXPECT_EQ(ask_widely(mesh, query), DT_SUCCESS);
            GridMesh::Buffer refs;
            int count = 0;
            detour::find_local_neighbourhood(*mesh, mesh.ground()[0], GridMesh::centre.data(), 99,
                                             &mesh.filter, refs.data(), nullptr, &count, large);
            EXPECT_EQ(count, large);
        }
        EXPECT_EQ(arena.held(), 0);
    };
    play_level();
    // A worker outlives the allocator of each level.
    std::thread([&] {
        play_level();
        play_level();
    }).join();
}

TEST(QueryMemory, IsTakenByTheFirstInitAndByNoQuery) {
    const GridMesh mesh(model::shapes::grid(20, 20));
    const CountingAllocator arena;
    dtNavMeshQuery query;
    query.init(&*mesh, 2048);
    const int taken = arena.taken();
    EXPECT_LT(arena.largest(), std::size_t{100} * 1024);
    for (int round = 0; round < 2; ++round) {
        EXPECT_EQ(ask_widely(mesh, query), DT_SUCCESS);
        EXPECT_EQ(query.init(&*mesh, 2048), DT_SUCCESS);
    }
    EXPECT_EQ(arena.taken(), taken);
}

TEST(QueryMemory, ThatCannotBeHadGivesTheStartOfTheAnswerWithAFlag) {
    const GridMesh mesh(model::shapes::grid(20, 20));
    const CountingAllocator arena;
    dtNavMeshQuery query;
    CountingAllocator::refuse_above(16384);
    ASSERT_EQ(query.init(&*mesh, 64), DT_SUCCESS);
    GridMesh::Buffer start;
    const auto [status, count] = mesh.ask(query, start, large);
    EXPECT_EQ(status, DT_SUCCESS | DT_OUT_OF_NODES);
    EXPECT_GT(count, small);

    // With no scratch of its own, it takes one for each call.
    CountingAllocator::refuse_above(SIZE_MAX);
    const int held = arena.held();
    GridMesh::Buffer whole;
    EXPECT_EQ(mesh.ask(query, whole, large), std::pair(DT_SUCCESS, large));
    EXPECT_TRUE(std::equal(start.begin(), start.begin() + count, whole.begin()));
    EXPECT_EQ(arena.held(), held);
}

TEST(QueryMemory, ServesRaysFromManyThreadsAtOnce) {
    const GridMesh mesh(model::shapes::grid(20, 20));
    const auto cast = [&](int row) {
        // Through corners, where a ray must flood.
        const std::array from{0.5F, 0.0F, 0.5F + static_cast<float>(row)};
        const std::array to{19.5F - static_cast<float>(row), 0.0F, 19.5F};
        GridMesh::Buffer path{};
        float t = 0;
        int count = 0;
        EXPECT_EQ(mesh.query().raycast(mesh.ground()[std::size_t{20} * row], from.data(), to.data(),
                                       &mesh.filter, &t, nullptr, path.data(), &count, large),
                  DT_SUCCESS);
        return std::pair(t, path);
    };
    std::array<std::jthread, 4> threads;
    for (int row = 0; row < 4; ++row) {
        threads.at(row) = std::jthread([&, row, alone = cast(row)] {
            for (int round = 0; round < 2000; ++round) ASSERT_EQ(cast(row), alone);
        });
    }
}

TEST(NodePoolOfQuery, KeepsASlicedSearchThroughTheMethodsThatStockLetsIt) {
    const GridMesh mesh(model::shapes::grid(20, 20));
    const std::array goal{19.5F, 0.0F, 12.5F};
    const auto find_path = [&](bool is_disturbed) {
        dtNavMeshQuery query;
        query.init(&*mesh, 2048);
        dtStatus status = query.initSlicedFindPath(mesh.ground()[0], mesh.ground()[259],
                                                   GridMesh::centre.data(), goal.data(), &mesh.filter);
        GridMesh::Buffer refs;
        std::array<float, 3> out{};
        int count = 0;
        for (; dtStatusInProgress(status); status = query.updateSlicedFindPath(5, nullptr)) {
            if (!is_disturbed) continue;
            mesh.ask(query, refs, large);
            query.moveAlongSurface(mesh.ground()[0], GridMesh::centre.data(), goal.data(), &mesh.filter,
                                   out.data(), refs.data(), &count, large);
            query.raycast(mesh.ground()[0], GridMesh::centre.data(), goal.data(), &mesh.filter, out.data(),
                          nullptr, refs.data(), &count, large);
        }
        EXPECT_EQ(query.finalizeSlicedFindPath(refs.data(), &count, large), DT_SUCCESS);
        return std::vector(refs.begin(), refs.begin() + count);
    };
    EXPECT_EQ(find_path(true), find_path(false));
}

// With no wall in range, findDistanceToWall reaches what findPolysAroundCircle does, and that is Detour's
// own.
TEST(NodePoolOfQuery, HoldsTheSearchForAWall) {
    const GridMesh mesh(model::shapes::grid(30, 30));
    const std::array centre{15.25F, 0.0F, 15.5F};
    const dtPolyRef start = mesh.ground()[465];
    const auto middle_of = [&](dtPolyRef ref) {
        const detail::DetourPolygon square = detail::DetourPolygon::find(*mesh, ref);
        return Vec3{square.corner(0).x + 0.5F, 0, square.corner(0).z + 0.5F};
    };
    for (const auto& [radius, nodes] :
         {std::pair{0.1F, 2048}, {2.1F, 2048}, {7.1F, 2048}, {14.1F, 2048}, {7.1F, 40}}) {
        dtNavMeshQuery query;
        query.init(&*mesh, 2048);
        std::vector<dtPolyRef> in_range(900);
        int count = 0;
        query.findPolysAroundCircle(start, centre.data(), radius, &mesh.filter, in_range.data(), nullptr,
                                    nullptr, &count, 900);
        in_range.resize(static_cast<std::size_t>(count));

        dtNavMeshQuery asked;
        asked.init(&*mesh, nodes);
        std::array<float, 7> out{};
        // What an earlier search has left must go.
        asked.findDistanceToWall(mesh.ground()[0], GridMesh::centre.data(), 1, &mesh.filter, &out[6],
                                 out.data(), &out[3]);
        asked.findDistanceToWall(start, centre.data(), radius, &mesh.filter, &out[6], out.data(), &out[3]);
        const dtNodePool& pool = *asked.getNodePool();
        ASSERT_EQ(pool.getNodeCount(), std::min(count, nodes)) << radius;
        EXPECT_EQ(std::ranges::count_if(in_range, [&](dtPolyRef ref) { return asked.isInClosedList(ref); }),
                  pool.getNodeCount());
        EXPECT_EQ(pool.getNodeAtIdx(1)->id, start);
        EXPECT_EQ(pool.getNodeAtIdx(1)->pidx, 0U);
        EXPECT_EQ(detail::to_vec3(pool.getNodeAtIdx(1)->pos), detail::to_vec3(centre.data()));
        for (int i = 2; i <= pool.getNodeCount(); ++i) {
            const dtNode& node = *pool.getNodeAtIdx(i);
            const dtNode* const parent = pool.getNodeAtIdx(node.pidx);
            ASSERT_NE(parent, nullptr);
            const Vec3 here = middle_of(node.id);
            const Vec3 before = middle_of(parent->id);
            EXPECT_EQ(std::abs(here.x - before.x) + std::abs(here.z - before.z), 1);
            EXPECT_EQ(detail::to_vec3(node.pos), (Vec3{(here.x + before.x) / 2, 0, (here.z + before.z) / 2}));
            EXPECT_FLOAT_EQ(node.total, parent->total + dtVdist(parent->pos, node.pos));
        }
    }
}

}  // namespace
}  // namespace vicinity::memory_test
