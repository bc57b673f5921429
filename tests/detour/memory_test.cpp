// What the replaced method and the drop-in take from a game's threads.

#include <DetourAlloc.h>
#include <gtest/gtest.h>
#include <link.h>
#include <pthread.h>

#include <atomic>
#include <functional>
#include <thread>

#include "tests/detour/grid_mesh.hpp"
#include "vicinity/detour/drop_in.hpp"

namespace vicinity {
namespace {

using samples::GridMesh;

constexpr int small = 16;
constexpr int large = 400;

/// Counts what goes through dtAlloc while it lives.
struct Allocator {
    Allocator() {
        taken = given_back = 0;
        fails = false;
        dtAllocSetCustom(
            [](std::size_t size, dtAllocHint) -> void* {
                if (fails) return nullptr;
                ++taken;
                return static_cast<char*>(std::malloc(size + 8)) + 8;  // aligned no better than it must be
            },
            [](void* memory) {
                ++given_back;
                std::free(static_cast<char*>(memory) - 8);
            });
    }
    ~Allocator() { dtAllocSetCustom(nullptr, nullptr); }

    static inline std::atomic<int> taken;
    static inline std::atomic<int> given_back;
    static inline bool fails;
};

TEST(ThreadMemory, IsAFewWordsOfThreadLocalStorage) {
    std::size_t size = 0;
    dl_iterate_phdr(
        [](dl_phdr_info* program, std::size_t, void* total) {
            for (const auto& segment : std::span(program->dlpi_phdr, program->dlpi_phnum)) {
                if (segment.p_type == PT_TLS) *static_cast<std::size_t*>(total) += segment.p_memsz;
            }
            return 1;  // the program comes first
        },
        &size);
    EXPECT_GT(size, 0U);
    EXPECT_LE(size, 32U);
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
            EXPECT_GT(used, 1024U);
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

TEST(ThreadMemory, IsTakenOnceByAThreadThatNeedsItAndGivenBackAsItEnds) {
    const GridMesh mesh(model::shapes::grid(20, 20));
    const Allocator allocator;
    std::thread([&] {
        GridMesh::Buffer refs;
        EXPECT_EQ(mesh.ask(mesh.query(), refs, small), std::pair(DT_SUCCESS | DT_BUFFER_TOO_SMALL, small));
        EXPECT_EQ(Allocator::taken, 0);
        for (int round = 0; round < 3; ++round)
            EXPECT_EQ(mesh.ask(mesh.query(), refs, large), std::pair(DT_SUCCESS, large));
        EXPECT_EQ(Allocator::taken, 1);
        EXPECT_EQ(Allocator::given_back, 0);
    }).join();
    EXPECT_EQ(Allocator::given_back, 1);
}

TEST(ThreadMemory, ThatCannotBeHadGivesTheStartOfTheAnswerWithAFlag) {
    const GridMesh mesh(model::shapes::grid(20, 20));
    const Allocator allocator;
    std::thread([&] {
        GridMesh::Buffer start;
        GridMesh::Buffer whole;
        Allocator::fails = true;
        const auto [status, count] = mesh.ask(mesh.query(), start, large);
        EXPECT_EQ(status, DT_SUCCESS | DT_OUT_OF_NODES);
        EXPECT_GT(count, small);
        Allocator::fails = false;
        EXPECT_EQ(mesh.ask(mesh.query(), whole, large), std::pair(DT_SUCCESS, large));
        EXPECT_TRUE(std::equal(start.begin(), start.begin() + count, whole.begin()));
    }).join();
}

TEST(ThreadMemory, IsGivenBackWhenAsked) {
    const GridMesh mesh(model::shapes::grid(20, 20));
    const Allocator allocator;
    GridMesh::Buffer refs;
    for (const int times : {1, 2}) {
        EXPECT_EQ(mesh.ask(mesh.query(), refs, large), std::pair(DT_SUCCESS, large));
        detour::release_scratch();
        EXPECT_EQ(Allocator::taken, times);
        EXPECT_EQ(Allocator::given_back, times);
    }
}

TEST(ThreadMemory, OfTheFirstThreadIsNotGivenToAnAllocatorThatHasGone) {
    const GridMesh mesh(model::shapes::grid(20, 20));
    const auto play = [&] {
        GridMesh::Buffer refs;
        mesh.ask(mesh.query(), refs, large);
        dtAllocSetCustom(nullptr, [](void*) { std::abort(); });
        std::exit(0);
    };
    EXPECT_EXIT(play(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace vicinity
