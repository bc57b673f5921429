// path LEVEL X Y Z X Y Z: the corners of the way between two points.

#include <array>
#include <cstdlib>
#include <iostream>

#include "vicinity/core/searching.hpp"
#include "vicinity/core/walking.hpp"
#include "vicinity/io/build_mesh.hpp"

using namespace vicinity;

namespace {

int fail(const std::string& why) {
    std::cerr << why << '\n';
    return 1;
}

int print_path(const char* file, const Vec3& from, const Vec3& to) {
    const Result<io::Level> level = io::read_level(file);
    if (!level) return fail(level.error().message);
    const Result<Mesh> mesh = io::build_mesh(*level);
    if (!mesh) return fail(mesh.error().message);

    const Nearest start = find_nearest_polygon(*mesh, from, {2, 4, 2});
    const Nearest goal = find_nearest_polygon(*mesh, to, {2, 4, 2});
    PathScratch scratch;  // one for each thread
    std::array<PolyRef, 1024> corridor{};
    const Path path = find_path(*mesh, start.polygon, goal.polygon, start.position, goal.position, Filter{},
                                scratch, corridor);
    if (path.status != Status::ok || path.is_partial) return fail("no whole path was found");

    std::array<PathPoint, 1026> corners{};
    const StraightPath line = find_straight_path(*mesh, std::span(corridor).first(path.count), start.position,
                                                 goal.position, corners);
    for (const auto& [at, kind, polygon] : std::span(corners).first(line.count))
        std::cout << at.x << ' ' << at.y << ' ' << at.z << '\n';
    return 0;
}

}  // namespace

int main(int count, char** words) {
    if (count != 8) return fail("usage: path LEVEL X Y Z X Y Z");
    const auto point_at = [words](int i) {
        return Vec3{std::strtof(words[i], nullptr), std::strtof(words[i + 1], nullptr),
                    std::strtof(words[i + 2], nullptr)};
    };
    return print_path(words[1], point_at(2), point_at(5));
}
