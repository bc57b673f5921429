// Known answers and edge cases of the query.

#include "vicinity/core/query.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <limits>

#include "tests/core/samples.hpp"
#include "vicinity/check/query.hpp"
#include "vicinity/check/run.hpp"
#include "vicinity/core/classic.hpp"
#include "vicinity/io/build_mesh.hpp"
#include "vicinity/model/shapes.hpp"
#include "vicinity/subjects/convert.hpp"

namespace vicinity {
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

/// The oracle judges every answer. `count` is the size of the last, and `cause` its known fault, if any.
void expect_answer(const model::WorldCase& world, const char* subject_name, std::size_t count,
                   const std::string& cause = {}) {
    const subjects::Subject* const subject = subjects::find_subject(subject_name);
    if (subject == nullptr) return;  // it needs Detour
    SCOPED_TRACE(subject_name);
    std::size_t returned = 0;
    const check::Verdict verdict =
        check::run_case({"neighbourhood", world}, *subject, [&](const check::Moment& moment) {
            if (moment.answers != nullptr)
                returned = moment.answers->summary(check::Comparison::Side::actual).polygons;
        });
    EXPECT_EQ(returned, count);
    const check::Failure* const failure = verdict.first_not({});
    EXPECT_EQ(failure != nullptr ? failure->cause->name : "", cause)
        << (failure != nullptr ? failure->message.substr(0, 2000) : "");
}

void expect_cured(const model::WorldCase& world, std::size_t right, std::size_t stock,
                  const std::string& cause) {
    expect_answer(world, "vicinity", right);
    expect_answer(world, "drop-in", right);
    expect_answer(world, "classic", stock, cause);
    expect_answer(world, "detour", stock, cause);
}

const model::Tile square = grid(1, 1, {}, 8);
const model::Tile next_square = placed(grid(1, 1, {8, 0, 0}, 8), 1, 0);

TEST(StockFault, NoneNearTheOrigin) {
    expect_cured(world_of({grid(2, 1)}, 2, 0, {0.5F, 0, 0.5F}, 1), 2, 2, "");
}

TEST(StockFault, FalseOverlap) {
    expect_cured(world_of({grid(2, 1, {4096, 0, 4096})}, 2, 0, {4096.5F, 0, 4096.5F}, 1), 2, 1,
                 "false-overlap");
}

TEST(StockFault, SilentTruncation) {
    expect_cured(world_of({grid(11, 11)}, 11, 60, {5.5F, 0, 5.5F}, 20), 121, 64, "silent-truncation");
}

TEST(StockFault, UncheckedSibling) {
    model::Tile ramp_and_floor = sloped(next_square, 8, 0.5F);
    ramp_and_floor.polygons.push_back(next_square.polygons[0]);
    expect_cured(world_of({square, ramp_and_floor}, 8, 0, {7, 0, 4}, 3), 2, 3, "unchecked-sibling");
}

TEST(StockFault, FirstLinkOnly) {
    model::Tile split = square;
    model::Polygon& polygon = split.polygons[0];
    polygon.corners.insert(polygon.corners.begin() + 3, {8, 0, 4});
    polygon.edges.insert(polygon.edges.begin() + 3, border(high_x));
    expect_cured(world_of({split, next_square}, 8, 0, {7.5F, 0, 7.5F}, 1), 2, 1, "first-link-only");
}

TEST(StockFault, MissingLink) {
    model::Tile comb = placed({}, 1, 0);
    for (const float z : {0.0F, 2.0F, 4.0F, 6.0F, 8.0F, 10.0F}) {
        comb.polygons.push_back(rectangle(12, z, 16, z + 1));
        comb.polygons.back().edges[low_x] = border(low_x);
    }
    const model::WorldCase world = world_of({grid(1, 1, {}, 12), comb}, 12, 0, {11, 0, 6}, 10);
    expect_answer(world, "vicinity", 7);
    expect_answer(world, "drop-in", 5, "missing-link");
    expect_answer(world, "detour", 5, "missing-link");
}

TEST(LargeAnswer, HasTenThousandPolygons) {
    const model::WorldCase world = world_of({grid(100, 100)}, 100, 5050, {50.5F, 0, 50.5F}, 100);
    expect_answer(world, "vicinity", 10000);
    expect_answer(world, "drop-in", 10000);
}

TEST(LargeAnswer, KeepsToOneOfManyStackedFloors) {
    // Ground in two cells, and over each 22 ramps that rise from the border between them.
    // Their strips are 4 wide, since Detour links an edge to no more polygons of one tile.
    const auto strips = [](float x) {
        model::Tile tile = grid(1, 17, {x, 0, 0}, 4);
        for (model::Polygon& strip : tile.polygons) strip.corners[2].x = strip.corners[3].x = x + 68;
        return with_room_for_links(tile, 100);
    };
    std::vector tiles{with_room_for_links(grid(68, 68), 200), placed(strips(68), 1, 0)};
    for (int layer = 1; layer <= 22; ++layer) {
        const auto slope = static_cast<float>(layer);
        tiles.push_back(placed(sloped(strips(0), 68, -slope), 0, 0, layer));
        tiles.push_back(placed(sloped(strips(68), 68, slope), 1, 0, layer));
    }
    model::WorldCase world = world_of(tiles, 68, 0, {0.5F, 0, 0.5F}, 200);
    for (const char* subject : {"vicinity", "drop-in"}) expect_answer(world, subject, 68 * 68 + 17);

    // With the ramps gone, nothing may still be held against the ground.
    for (std::uint32_t id = 2; id < tiles.size(); ++id) world.steps.emplace_back(model::RemoveTile{id});
    world.steps.push_back(world.steps[tiles.size()]);
    expect_answer(world, "vicinity", 68 * 68 + 17);
}

TEST(TileFarFromItsCell, IsStillSeenToOverlap) {
    // The way leads out along z = 8 to 16, and back along z = 0 to 8 over an edge that claims to face +x.
    // The tile beyond it claims the cell two along, and lies over the start.
    const model::Tile home = grid(1, 2, {}, 8);
    model::Tile middle = placed(grid(1, 2, {8, 0, 0}, 8), 1, 0);
    middle.polygons[0].edges[low_x] = border(high_x);
    model::Tile stray = placed(grid(1, 1, {0, 0.25F, 0}, 8), 2, 0);
    stray.polygons[0].edges[high_x] = border(low_x);

    for (const bool stray_first : {false, true}) {
        model::WorldCase world = world_of({home, middle, stray}, 8, 0, {4, 0, 4}, 99);
        if (stray_first) std::swap(world.steps[0], world.steps[2]);
        expect_answer(world, "vicinity", 4);

        world.steps.back() = model::Ask{{2, 0}, {.radius = 99}};
        expect_answer(world, "vicinity", 4);
        world.steps.emplace_back(model::RemoveTile{2});
        world.steps.emplace_back(model::Ask{{0, 0}, {.radius = 99}});
        expect_answer(world, "vicinity", 4);
    }
}

/// FNV-1a over words.
struct Digest {
    std::uint64_t value = 0xcbf29ce484222325;

    void add(std::uint64_t word) { value = (value ^ word) * 0x100000001b3; }
    void add(const Vec3& point) {
        for (const float part : {point.x, point.y, point.z}) add(std::bit_cast<std::uint32_t>(part));
    }
    void add(Neighbourhood found, const Refs& refs, const Refs& parents) {
        add(found.count << 8 | static_cast<std::uint8_t>(found.status));
        for (std::size_t i = 0; i < found.count; ++i) {
            add(static_cast<std::uint64_t>(refs[i]));
            add(static_cast<std::uint64_t>(parents[i]));
        }
    }
};

TEST(Samples, GiveTheSameBitsFromEveryCompilerAndRelease) {
    Digest corrected;
    Digest stock;
    Digest portals;
    Scratch scratch;
    for (const char* name : samples::names) {
        const Mesh mesh = must(io::build_mesh(samples::read(name)));
        const auto add_polygon = [&](PolyRef start) {
            for (const Link& link : mesh.links(start)) {
                portals.add(link.portal.left);
                portals.add(link.portal.right);
            }
            const Vec3 centre = mesh.polygon(start).value().corners[0];
            for (const auto& [radius, room] : {std::pair{0.0F, 16U}, {7.2F, 16U}, {30.0F, 1024U}}) {
                Refs refs(room);
                Refs parents(room);
                corrected.add(
                    find_local_neighbourhood(mesh, start, centre, radius, Filter{}, scratch, refs, parents),
                    refs, parents);
                stock.add(classic::find_local_neighbourhood(mesh, start, centre, radius, {}, refs, parents),
                          refs, parents);
            }
        };
        for (const TileRef tile : mesh.tiles()) {
            for (std::size_t i = 0; i < mesh.polygon_count(tile); ++i) add_polygon(mesh.polygon_ref(tile, i));
        }
    }
    EXPECT_EQ(corrected.value, 16462731088170348903U);
    EXPECT_EQ(stock.value, 3919000711427490776U);
    EXPECT_EQ(portals.value, 6168752351474611257U);
}

}  // namespace
}  // namespace vicinity
