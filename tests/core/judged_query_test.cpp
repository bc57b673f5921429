// Worlds made by hand, whose answers the oracle judges on every subject.

#include <gtest/gtest.h>

#include "harness/check/runner.hpp"
#include "harness/check/target.hpp"
#include "harness/model/shapes.hpp"

namespace vicinity::judged_query_test {
namespace {

using namespace model::shapes;

/// The oracle judges every answer. `count` is the size of the last, and `cause` its known fault, if any.
void expect_answer(const model::WorldCase& world, const char* subject_name, std::size_t count,
                   const std::string& cause = {}) {
    const subjects::Subject* const subject = subjects::find_subject(subject_name);
    if (subject == nullptr) return;  // it needs Detour
    SCOPED_TRACE(subject_name);
    std::size_t returned = 0;
    const check::Verdict verdict =
        check::run_case({"neighbourhood", world}, *subject, [&](const check::Moment& moment) {
            if (moment.judged != nullptr) returned = moment.judged->actual.found.size();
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

const model::Tile one_square = grid(1, 1, {}, 8);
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
    expect_cured(world_of({one_square, ramp_and_floor}, 8, 0, {7, 0, 4}, 3), 2, 3, "unchecked-sibling");
}

TEST(StockFault, FirstLinkOnly) {
    model::Tile split = one_square;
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

TEST(StockFault, FalseLink) {
    constexpr float far = 300'000;
    const model::Tile corner = placed(grid(1, 1, {far + 4, 0, far + 4}, 4), 1, 0);
    const model::WorldCase world = world_of({grid(1, 1, {far, 0, far}, 4), corner}, 8, 0, {far, 0, far}, 99);
    expect_answer(world, "vicinity", 1);
    expect_answer(world, "drop-in", 1);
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

}  // namespace
}  // namespace vicinity::judged_query_test
