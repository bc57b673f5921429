// Filters with a game's own rule. This is built twice: for a virtual filter, and for a fork that has edited
// passFilter. The installed Detour is neither, so what differs from it is defined here.

#include <gtest/gtest.h>

#include <functional>
#include <stdexcept>

#include "tests/detour/counting_allocator.hpp"
#include "tests/detour/grid_mesh.hpp"
#include "vicinity/detour/classic.hpp"
#include "vicinity/detour/drop_in.hpp"

namespace {

/// Only the filter that it is given with obeys it.
std::function<bool(dtPolyRef)> rule;
const dtQueryFilter* ruled = nullptr;

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#ifdef DT_VIRTUAL_QUERYFILTER
dtQueryFilter::dtQueryFilter() : m_areaCost{}, m_includeFlags(0xffff), m_excludeFlags(0) {}

bool dtQueryFilter::passFilter(dtPolyRef ref, const dtMeshTile*, const dtPoly*) const {
    return this != ruled || rule(ref);
}

/// It notes each part's polygons, and charges for its x.
static std::vector<std::array<dtPolyRef, 3>> priced;
float dtQueryFilter::getCost(const float* from, const float* to, dtPolyRef previous, const dtMeshTile*,
                             const dtPoly*, dtPolyRef current, const dtMeshTile*, const dtPoly*,
                             dtPolyRef next, const dtMeshTile*, const dtPoly*) const {
    priced.push_back({previous, current, next});
    return 10 * (to[0] - from[0]);
}
#define SUITE VirtualFilter
#else
bool dtNavMeshQuery::isValidPolyRef(dtPolyRef ref, const dtQueryFilter* filter) const {
    return getAttachedNavMesh()->isValidPolyRef(ref) && (filter != ruled || rule(ref));
}
#define SUITE EditedFilter
#endif
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

namespace vicinity::game_filter_test {
namespace {

using samples::GridMesh;
using Answer = std::pair<dtStatus, int>;

class SUITE : public testing::Test {
protected:
    SUITE() { ruled = &game_filter; }

    /// Each way to ask, given a filter and a buffer.
    using Ask = std::function<Answer(const dtQueryFilter&, GridMesh::Buffer&, int room)>;

    Ask method(std::size_t which) {
        return [this, which](const dtQueryFilter& filter, GridMesh::Buffer& refs, int room) {
            return mesh.ask(mesh.query(which), refs, room, 100, &filter);
        };
    }

    template <class Find>
    Ask function(Find find) {
        return [this, find](const dtQueryFilter& filter, GridMesh::Buffer& refs, int room) {
            int count = -1;
            const dtStatus status = find(*mesh, mesh.ground()[0], GridMesh::centre.data(), 100.0F, &filter,
                                         refs.data(), nullptr, &count, room);
            return Answer{status, count};
        };
    }

    GridMesh mesh{model::shapes::grid(60, 1)};
    dtQueryFilter game_filter;
    detour::Scratch<> scratch{100};
    Ask drop_in = function([](auto&&... all) { return detour::find_local_neighbourhood(all...); });
    Ask on_scratch = function([this](auto&&... all) { return scratch.find_local_neighbourhood(all...); });
    Ask stock = function([](auto&&... all) { return classic::find_local_neighbourhood(all...); });
};

TEST_F(SUITE, KeepsOutWhatTheGameForbids) {
    rule = [this](dtPolyRef ref) { return ref != mesh.ground()[3]; };
    GridMesh::Buffer refs;
    for (const Ask& ask : {method(0), drop_in, on_scratch, stock}) {
        EXPECT_EQ(ask(game_filter, refs, 100), Answer(DT_SUCCESS, 3));
        EXPECT_EQ(ask(mesh.filter, refs, 100), Answer(DT_SUCCESS, 60));
    }
}

TEST_F(SUITE, MayMakeAQueryOfItsOwn) {
    // Both within the stack's nodes and past them.
    const auto expected = [](int room) {
        return Answer(DT_SUCCESS | (room < 60 ? DT_BUFFER_TOO_SMALL : 0), room);
    };
    for (const auto& [outer, inner] : {std::pair{method(0), method(1)},
                                       {method(0), method(0)},
                                       {drop_in, drop_in},
                                       {on_scratch, drop_in}}) {
        for (const auto& [outer_room, inner_room] : {std::pair{17, 17}, {60, 17}, {17, 60}, {60, 60}}) {
            int asked = 0;
            rule = [&, &ask = inner, room = inner_room](dtPolyRef) {
                GridMesh::Buffer refs;
                ++asked;
                return ask(mesh.filter, refs, room) == expected(room);
            };
            GridMesh::Buffer refs;
            EXPECT_EQ(outer(game_filter, refs, outer_room), expected(outer_room));
            EXPECT_TRUE(std::equal(refs.begin(), refs.begin() + outer_room, mesh.ground().begin()));
            EXPECT_GT(asked, 0);
        }
    }
}

TEST_F(SUITE, IsRefusedTheScratchThatIsAskingIt) {
    std::vector<Answer> inner;
    rule = [&](dtPolyRef) {
        GridMesh::Buffer refs;
        inner.push_back(on_scratch(mesh.filter, refs, 100));
        return true;
    };
    GridMesh::Buffer refs;
    EXPECT_EQ(on_scratch(game_filter, refs, 100), Answer(DT_SUCCESS, 60));
    EXPECT_EQ(inner, std::vector(59, Answer(DT_FAILURE | DT_INVALID_PARAM, 0)));
}

TEST_F(SUITE, MayThrowAndLeavesNothingHeldOrInUse) {
    const std::vector<dtPolyRef>& all = mesh.ground();
    const std::array end{59.5F, 0.0F, 0.5F};
    const float* const from = GridMesh::centre.data();
    std::array<float, 24> out{};
    GridMesh::Buffer refs;
    int count = 0;
    std::array<BoundaryWall, 8> walls;
    std::vector<std::function<void()>> calls{
        [&] { std::ignore = detour::find_local_boundary(*mesh, all[0], from, 100, &game_filter, walls); },
        [&] {
            detour::move_along_surface(*mesh, all[0], from, end.data(), &game_filter, out.data(), refs.data(),
                                       &count, 99);
        },
        [&] {
            detour::raycast(*mesh, all[0], from, end.data(), &game_filter, out.data(), nullptr, nullptr,
                            nullptr, 0);
        }};
    for (const Ask& ask : {method(0), drop_in, on_scratch, stock})
        calls.emplace_back([&, ask] { ask(game_filter, refs, 100); });
    dtPolyRef refused = 0;
#ifndef DT_VIRTUAL_QUERYFILTER
    // Here the other methods are replaced too.
    const dtNavMeshQuery& query = mesh.query();
    calls.insert(
        calls.end(),
        {[&] {
             query.moveAlongSurface(all[0], from, end.data(), &game_filter, out.data(), refs.data(), &count,
                                    99);
         },
         [&] {
             query.raycast(all[0], from, end.data(), &game_filter, out.data(), nullptr, nullptr, nullptr, 0);
         },
         [&] { query.getPolyWallSegments(refused - 1, &game_filter, out.data(), nullptr, &count, 4); },
         [&] {
             const std::array edge{static_cast<float>(refused - all[0]), 0.0F, 0.5F};
             query.findDistanceToWall(refused - 1, edge.data(), 9, &game_filter, &out[6], out.data(),
                                      &out[3]);
         }});
#endif
    rule = [&](dtPolyRef ref) { return ref != refused ? true : throw std::domain_error("no such door"); };

    const samples::CountingAllocator allocator;
    // Both within the stack's nodes and past them.
    for (const dtPolyRef ref : {all[1], all[50]}) {
        refused = ref;
        for (const std::function<void()>& call : calls) EXPECT_THROW(call(), std::domain_error);
    }
    EXPECT_EQ(allocator.held(), 0);
    EXPECT_EQ(on_scratch(mesh.filter, refs, 100), Answer(DT_SUCCESS, 60));
#ifndef DT_VIRTUAL_QUERYFILTER
    samples::CountingAllocator::refuse_above(0);
    EXPECT_EQ(method(0)(mesh.filter, refs, 100), Answer(DT_SUCCESS, 60));
#endif
}

#ifdef DT_VIRTUAL_QUERYFILTER
TEST_F(SUITE, PricesEachPartOfARayBetweenItsNeighbours) {
    const std::vector<dtPolyRef>& all = mesh.ground();
    rule = [&](dtPolyRef ref) { return ref != all[3]; };
    for (const auto& [end, cost, last] : {std::tuple{2.5F, 10.0F, all[2]}, {9.0F, 15.0F, dtPolyRef{0}}}) {
        priced.clear();
        dtRaycastHit hit{};
        detour::raycast(*mesh, all[1], std::array{1.5F, 0.0F, 0.5F}.data(),
                        std::array{end, 0.0F, 0.5F}.data(), &game_filter, DT_RAYCAST_USE_COSTS, &hit, all[0]);
        EXPECT_EQ(priced, (decltype(priced){{all[0], all[1], all[2]}, {all[1], all[2], last}}));
        EXPECT_EQ(hit.pathCost, cost);
    }
}

TEST_F(SUITE, IsObeyedAndAskedForPricesByAReplacedFindPath) {
    const std::vector<dtPolyRef>& all = mesh.ground();
    rule = [&](dtPolyRef ref) { return ref != all[3]; };
    priced.clear();
    GridMesh::Buffer refs{};
    int count = 0;
    EXPECT_EQ(
        mesh.query().findPath(all[0], all[4], GridMesh::centre.data(), std::array{4.5F, 0.0F, 0.5F}.data(),
                              &game_filter, refs.data(), &count, 100),
        DT_SUCCESS | DT_PARTIAL_RESULT);
    EXPECT_EQ(refs.at(count - 1), all[2]);
    EXPECT_EQ(std::ranges::count(priced, std::array{dtPolyRef{0}, all[0], all[1]}), 1);
    EXPECT_EQ(mesh.query().getNodePool()->getNodeCount(), 0);
}
#endif

}  // namespace
}  // namespace vicinity::game_filter_test
