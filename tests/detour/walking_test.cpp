// The queries that walk, on a dtNavMesh: as functions, on a scratch, and as Detour's methods once they
// are cured.

#include <gtest/gtest.h>

#include "harness/subjects/detour_mesh.hpp"
#include "tests/core/walking_worlds.hpp"
#include "tests/detour/grid_mesh.hpp"
#include "vicinity/detour/drop_in.hpp"

namespace vicinity::walking_test {
namespace {

using detail::to_vec3;
using Floats = std::array<float, 3>;

constexpr dtStatus refused = DT_FAILURE | DT_INVALID_PARAM;

io::Level level_of(const samples::Tiles& tiles) {
    io::Level level{.options = {.tile_width = 8, .tile_depth = 8}};
    for (const model::Tile& tile : tiles) level.tiles.push_back({subjects::to_library(tile)});
    return level;
}

struct World {
    explicit World(const samples::Tiles& tiles, int nodes = 2048) : mesh(level_of(tiles)) {
        query.init(&*mesh, nodes);
    }

    /// Calls `check(find)` with each way to make a query.
    void for_each_way(auto method, auto function, auto on_scratch, auto check) {
        check([&](auto... all) { return (query.*method)(start, all...); });
        check([&](auto... all) { return function(*mesh, start, all...); });
        check([&](auto... all) { return on_scratch(scratch, *mesh, start, all...); });
    }

    void for_each_move(auto check) {
        for_each_way(
            &dtNavMeshQuery::moveAlongSurface,
            [](auto&&... all) { return detour::move_along_surface(all...); },
            [](auto& used, auto&&... all) { return used.move_along_surface(all...); }, check);
    }

    void for_each_distance(auto check) {
        for_each_way(
            &dtNavMeshQuery::findDistanceToWall,
            [](auto&&... all) { return detour::find_distance_to_wall(all...); },
            [](auto& used, auto&&... all) { return used.find_distance_to_wall(all...); }, check);
    }

    samples::NavMesh mesh;
    dtPolyRef start = mesh.ground()[0];
    dtNavMeshQuery query;
    dtQueryFilter filter;
    detour::Scratch<> scratch{512};
};

TEST(CuredWalls, AreWhatTheOpeningsLeave) {
    for (const samples::KnownWalls& known : samples::known_walls()) {
        const World world(known.tiles);
        for (const bool as_method : {true, false}) {
            std::array<float, 96> xyz{};
            int count = 0;
            EXPECT_EQ(as_method ? world.query.getPolyWallSegments(world.start, &world.filter, xyz.data(),
                                                                  nullptr, &count, 16)
                                : detour::get_wall_segments(*world.mesh, world.start, &world.filter,
                                                            xyz.data(), nullptr, &count, 16),
                      DT_SUCCESS);
            std::vector<Vec3> came(2 * static_cast<std::size_t>(count));
            for (std::size_t i = 0; i < came.size(); ++i) came[i] = to_vec3(&xyz[3 * i]);
            EXPECT_EQ(came, known.ends) << known.name;
        }
    }
}

TEST(CuredDistance, IsToTheNearestWallThatTheDiscReaches) {
    for (const samples::KnownDistance& known : samples::known_distances()) {
        World world(known.tiles);
        world.for_each_distance([&](auto find) {
            float length = -1;
            Floats position{};
            Floats normal{};
            EXPECT_EQ(find(&known.centre.x, 10.0F, &world.filter, &length, position.data(), normal.data()),
                      DT_SUCCESS);
            EXPECT_EQ(std::tuple(length, to_vec3(position.data()), to_vec3(normal.data())),
                      std::tuple(known.distance, known.position, known.normal))
                << known.name;
        });
    }
}

TEST(CuredDistance, HasAsManyNodesAsTheGameGaveItsQuery) {
    for (const auto& [side, nodes, is_enough] :
         {std::tuple{31, 512, false}, {31, 2048, true}, {91, 2048, false}, {91, 65535, true}}) {
        subjects::DetourMesh mesh(
            subjects::DetourMesh::fit({.tile_width = 128, .tile_depth = 128, .max_tiles = 1}));
        const dtPolyRef middle =
            mesh.add(subjects::to_library(model::shapes::grid(side, side))).value() + side * side / 2;
        const float half = static_cast<float>(side) / 2;
        const dtQueryFilter filter;
        float length = 0;
        Floats unread{};
        EXPECT_EQ(subjects::make_query(mesh, nodes)
                      ->findDistanceToWall(middle, Floats{half, 0, half}.data(), 99, &filter, &length,
                                           unread.data(), unread.data()),
                  is_enough ? DT_SUCCESS : DT_SUCCESS | DT_OUT_OF_NODES);
        EXPECT_EQ(length, is_enough ? half : 99);
    }
}

TEST(CuredBoundary, HasTheNearestWallsPastSixteenPolygons) {
    World world({model::shapes::grid(9, 9)});
    const Floats centre{4.5F, 0, 4.4F};
    std::array<BoundaryWall, 3> walls{};
    for (const bool on_scratch : {true, false}) {
        const Boundary found =
            on_scratch ? world.scratch.find_local_boundary(*world.mesh, world.start + 40, centre.data(), 7.2F,
                                                           &world.filter, walls)
                       : detour::find_local_boundary(*world.mesh, world.start + 40, centre.data(), 7.2F,
                                                     &world.filter, walls);
        EXPECT_EQ(std::pair(found.wall_count, found.status), std::pair(std::size_t{3}, Status::ok));
        EXPECT_EQ(std::pair(std::exchange(walls[0].distance, 0), walls[0].polygon),
                  std::pair(4.4F, PolyRef{world.start + 4}));
    }
}

TEST(CuredMove, EndsWhereTheGroundAllows) {
    for (const samples::KnownMove& known : samples::known_moves()) {
        World world(known.tiles);
        world.for_each_move([&](auto find) {
            Floats position{};
            std::array<dtPolyRef, 32> visited{};
            int count = 0;
            EXPECT_EQ(
                find(&known.from.x, &known.to.x, &world.filter, position.data(), visited.data(), &count, 32),
                DT_SUCCESS);
            EXPECT_EQ(std::pair(to_vec3(position.data()), count),
                      std::pair(known.result, static_cast<int>(known.visited)))
                << known.name;
        });
    }
}

TEST(CuredMove, KeepsItsResultInTheLastVisitedWhereStockDoes) {
    const auto move = [](const model::Tile& tile, const Vec3& to, int room) {
        const World world({tile});
        Vec3 position{};
        std::array<dtPolyRef, 32> visited{};
        int count = 0;
        EXPECT_EQ(world.query.moveAlongSurface(world.start, Floats{0.5F, 0, 0.5F}.data(), &to.x,
                                               &world.filter, &position.x, visited.data(), &count, room),
                  DT_SUCCESS | DT_BUFFER_TOO_SMALL);
        EXPECT_EQ(count, room);
        return std::pair(position, visited.at(count - 1) - world.start);
    };
    const model::Tile field = model::shapes::grid(20, 20);
    const Vec3 across{19.5F, 0, 19.5F};
    const auto [position, last] = move(field, across, 16);
    EXPECT_EQ(position.x + position.z, 17);
    EXPECT_EQ(last, 20 * (position.z - 1) + position.x - 1);
    // With no room for a corridor, and where stock's list is cut too, the move goes all the way.
    EXPECT_EQ(move(field, across, 3).first, across);
    EXPECT_EQ(move(model::shapes::grid(20, 1), {19.5F, 0, 0.5F}, 16).first.x, 19.5F);
    // Just full.
    EXPECT_EQ(move(field, {0.75F, 0, 0.5F}, 1).first.x, 0.75F);
    EXPECT_EQ(move(field, {1.5F, 0, 0.5F}, 2).first.x, 1.5F);
}

TEST(CuredHeight, IsTheDetailMeshsWithinTheTolerance) {
    for (const auto& [name, tiles, point, height] : samples::known_heights()) {
        const World world(tiles);
        std::array<float, 2> found{};
        EXPECT_EQ(world.query.getPolyHeight(world.start, &point.x, found.data()),
                  height ? DT_SUCCESS : refused)
            << name;
        EXPECT_EQ(detour::get_polygon_height(*world.mesh, world.start, &point.x, &found[1]),
                  height ? DT_SUCCESS : refused)
            << name;
        EXPECT_EQ(world.query.getPolyHeight(world.start, &point.x, nullptr), height ? DT_SUCCESS : refused)
            << name;
        for (const float each : found) EXPECT_NEAR(each, height.value_or(0), 1e-4) << name;
    }
}

TEST(CuredStraightPath, TurnsOnlyWhereItMust) {
    for (const auto& [name, tiles, numbers, expected] : samples::known_paths()) {
        const World world(tiles);
        std::vector<dtPolyRef> corridor;
        corridor.reserve(numbers.size());
        for (const std::size_t number : numbers) corridor.push_back(world.mesh.ground().at(number));
        for (const int room : {static_cast<int>(expected.size()), 8}) {
            const auto check = [&, &points = expected, &named = name](auto find) {
                std::vector<Vec3> came(8);
                int count = 0;
                const dtStatus status =
                    find(&points.front().x, &points.back().x, corridor.data(),
                         static_cast<int>(corridor.size()), &came[0].x, nullptr, nullptr, &count, room);
                came.resize(static_cast<std::size_t>(count));
                EXPECT_EQ(std::pair(status, came),
                          std::pair(DT_SUCCESS | (room < 8 ? DT_BUFFER_TOO_SMALL : 0), points))
                    << named;
            };
            check([&](auto... all) { return world.query.findStraightPath(all...); });
            check([&](auto... all) { return detour::find_straight_path(*world.mesh, all...); });
        }
    }
}

TEST(CuredRay, HitsOnlyWallsInBothFormsAndWithNoPath) {
    for (const samples::KnownRay& known : samples::known_rays()) {
        World world(known.tiles);
        const std::pair expected(known.t.value_or(std::numeric_limits<float>::max()), known.normal);
        const auto check = [&](auto cast) {
            std::array<dtPolyRef, 16> path{};
            dtRaycastHit hit{.path = path.data(), .maxPath = 16};
            EXPECT_EQ(cast(&known.from.x, &known.to.x, &world.filter, 0U, &hit, world.start), DT_SUCCESS);
            EXPECT_EQ(std::pair(hit.t, to_vec3(hit.hitNormal)), expected) << known.name;
            EXPECT_EQ(cast(&known.from.x, &known.to.x, &world.filter, 0U, &hit, world.start + 99), refused);
            EXPECT_EQ(
                cast(&known.from.x, &known.to.x, &world.filter, &hit.t, hit.hitNormal, nullptr, nullptr, 0),
                known.t == 0 && known.normal == Vec3{} ? DT_SUCCESS : DT_SUCCESS | DT_BUFFER_TOO_SMALL);
            EXPECT_EQ(std::pair(hit.t, to_vec3(hit.hitNormal)), expected) << known.name;
        };
        check([&](auto... all) { return world.query.raycast(world.start, all...); });
        check([&](auto... all) { return detour::raycast(*world.mesh, world.start, all...); });
        check([&](auto... all) { return world.scratch.raycast(*world.mesh, world.start, all...); });
    }
}

TEST(CuredRay, GoesAsFarAsStocksDoes) {
    subjects::DetourMesh mesh(
        subjects::DetourMesh::fit({.tile_width = 4096, .tile_depth = 4096, .max_tiles = 1}));
    const dtPolyRef first = mesh.add(subjects::to_library(model::shapes::grid(3000, 2))).value();
    const dtQueryFilter filter;
    dtRaycastHit hit{};
    // Between the two rows, every polygon is a choice.
    EXPECT_EQ(subjects::make_query(mesh, 4)->raycast(first, Floats{0, 0, 1}.data(), Floats{4000, 0, 1}.data(),
                                                     &filter, 0, &hit),
              DT_SUCCESS | DT_BUFFER_TOO_SMALL);
    EXPECT_EQ(hit.t, 0.75F);
}

TEST(CuredWalking, RefusesEachNullPointerAsDetourDoes) {
    World world({model::shapes::grid(2, 1)});
    std::array<float, 64> room{};
    std::array<dtPolyRef, 4> refs{};
    for (int missing = 0; missing < 6; ++missing) {
        const auto unless = [missing](int place, auto* pointer) {
            return place == missing ? nullptr : pointer;
        };
        int count = 1;
        world.for_each_move([&](auto find) {
            EXPECT_EQ(find(unless(0, room.data()), unless(1, room.data()), unless(2, &world.filter),
                           unless(3, room.data()), unless(4, refs.data()), unless(5, &count), 4),
                      refused);
            EXPECT_EQ(count, missing == 5 ? 1 : 0);
        });
        world.for_each_distance([&](auto find) {
            EXPECT_EQ(find(unless(0, room.data()), missing == 5 ? -1.0F : 1.0F, unless(1, &world.filter),
                           unless(2, room.data()), unless(3, room.data()), unless(4, room.data())),
                      refused);
        });
        EXPECT_EQ(world.query.findStraightPath(unless(0, room.data()), unless(1, room.data()),
                                               unless(2, &world.start), 1, unless(3, room.data()), nullptr,
                                               nullptr, unless(4, &count), missing == 5 ? 0 : 4),
                  refused);
        EXPECT_EQ(world.query.raycast(missing > 3 ? 0 : world.start, unless(0, room.data()),
                                      unless(1, room.data()), unless(2, &world.filter),
                                      unless(3, room.data()), nullptr, nullptr, nullptr, 0),
                  refused);
        EXPECT_EQ(world.query.getPolyWallSegments(missing == 3 ? 0 : world.start, unless(0, &world.filter),
                                                  unless(1, room.data()), nullptr, unless(2, &count),
                                                  missing > 3 ? -1 : 4),
                  refused);
    }
    EXPECT_EQ(world.query.getPolyHeight(world.start, nullptr, room.data()), refused);
}

TEST(CuredSearches, FindAHillAndHandOverBatches) {
    model::Tile tile = model::shapes::grid(10, 7);
    tile.polygons[0].detail_points = {{0.5F, 5, 0.5F}};
    tile.polygons[0].detail_triangles = {{0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}};
    const samples::GridMesh mesh(tile);
    const Floats top{0.5F, 5, 0.5F};
    Floats position{};
    std::array<dtPolyRef, 2> refs{};
    mesh.query().findNearestPoly(top.data(), Floats{1, 1, 1}.data(), &mesh.filter, refs.data(),
                                 position.data());
    detour::find_nearest_polygon(*mesh, top.data(), Floats{1, 1, 1}.data(), &mesh.filter, &refs[1], nullptr);
    EXPECT_EQ(refs, (std::array{mesh.ground()[0], mesh.ground()[0]}));
    EXPECT_EQ(position, top);
    int count = 0;
    EXPECT_EQ(detour::query_polygons(*mesh, top.data(), Floats{9, 9, 9}.data(), &mesh.filter, refs.data(),
                                     &count, 2),
              DT_SUCCESS | DT_BUFFER_TOO_SMALL);

    struct Taker : dtPolyQuery {
        void process(const dtMeshTile* /*tile*/, dtPoly** /*polygons*/, dtPolyRef* given, int size) override {
            all.insert(all.end(), given, given + size);
        }
        std::vector<dtPolyRef> all;
    } taker;
    mesh.query().queryPolygons(top.data(), Floats{20, 20, 20}.data(), &mesh.filter, &taker);
    EXPECT_EQ(taker.all, mesh.ground());
}

}  // namespace
}  // namespace vicinity::walking_test
