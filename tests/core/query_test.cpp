// Known answers and edge cases of the query.

#include "vicinity/core/query.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "harness/model/shapes.hpp"
#include "harness/subjects/convert.hpp"
#include "tests/core/samples.hpp"
#include "vicinity/core/classic.hpp"

namespace vicinity::query_test {
namespace {

using samples::must;
using namespace model::shapes;
using Limits = std::numeric_limits<float>;
using Refs = std::vector<PolyRef>;

/// Three squares in a row along x, which are `first`, `second` and `third`.
class RowQuery : public testing::Test {
protected:
    static Mesh row_of(float side) {
        Mesh made = must(Mesh::create({.refs = {16, 6, 10}}));
        must(made.add_tile(subjects::to_library(grid(3, 1, {}, side))));
        return made;
    }

    template <class AnyFilter = Filter>
    Refs ask(const Vec3& centre, float radius, AnyFilter filter = {}) {
        Refs refs(3);
        const Neighbourhood found =
            find_local_neighbourhood(mesh, first, centre, radius, filter, scratch, refs);
        status = found.status;
        refs.resize(found.count);
        return refs;
    }

    static constexpr PolyRef first{65536};
    static constexpr PolyRef second{65537};
    static constexpr PolyRef third{65538};
    Mesh mesh = row_of(1);
    Scratch scratch;
    Status status = Status::ok;
};

TEST_F(RowQuery, RefusesInvalidArguments) {
    const auto expect_refused = [&](PolyRef start, const Vec3& centre, float radius,
                                    std::size_t parent_count) {
        Refs refs(3);
        Refs parents(parent_count);
        const auto anything = [](PolyRef, const Polygon&) { return true; };
        for (const Neighbourhood found :
             {find_local_neighbourhood(mesh, start, centre, radius, Filter{}, scratch, refs, parents),
              find_local_neighbourhood(mesh, start, centre, radius, anything, scratch, refs, parents),
              classic::find_local_neighbourhood(mesh, start, centre, radius, {}, refs, parents)}) {
            EXPECT_EQ(found.status, Status::invalid_param);
            EXPECT_EQ(found.count, 0U);
        }
    };
    for (const float odd : {Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity()}) {
        expect_refused(first, {odd, 0, 0}, 1, 3);
        expect_refused(first, {0, odd, 0}, 1, 3);
        expect_refused(first, {0, 0, odd}, 1, 3);
        expect_refused(first, {}, odd, 3);
    }
    expect_refused(first, {}, -Limits::denorm_min(), 3);
    expect_refused(PolyRef::none, {}, 1, 3);
    expect_refused(PolyRef{65539}, {}, 1, 3);
    expect_refused(first, {}, 1, 2);
}

TEST_F(RowQuery, TakesParentsThatAreEmptyOrLongEnough) {
    for (const std::size_t size : {0U, 3U, 9U}) {
        for (const bool stock : {false, true}) {
            Refs refs(3);
            Refs parents(size, third);
            const Neighbourhood found =
                stock ? classic::find_local_neighbourhood(mesh, first, {}, 9, {}, refs, parents)
                      : find_local_neighbourhood(mesh, first, {}, 9, Filter{}, scratch, refs, parents);
            EXPECT_EQ(found.status, Status::ok);
            EXPECT_EQ(found.count, 3U);
            EXPECT_EQ(refs, (Refs{first, second, third}));
            if (size == 0) continue;
            EXPECT_EQ(Refs(parents.begin(), parents.begin() + 3), (Refs{PolyRef::none, first, second}));
        }
    }
}

TEST_F(RowQuery, FlagsABufferWithNoRoomAtAll) {
    for (const Neighbourhood found : {find_local_neighbourhood(mesh, first, {}, 0, Filter{}, scratch, {}),
                                      classic::find_local_neighbourhood(mesh, first, {}, 0, {}, {})}) {
        EXPECT_EQ(found.status, Status::buffer_too_small);
        EXPECT_EQ(found.count, 0U);
    }
}

TEST_F(RowQuery, FlagsAScratchWithTooFewNodes) {
    for (const auto& [nodes, count] : {std::pair{0U, 1U}, {1U, 1U}, {2U, 2U}, {3U, 3U}}) {
        Scratch made(nodes);
        scratch = Scratch(std::move(made));
        EXPECT_EQ(ask({}, 9).size(), count);
        EXPECT_EQ(status, count < 3 ? Status::out_of_nodes : Status::ok);
    }
}

TEST_F(RowQuery, ReturnsTheStartWhateverTheFilterAndRadius) {
    EXPECT_EQ(ask({1000, 0, 1000}, -0.0F), Refs{first});
    EXPECT_EQ(ask({}, 9, Filter{.include = 0}), Refs{first});
    EXPECT_EQ(ask({}, 9, [](PolyRef, const Polygon&) { return false; }), Refs{first});
    EXPECT_EQ(status, Status::ok);
}

TEST_F(RowQuery, StopsAtWhatTheFilterOrThePredicateBars) {
    ASSERT_TRUE(mesh.set_flags(third, 6));
    EXPECT_EQ(ask({}, 9, Filter{.include = 1}).size(), 2U);
    EXPECT_EQ(ask({}, 9, Filter{.include = 3}).size(), 3U);
    EXPECT_EQ(ask({}, 9, Filter{.include = 3, .exclude = 4}).size(), 2U);
    EXPECT_EQ(ask({}, 9, [](PolyRef ref, const Polygon&) { return ref != third; }).size(), 2U);
    EXPECT_EQ(ask({}, 9, [](PolyRef, const Polygon& seen) { return seen.corners[0].x < 2; }).size(), 2U);

    ASSERT_TRUE(mesh.set_flags(third, 0));
    EXPECT_EQ(ask({}, 9).size(), 2U);
    EXPECT_EQ(ask({}, 9, [](PolyRef, const Polygon&) { return true; }).size(), 3U)
        << "flags are its own affair";
}

TEST_F(RowQuery, ReachesAPortalExactlyAtTheRadiusAtAnyScale) {
    for (const float side : {1.0F, 0x1p-6F, 0x1p20F, 0x1p60F, 0x1p124F}) {
        SCOPED_TRACE(side);
        mesh = row_of(side);  // the scratch goes from mesh to mesh
        const Vec3 before_middle{side / 2, Limits::max(), side / 2};
        const Vec3 off_the_end{-2 * side, 0, -4 * side};
        for (const auto& [centre, radius] : {std::pair{before_middle, side / 2}, {off_the_end, 5 * side}}) {
            EXPECT_EQ(ask(centre, radius), (Refs{first, second}));
            EXPECT_EQ(ask(centre, std::nextafter(radius, 0.0F)), Refs{first});
        }
        EXPECT_EQ(ask({side, 0, side / 4}, 0), (Refs{first, second}));
        EXPECT_EQ(ask({}, Limits::max()).size(), 3U);
        EXPECT_EQ(ask({-Limits::max(), 0, 0}, Limits::max()).size(), 1U);
        EXPECT_EQ(ask({Limits::max(), 0, 0}, Limits::max()).size(), 3U);
    }
}

TEST_F(RowQuery, LetsAPredicateMakeAQueryInAnotherScratchButNotInItsOwn) {
    Scratch other;
    for (Scratch* const used : {&other, &scratch}) {
        std::vector<Status> inner;
        const auto asks_again = [&](PolyRef ref, const Polygon&) {
            Refs refs(3);
            const Neighbourhood found = find_local_neighbourhood(mesh, ref, {}, 9, Filter{}, *used, refs);
            EXPECT_EQ(found.count, used == &other ? 3U : 0U);
            inner.push_back(found.status);
            return true;
        };
        EXPECT_EQ(ask({}, 9, asks_again), (Refs{first, second, third}));
        EXPECT_EQ(status, Status::ok);
        EXPECT_EQ(inner, std::vector(2, used == &other ? Status::ok : Status::invalid_param));
    }
}

}  // namespace
}  // namespace vicinity::query_test
