// Known answers and edge cases of the queries that walk. tests/detour/walking_test.cpp asks the same of a
// dtNavMesh.

#include "vicinity/core/walking.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <random>

#include "harness/subjects/convert.hpp"
#include "tests/core/samples.hpp"
#include "tests/core/walking_worlds.hpp"

namespace vicinity::walking_test {
namespace {

using namespace model::shapes;
using samples::must;
using Refs = std::vector<PolyRef>;

Mesh mesh_of(const std::vector<model::Tile>& tiles) {
    Mesh mesh = must(Mesh::create({.tile_width = 8, .tile_depth = 8}));
    for (const model::Tile& tile : tiles) must(mesh.add_tile(subjects::to_library(tile)));
    return mesh;
}

PolyRef ref_in(const Mesh& mesh, std::size_t tile, std::size_t index = 0) {
    return mesh.polygon_ref(mesh.tiles().at(tile), index);
}

TEST(Walls, AreWhatTheOpeningsLeave) {
    for (const auto& [name, tiles, ends] : samples::known_walls()) {
        const Mesh mesh = mesh_of(tiles);
        std::array<Segment, 16> segments{};
        const WallSegments found = get_wall_segments(mesh, ref_in(mesh, 0), Filter{}, segments);
        std::vector<Vec3> came;
        for (std::size_t i = 0; i < found.count; ++i)
            came.insert(came.end(), {segments[i].from, segments[i].to});
        EXPECT_EQ(came, ends) << name;
    }
}

TEST(Walls, ComeWithOpeningsInDetoursOrderAndFlagAShortBuffer) {
    const Mesh mesh = mesh_of({grid(1, 1, {}, 8), east_strip(1, 3)});
    std::array<Segment, 6> segments{};
    Refs beyond(6);
    EXPECT_EQ(get_wall_segments(mesh, ref_in(mesh, 0), Filter{}, segments, beyond).status, Status::ok);
    EXPECT_EQ(beyond, (Refs{{}, {}, {}, ref_in(mesh, 1), {}, {}}));
    EXPECT_EQ((std::array{segments[3].from.z, segments[3].to.z, segments[4].from.z, segments[5].to.z}),
              (std::array{3.0F, 1.0F, 8.0F, 0.0F}));

    const WallSegments cut = get_wall_segments(mesh, ref_in(mesh, 0), Filter{}, std::span(segments).first(4));
    EXPECT_EQ(std::pair(cut.count, cut.status), std::pair(std::size_t{4}, Status::buffer_too_small));
    EXPECT_EQ(get_wall_segments(mesh, ref_in(mesh, 0), Filter{}, segments, std::span(beyond).first(5)).status,
              Status::invalid_param);
}

TEST(Walls, OfAnEdgeWithManyOpeningsAreAllThere) {
    std::vector tiles{grid(1, 1, {}, 8)};
    for (int i = 0; i < 20; ++i) {
        const float z = static_cast<float>(i * 7 % 20) * 0.375F + 0.25F;
        tiles.push_back(east_strip(z, z + 0.25F, i));
    }
    const Mesh mesh = mesh_of(tiles);
    std::array<Segment, 32> segments{};
    ASSERT_EQ(get_wall_segments(mesh, ref_in(mesh, 0), Filter{}, segments).count, 3U + 21U);
    for (std::size_t i = 1; i < 20; ++i)
        EXPECT_EQ(segments[3 + i].to.z, 7.375F - 0.375F * static_cast<float>(i - 1) - 0.125F) << i;
}

TEST(Distance, IsToTheNearestWallThatTheDiscReaches) {
    Scratch scratch;
    for (const auto& [name, tiles, centre, length, position, normal] : samples::known_distances()) {
        const Mesh mesh = mesh_of(tiles);
        const WallDistance found =
            find_distance_to_wall(mesh, ref_in(mesh, 0), centre, 10, Filter{}, scratch);
        ASSERT_TRUE(found.hit) << name;
        EXPECT_EQ(std::tuple(found.distance, found.hit->position, found.hit->normal),
                  std::tuple(length, position, normal))
            << name;
    }
}

TEST(Distance, IsTheRadiusWithNoWallInItAndFlagsAFullScratch) {
    const Mesh mesh = mesh_of({grid(9, 9)});
    Scratch scratch;
    const auto ask = [&](float radius, Scratch& used) {
        const WallDistance found =
            find_distance_to_wall(mesh, ref_in(mesh, 0, 40), {4.5F, 0, 4.5F}, radius, Filter{}, used);
        return std::tuple(found.distance, found.hit.has_value(), found.status);
    };
    EXPECT_EQ(ask(4.4F, scratch), std::tuple(4.4F, false, Status::ok));
    EXPECT_EQ(ask(4.5F, scratch), std::tuple(4.5F, true, Status::ok));
    EXPECT_EQ(ask(std::numeric_limits<float>::max(), scratch), std::tuple(4.5F, true, Status::ok));
    Scratch small(9);
    EXPECT_EQ(ask(9, small), std::tuple(9.0F, false, Status::out_of_nodes));
}

TEST(Boundary, HasTheNearestWallsPastSixteenPolygonsAndRemembersTheirsFirst) {
    model::Tile tile = grid(9, 9);
    tile.polygons[60].flags = 0;  // a pillar from 6 to 7
    const Mesh mesh = mesh_of({tile});
    Scratch scratch;
    std::array<BoundaryWall, 8> walls{};
    Refs polygons(16);
    const Boundary found = find_local_boundary(mesh, ref_in(mesh, 0, 40), {4.5F, 0, 4.5F}, 7.2F, Filter{},
                                               scratch, walls, polygons);
    EXPECT_EQ(std::tuple(found.wall_count, found.polygon_count, found.status),
              std::tuple(8U, 16U, Status::ok));
    EXPECT_FLOAT_EQ(walls[0].distance, 2.1213203F);
    EXPECT_EQ(walls[7].distance, 4.5F);
    for (std::size_t i = 0; i < walls.size(); ++i) EXPECT_EQ(polygons[i], walls[i].polygon);
    EXPECT_EQ(polygons[8], ref_in(mesh, 0, 40));
    EXPECT_EQ(find_local_boundary(mesh, ref_in(mesh, 0, 40), {}, 7.2F, Filter{}, scratch, {}).wall_count, 0U);
}

TEST(Move, EndsWhereTheGroundAllows) {
    Scratch scratch;
    for (const auto& [name, tiles, from, to, result, visited] : samples::known_moves()) {
        const Mesh mesh = mesh_of(tiles);
        Refs refs(32);
        const Move move = move_along_surface(mesh, ref_in(mesh, 0), from, to, Filter{}, scratch, refs);
        EXPECT_EQ(std::tuple(move.position, move.visited_count, move.status),
                  std::tuple(result, visited, Status::ok))
            << name;
        EXPECT_EQ(move.polygon, refs.at(visited - 1)) << name;
        EXPECT_TRUE(get_polygon_height(mesh, move.polygon, move.position)) << name;
        EXPECT_EQ(move_along_surface(mesh, ref_in(mesh, 0), from, to, Filter{}, scratch).status, Status::ok)
            << name;
    }
}

TEST(Move, ToAGoalOnAWallStaysOnThatFloor) {
    const Mesh mesh = mesh_of(samples::ledge_over_floor(false));
    Scratch scratch;
    const Vec3 goal{std::nextafter(10.0F, 11.0F), 0, 4};
    const Move move = move_along_surface(mesh, ref_in(mesh, 0), {7, 0, 4}, goal, Filter{}, scratch);
    EXPECT_EQ(std::pair(move.position, move.polygon), std::pair(goal, ref_in(mesh, 2)));
}

TEST(Move, FlagsAShortBufferAndAFullScratch) {
    const Mesh mesh = mesh_of({grid(5, 1)});
    Refs refs(2);
    const auto ask = [&](std::size_t nodes) {
        Scratch scratch(nodes);
        const Move move = move_along_surface(mesh, ref_in(mesh, 0), {0.5F, 0, 0.5F}, {4.5F, 0, 0.5F},
                                             Filter{}, scratch, refs);
        return std::tuple(move.position.x, move.polygon, move.status, move.is_visited_cut_short);
    };
    EXPECT_EQ(ask(5), std::tuple(4.5F, ref_in(mesh, 0, 4), Status::buffer_too_small, true));
    EXPECT_EQ(ask(3), std::tuple(3.0F, ref_in(mesh, 0, 2), Status::out_of_nodes, true));
    EXPECT_EQ(ask(2), std::tuple(2.0F, ref_in(mesh, 0, 1), Status::out_of_nodes, false));
}

TEST(Height, IsTheDetailMeshsWithinTheTolerance) {
    for (const auto& [name, tiles, point, height] : samples::known_heights()) {
        const Mesh mesh = mesh_of(tiles);
        const std::optional<float> found = get_polygon_height(mesh, ref_in(mesh, 0), point);
        ASSERT_EQ(found.has_value(), height.has_value()) << name;
        EXPECT_NEAR(found.value_or(0), height.value_or(0), 1e-4) << name;
    }
}

TEST(Walking, RefusesBadArgumentsAndAScratchThatIsInUse) {
    const Mesh mesh = mesh_of({grid(2, 1)});
    Scratch scratch;
    const auto statuses = [&](PolyRef start, const Vec3& point) {
        return std::array{find_distance_to_wall(mesh, start, point, 1, Filter{}, scratch).status,
                          find_local_boundary(mesh, start, point, 1, Filter{}, scratch, {}).status,
                          move_along_surface(mesh, start, point, {}, Filter{}, scratch).status,
                          move_along_surface(mesh, start, {}, point, Filter{}, scratch).status};
    };
    constexpr std::array refused{Status::invalid_param, Status::invalid_param, Status::invalid_param,
                                 Status::invalid_param};
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    EXPECT_EQ(statuses(PolyRef{7}, {}), refused);
    EXPECT_EQ(statuses(ref_in(mesh, 0), {0, nan, 0}), refused);
    EXPECT_EQ(get_wall_segments(mesh, PolyRef{7}, Filter{}, {}).status, Status::invalid_param);
    EXPECT_FALSE(get_polygon_height(mesh, PolyRef{7}, {}));
    EXPECT_FALSE(get_polygon_height(mesh, ref_in(mesh, 0), {nan, 0, 0}));
    EXPECT_EQ(get_polygon_height(mesh, ref_in(mesh, 0), {0, nan, 0}), 0.0F);

    int asked = 0;
    const auto asks_again = [&](PolyRef, const Polygon&) {
        ++asked;
        return statuses(ref_in(mesh, 0), {}) == refused;
    };
    EXPECT_EQ(move_along_surface(mesh, ref_in(mesh, 0), {}, {1.5F, 0, 0.5F}, asks_again, scratch).position.x,
              1.5F);
    EXPECT_EQ(find_distance_to_wall(mesh, ref_in(mesh, 0), {0.9F, 0, 0.5F}, 1, asks_again, scratch).distance,
              0.5F);
    std::array<BoundaryWall, 8> walls{};
    EXPECT_EQ(find_local_boundary(mesh, ref_in(mesh, 0), {}, 9, asks_again, scratch, walls).wall_count, 6U);
    EXPECT_GE(asked, 3);
}

TEST(NearestPolygon, ByTheGridIsTheNearestOfAll) {
    // Holes, floors, a tile far from the rest, and one that strays from its cell.
    std::vector<model::Tile> tiles{placed(grid(1, 1, {800, 0, -80}, 8), 100, -10),
                                   placed(grid(2, 2, {-30, 1, 11}, 2), 3, 3, 9)};
    for (int i = 0; i < 144; i += i % 5 + 1) {
        const auto at = [](int cell) { return static_cast<float>(8 * cell); };
        tiles.push_back(
            placed(grid(2, 2, {at(i % 12) - 1.5F, static_cast<float>(i % 7), at(i / 12) + 3}, 3.25F), i % 12,
                   i / 12));
    }
    const Mesh mesh = mesh_of(tiles);
    std::mt19937 random(1);
    for (int i = 0; i < 2000; ++i) {
        const auto around = [&](unsigned reach) {
            return static_cast<float>(random() % (16 * reach)) / 8 - static_cast<float>(reach);
        };
        const unsigned reach = i % 10 == 0 ? 2000 : 60;
        const Vec3 point{around(reach) + 45, around(i % 7 == 0 ? 90 : 6), around(reach) + 45};
        std::pair nearest{std::numeric_limits<double>::infinity(), PolyRef::none};
        for (const TileRef tile : mesh.tiles()) {
            for (std::size_t k = 0; k < mesh.polygon_count(tile); ++k) {
                const PolyRef ref = mesh.polygon_ref(tile, k);
                const std::span<const Vec3> square = mesh.polygon(ref)->corners;
                const double x = double{point.x} - std::clamp(point.x, square[0].x, square[2].x);
                const double y = double{point.y} - square[0].y;
                const double z = double{point.z} - std::clamp(point.z, square[0].z, square[2].z);
                nearest = std::min(nearest, {x * x + z * z + y * y, ref});
            }
        }
        ASSERT_EQ(mesh.nearest_polygon(point), nearest.second) << point.x << ' ' << point.y << ' ' << point.z;
    }
}

/// A square whose detail mesh rises to 4 in its middle, and a bridge over it at 6.
model::Tile hill_under_bridge() {
    model::Tile tile = grid(1, 1, {}, 8);
    tile.polygons[0].detail_points = {{4, 4, 4}};
    tile.polygons[0].detail_triangles = {{0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}};
    tile.polygons.push_back(rectangle(3, 0, 5, 8, 6));
    return tile;
}

TEST(NearestPolygon, IsMeasuredToTheDetailMesh) {
    const Mesh mesh = mesh_of({hill_under_bridge()});
    EXPECT_EQ(mesh.nearest_polygon({4, 4, 4}), ref_in(mesh, 0, 0));
    EXPECT_EQ(mesh.nearest_polygon({4, 5.25F, 4}), ref_in(mesh, 0, 1));
}

TEST(Connection, LandsOnTheDetailMesh) {
    model::Tile tile = hill_under_bridge();
    tile.climb = 2;
    tile.connections = {{{4, 4.25F, 4}, {1, 1.5F, 4}, 0.5F}};
    const Mesh mesh = mesh_of({tile});
    const std::vector<Link> links = mesh.links(ref_in(mesh, 0, 2));
    ASSERT_EQ(links.size(), 2U);
    EXPECT_EQ(std::pair(links[1].target, links[1].portal.left), std::pair(ref_in(mesh, 0, 0), Vec3{4, 4, 4}));
    EXPECT_EQ(links[0].portal.left, (Vec3{1, 1, 4}));
}

TEST(Connection, AsAStartLeadsToTheGroundAsInDetour) {
    model::Tile tile = grid(2, 1, {}, 4);
    tile.connections = {{{1, 0, 2}, {7, 0, 2}, 0.5F}};
    const Mesh mesh = mesh_of({sloped(tile, 1, 0.125F)});
    const PolyRef connection = ref_in(mesh, 0, 2);
    Scratch scratch;
    EXPECT_EQ(move_along_surface(mesh, connection, {1, 0, 2}, {3, 9, 2}, Filter{}, scratch).position,
              (Vec3{3, 0.25F, 2}));
    const auto distance_from = [&](const Vec3& centre) {
        return find_distance_to_wall(mesh, connection, centre, 9, Filter{}, scratch).distance;
    };
    EXPECT_EQ(distance_from({3, 0, 2.5F}), 0.5F);
    EXPECT_EQ(distance_from({3, 0, 3.75F}), 0.25F);
    const auto cast_at = [&](const Vec3& end) {
        const Ray ray = cast_ray(mesh, connection, {1, 0, 2}, end, Filter{}, scratch);
        return std::pair(ray.t, ray.polygon);
    };
    EXPECT_EQ(cast_at({1, 0, 6}), std::pair(0.5F, ref_in(mesh, 0, 0)));
    EXPECT_EQ(cast_at({1, 0, -2}), std::pair(0.0F, connection));
}

Refs polygons_of(const Mesh& mesh) {
    Refs refs;
    for (const TileRef tile : mesh.tiles()) {
        for (std::size_t i = 0; i < mesh.polygon_count(tile); ++i) refs.push_back(mesh.polygon_ref(tile, i));
    }
    return refs;
}

TEST(StraightPath, TurnsOnlyWhereItMust) {
    for (const auto& [name, tiles, numbers, expected] : samples::known_paths()) {
        const Mesh mesh = mesh_of(tiles);
        Refs corridor;
        for (const std::size_t number : numbers) corridor.push_back(polygons_of(mesh).at(number));
        std::vector<PathPoint> points(expected.size());
        const StraightPath path =
            find_straight_path(mesh, corridor, expected.front(), expected.back(), points);
        EXPECT_EQ(std::pair(path.count, path.status), std::pair(expected.size(), Status::ok)) << name;
        for (std::size_t i = 0; i < path.count; ++i) EXPECT_EQ(points[i].position, expected[i]) << name;
    }
}

TEST(StraightPath, MarksCrossingsConnectionsAndABreak) {
    model::Tile tile = grid(4, 1, {}, 2);
    tile.polygons[1].area = tile.polygons[2].area = 5;
    tile.connections = {{{1, 0, 0.5F}, {7, 0, 0.5F}, 0.5F}};
    const Mesh mesh = mesh_of({tile});
    const Refs all = polygons_of(mesh);
    using Kind = PathPoint::Kind;
    using Marks = std::vector<std::tuple<float, Kind, PolyRef>>;
    const auto expect = [&](const Refs& corridor, Crossings crossings, bool is_partial,
                            const Marks& expected) {
        std::array<PathPoint, 8> points{};
        const StraightPath path =
            find_straight_path(mesh, corridor, {0.5F, 0, 1}, {7.5F, 0, 1}, points, crossings);
        Marks came;
        for (const PathPoint& point : std::span(points).first(path.count))
            came.emplace_back(point.position.x, point.kind, point.polygon);
        EXPECT_EQ(std::pair(came, path.is_partial), std::pair(expected, is_partial));
        EXPECT_EQ(path.status, expected.empty() ? Status::invalid_param : Status::ok);
    };
    const Marks::value_type start{0.5F, Kind::start, all[0]};
    const Marks::value_type end{7.5F, Kind::end, PolyRef::none};
    const Refs ground(all.begin(), all.begin() + 4);
    expect(ground, Crossings::areas, false, {start, {2, Kind::inner, all[1]}, {6, Kind::inner, all[3]}, end});
    expect(ground, Crossings::all, false,
           {start, {2, Kind::inner, all[1]}, {4, Kind::inner, all[2]}, {6, Kind::inner, all[3]}, end});
    expect({all[0], all[4], all[3]}, Crossings::none, false,
           {start, {1, Kind::connection, all[4]}, {7, Kind::inner, all[3]}, end});
    expect({all[0], all[1], all[3]}, Crossings::none, true, {start, {4, Kind::inner, all[1]}});
    expect({all[0], PolyRef::none, all[3]}, Crossings::none, true, {start, {2, Kind::inner, all[0]}});
    expect({all[0], PolyRef::none}, Crossings::none, false, {});
    expect({}, Crossings::none, false, {});
}

TEST(StraightPath, KeepsAConnectionOfNoLength) {
    model::Tile tile = grid(1, 1, {}, 8);
    tile.connections = {{{4, 0, 4}, {4, 0, 4}, 0.5F}};
    const Mesh mesh = mesh_of({tile});
    const Refs all = polygons_of(mesh);
    std::array<PathPoint, 4> points{};
    EXPECT_EQ(find_straight_path(mesh, Refs{all[0], all[1], all[0]}, {1, 0, 1}, {7, 0, 1}, points).count, 3U);
    EXPECT_EQ(std::pair(points[1].kind, points[1].polygon), std::pair(PathPoint::Kind::connection, all[1]));
}

TEST(Ray, HitsOnlyWalls) {
    Scratch scratch;
    for (const auto& [name, tiles, from, to, t, normal] : samples::known_rays()) {
        const Mesh mesh = mesh_of(tiles);
        const Ray ray = cast_ray(mesh, ref_in(mesh, 0), from, to, Filter{}, scratch);
        EXPECT_EQ(std::tuple(ray.t, ray.hit ? ray.hit->normal : Vec3{}, ray.status),
                  std::tuple(t.value_or(std::numeric_limits<float>::max()), normal, Status::ok))
            << name;
    }
}

TEST(Ray, SumsCostsAndNeedsNodesOnlyForAChoice) {
    model::Tile tile = sloped(grid(4, 2, {}, 2), 0, 0.75F);
    tile.polygons[1].area = 1;
    tile.polygons[2].area = 9;
    const Mesh mesh = mesh_of({tile});
    Scratch scratch(1);
    const Ray ray = cast_ray(mesh, ref_in(mesh, 0), {0, 0, 1}, {16, 0, 1}, Filter{}, scratch, {},
                             std::array{2.0F, 10.0F});
    EXPECT_EQ(std::tuple(ray.cost, ray.polygon, ray.status),
              std::tuple(2.5F * (2 + 10 + 1 + 2), ref_in(mesh, 0, 3), Status::ok));
    ASSERT_TRUE(ray.hit);
    EXPECT_EQ(std::pair(ray.hit->position, ray.hit->edge), std::pair(Vec3{8, 6, 1}, std::size_t{high_x}));
    EXPECT_EQ(cast_ray(mesh, ref_in(mesh, 0), {1, 0, 1}, {3, 0, 3}, Filter{}, scratch).status,
              Status::out_of_nodes);
}

}  // namespace
}  // namespace vicinity::walking_test
