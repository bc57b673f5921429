// Pinned digests of answers on the sample levels. Every compiler and every port must give these.

#include <gtest/gtest.h>

#include <random>

#include "tests/core/samples.hpp"
#include "vicinity/core/classic.hpp"
#include "vicinity/core/detail/floats.hpp"
#include "vicinity/core/searching.hpp"
#include "vicinity/core/walking.hpp"
#include "vicinity/io/build_mesh.hpp"

namespace vicinity::digest_test {
namespace {

using samples::must;
using Refs = std::vector<PolyRef>;

/// FNV-1a over words.
struct Digest {
    std::uint64_t value = 0xcbf29ce484222325;

    void add(std::uint64_t word) { value = (value ^ word) * 0x100000001b3; }
    void add(const Vec3& point) {
        for (const float part : {point.x, point.y, point.z}) add(detail::bits_as<std::uint32_t>(part));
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

TEST(Samples, GiveTheSameBitsToAWalkFromEveryCompilerAndRelease) {
    Digest digest;
    Scratch scratch;
    const auto add_segment = [&digest](const Segment& segment) {
        digest.add(segment.from);
        digest.add(segment.to);
    };
    for (const char* name : {"keep", "tower", "market", "downs_far"}) {
        const Mesh mesh = must(io::build_mesh(samples::read(name)));
        Move at{.polygon = mesh.polygon_ref(mesh.tiles()[0], 0)};
        at.position = mesh.polygon(at.polygon)->corners[0];
        std::mt19937 random(1);
        Vec3 step{};
        for (int frame = 0; frame < 3000; ++frame) {
            if (frame % 20 == 0)
                step = {static_cast<float>(random() % 65) / 64 - 0.5F, 0,
                        static_cast<float>(random() % 65) / 64 - 0.5F};
            std::array<PolyRef, 32> way{};
            const Vec3 goal{at.position.x + 30 * step.x, at.position.y, at.position.z + 30 * step.z};
            const Ray ray =
                cast_ray(mesh, at.polygon, at.position, goal, Filter{}, scratch, way, std::array{2.0F});
            digest.add({ray.t, ray.cost, static_cast<float>(ray.path_count)});
            if (ray.hit) add_segment({ray.hit->position, ray.hit->normal});
            const Move round =
                move_along_surface(mesh, at.polygon, at.position, goal, Filter{}, scratch, way);
            std::array<PathPoint, 16> points{};
            digest.add(find_straight_path(mesh, std::span(way).first(round.visited_count), at.position, goal,
                                          points, static_cast<Crossings>(frame % 3))
                           .count);
            for (const PathPoint& point : points) {
                digest.add(point.position);
                digest.add(static_cast<std::uint64_t>(point.polygon));
            }
            at = move_along_surface(mesh, at.polygon, at.position,
                                    {at.position.x + step.x, at.position.y, at.position.z + step.z}, Filter{},
                                    scratch);
            at.position.y = get_polygon_height(mesh, at.polygon, at.position).value();
            digest.add(at.position);
            digest.add(static_cast<std::uint64_t>(at.polygon));
            digest.add(static_cast<std::uint64_t>(mesh.nearest_polygon(at.position)));

            const WallDistance wall =
                find_distance_to_wall(mesh, at.polygon, at.position, 5, Filter{}, scratch);
            digest.add(detail::bits_as<std::uint32_t>(wall.distance));
            if (wall.hit) add_segment({wall.hit->position, wall.hit->normal});
            std::array<Segment, 18> segments{};
            std::array<PolyRef, 18> beyond{};
            std::array<BoundaryWall, 8> boundary{};
            digest.add(get_wall_segments(mesh, at.polygon, Filter{}, segments, beyond).count);
            digest.add(find_local_boundary(mesh, at.polygon, at.position, 7.2F, Filter{}, scratch, boundary)
                           .wall_count);
            for (const Segment& segment : segments) add_segment(segment);
            for (const BoundaryWall& each : boundary) add_segment(each.segment);
        }
    }
    EXPECT_EQ(digest.value, 2742397474327883259U);
}

TEST(Samples, GiveTheSamePathsFromEveryCompiler) {
    Digest digest;
    PathScratch scratch;
    for (const char* name : {"keep", "town", "downs_far"}) {
        const Mesh mesh = must(io::build_mesh(samples::read(name)));
        const Landmarks landmarks(mesh);
        const std::vector<TileRef> tiles = mesh.tiles();
        std::mt19937 random(1);
        const auto somewhere = [&] {
            Vec3 place = mesh.polygon(mesh.polygon_ref(tiles[random() % tiles.size()], 0))->corners[0];
            place.x += static_cast<float>(random() % 65) / 8 - 4;
            return find_nearest_polygon(mesh, place, {5, 5, 5});
        };
        for (int i = 0; i < 400; ++i) {
            const Nearest from = somewhere();
            const Nearest to = somewhere();
            Refs corridor(256);
            const Path path = find_path(mesh, from.polygon, to.polygon, from.position, to.position, {},
                                        scratch, corridor, {.landmarks = i % 2 == 0 ? &landmarks : nullptr});
            digest.add(from.position);
            digest.add({path.count, path.status}, corridor, corridor);
        }
    }
    EXPECT_EQ(digest.value, 16734485610159198867U);
}

}  // namespace
}  // namespace vicinity::digest_test
