#include "vicinity/core/searching.hpp"

#include <gtest/gtest.h>

#include <limits>

#include "harness/model/shapes.hpp"
#include "harness/subjects/convert.hpp"
#include "tests/core/samples.hpp"

namespace vicinity::searching_test {
namespace {

using model::shapes::grid;

/// Squares of side 1, five by three, and two tiles of one square that lie apart.
class Searching : public testing::Test {
protected:
    Searching() {
        model::Tile field = grid(5, 3);
        field.polygons[2].area = field.polygons[7].area = 1;
        tile = samples::must(mesh.add_tile(subjects::to_library(field)));
        island = samples::must(mesh.add_tile(square_in(2)));
    }

    static Tile square_in(int cell) {
        return subjects::to_library(
            model::shapes::placed(grid(1, 1, {5.0F * static_cast<float>(cell), 0, 0}, 5), cell, 0));
    }

    PolyRef at(std::size_t index) const { return mesh.polygon_ref(tile, index); }

    std::vector<PolyRef> path_to(PolyRef goal, const Vec3& to, const PathOptions& options = {}) {
        path = find_path(mesh, at(0), goal, {0.5F, 0, 0.5F}, to, {}, scratch, corridor, options);
        return {corridor.begin(), corridor.begin() + static_cast<std::ptrdiff_t>(path.count)};
    }

    Mesh mesh = samples::must(Mesh::create({.tile_width = 5, .tile_depth = 5}));
    TileRef tile;
    TileRef island;
    PathScratch scratch{64};
    std::array<PolyRef, 16> corridor{};
    Path path;
};

TEST_F(Searching, TheNearestIsOfWhatMeetsTheBox) {
    const Nearest beside = find_nearest_polygon(mesh, {5.5F, 1, 1.25F}, {1, 2, 1});
    EXPECT_EQ(beside.polygon, at(9));
    EXPECT_EQ(beside.position, (Vec3{5, 0, 1.25F}));
    EXPECT_FALSE(beside.is_over);
    EXPECT_EQ(find_nearest_polygon(mesh, {5.5F, 1, 1.25F}, {1, 0.9F, 1}).polygon, PolyRef::none);
    constexpr float vast = std::numeric_limits<float>::max();
    EXPECT_EQ(find_nearest_polygon(mesh, {1e6F, 0, 1}, {vast, vast, vast}).polygon,
              mesh.polygon_ref(island, 0));
    EXPECT_EQ(find_nearest_polygon(mesh, {}, {1, -1, 1}).status, Status::invalid_param);
    EXPECT_EQ(query_polygons(mesh, {}, {vast, vast, vast}, {}, corridor).count, 16U);
    EXPECT_EQ(query_polygons(mesh, {}, {vast, vast, vast}, {}, std::span(corridor).first(15)).status,
              Status::buffer_too_small);
}

TEST_F(Searching, APathGoesRoundWhatCostsMore) {
    const Vec3 end{4.5F, 0, 0.5F};
    EXPECT_EQ(path_to(at(4), end), (std::vector{at(0), at(1), at(2), at(3), at(4)}));
    const auto passes = [&](std::size_t index, std::array<float, 2> costs) {
        const std::vector<PolyRef> way = path_to(at(4), end, {costs});
        return std::count(way.begin(), way.end(), at(index)) == 1;
    };
    EXPECT_TRUE(passes(12, {1, 10}));
    EXPECT_TRUE(passes(12, {0.1F, 1}));
    EXPECT_TRUE(passes(2, {1, 1.5F}));
    EXPECT_TRUE(path_to(at(4), end, {std::array{1.0F, -1.0F}}).empty());
    EXPECT_EQ(path.status, Status::invalid_param);
}

TEST_F(Searching, APartialPathEndsNearestTheGoal) {
    EXPECT_EQ(path_to(mesh.polygon_ref(island, 0), {12, 0, 1.5F}).back(), at(9));
    EXPECT_TRUE(path.is_partial);
    EXPECT_EQ(path.status, Status::ok);
    scratch = PathScratch(3);
    EXPECT_EQ(path_to(at(4), {4.5F, 0, 0.5F}), (std::vector{at(0), at(1)}));
    EXPECT_EQ(path.status, Status::out_of_nodes);
}

TEST_F(Searching, LandmarksKnowIslandsUntilATileChanges) {
    const Landmarks landmarks(mesh);
    const PolyRef goal = mesh.polygon_ref(island, 0);
    EXPECT_TRUE(landmarks.are_on_different_islands(mesh, at(0), goal));
    EXPECT_FALSE(landmarks.are_on_different_islands(mesh, at(0), at(14)));
    mesh.set_flags(at(7), 0);
    EXPECT_TRUE(landmarks.is_current(mesh));
    EXPECT_FALSE(landmarks.is_current(samples::must(Mesh::create({}))));

    const TileRef bridge = samples::must(mesh.add_tile(square_in(1)));
    EXPECT_FALSE(landmarks.are_on_different_islands(mesh, at(0), goal));
    EXPECT_EQ(path_to(goal, {12, 0, 0.5F}, {.landmarks = &landmarks}).back(), goal);
    const Landmarks bridged(mesh);
    mesh.remove_tile(bridge);
    EXPECT_FALSE(bridged.is_current(mesh));
}

TEST_F(Searching, AFilterCannotAskTheScratchThatAsksIt) {
    Status inner = Status::ok;
    const auto asks = [&](PolyRef, const Polygon&) {
        inner = find_path(mesh, at(0), at(1), {}, {}, {}, scratch, {}).status;
        return true;
    };
    EXPECT_EQ(find_path(mesh, at(0), at(1), {}, {1.5F, 0, 0.5F}, asks, scratch, corridor).count, 2U);
    EXPECT_EQ(inner, Status::invalid_param);
}

}  // namespace
}  // namespace vicinity::searching_test
