// No query allocates, and a failed allocation leaves no trace. This program counts every operator new.

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <new>

#include "harness/check/world_run.hpp"
#include "harness/subjects/convert.hpp"
#include "props/engine.hpp"
#include "vicinity/core/classic.hpp"
#include "vicinity/core/searching.hpp"
#include "vicinity/core/walking.hpp"

#ifdef VICINITY_WITH_DETOUR
#include "harness/subjects/detour_mesh.hpp"
#include "vicinity/detour/classic.hpp"
#include "vicinity/detour/drop_in.hpp"
#endif

namespace {

std::size_t allocations = 0;
std::size_t failing_allocation = 0;

void* allocate(std::size_t size, std::align_val_t alignment = std::align_val_t{alignof(std::max_align_t)}) {
    if (++allocations == failing_allocation) return nullptr;
    const auto unit = static_cast<std::size_t>(alignment);
    return std::aligned_alloc(unit, (size / unit + 1) * unit);
}

void* or_throw(void* memory) {
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
}

}  // namespace

// A sanitizer has its own version of each form, so none can be left to fall back on another.
// clang-format off
void* operator new(std::size_t size) { return or_throw(allocate(size)); }
void* operator new[](std::size_t size) { return or_throw(allocate(size)); }
void* operator new(std::size_t size, std::align_val_t unit) { return or_throw(allocate(size, unit)); }
void* operator new[](std::size_t size, std::align_val_t unit) { return or_throw(allocate(size, unit)); }
void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return allocate(size); }
void* operator new[](std::size_t size, const std::nothrow_t&) noexcept { return allocate(size); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete[](void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
void operator delete[](void* memory, std::size_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { std::free(memory); }
void operator delete[](void* memory, std::align_val_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept { std::free(memory); }
void operator delete[](void* memory, std::size_t, std::align_val_t) noexcept { std::free(memory); }
// clang-format on

namespace vicinity::props::allocation_test {
namespace {

constexpr std::uint32_t most_results = 256;

template <class Call>
void forbid_allocation(const char* what, Call call) {
    const std::size_t before = allocations;
    static_cast<void>(call());
    const std::size_t made = allocations - before;
    if (made == 0) return;
    check::stop("query-allocates",
                std::string(what) + "\nexpected: no allocation\ncame:     " + std::to_string(made));
}

/// Adds every tile that the mesh takes, and asks every query of the world as it then stands.
template <class Add, class Ask>
void walk(const model::WorldCase& world, Add add, Ask ask) {
    std::map<std::uint32_t, model::Ref> tiles;
    for (const model::Step& step : world.steps) {
        if (const auto* added = std::get_if<model::AddTile>(&step))
            tiles[added->id] = add(subjects::to_library(added->tile));
        if (const auto* asked = std::get_if<model::Ask>(&step)) {
            model::Question query = asked->question;
            query.start ^= tiles.at(asked->place.tile) + asked->place.polygon;
            query.max_results = std::min(query.max_results, most_results);
            query.max_nodes = std::min(query.max_nodes, most_results);
            ask(query);
        }
    }
}

TEST(Allocation, IsNoticed) {
    EXPECT_THROW(forbid_allocation("a scratch", [] { return Scratch(8); }), check::Stop);
}

TEST(Allocation, NoneInAQueryOfOurMesh) {
    const subjects::Subject& subject = subjects::subject_named("vicinity");
    expect_law("neighbourhood", 600, subject, [&](const model::Case& tried) {
        const auto& world = std::get<model::WorldCase>(tried.body);
        Result<Mesh> mesh = Mesh::create(check::options_for(world, subject));
        const auto add = [&](const Tile& tile) {
            const Result<TileRef> ref = mesh->add_tile(tile);
            return ref ? static_cast<model::Ref>(*ref) : 0;
        };
        walk(world, add, [&](const model::Question& query) {
            Scratch scratch(query.max_nodes);
            std::vector<PolyRef> refs(query.max_results);
            std::vector<PolyRef> parents(query.max_results);
            const PolyRef start{query.start};
            const Vec3 centre = subjects::to_library(query.centre);
            const Filter filter{query.include, query.exclude};
            const auto find = [&](auto test) {
                return find_local_neighbourhood(*mesh, start, centre, query.radius, test, scratch, refs,
                                                parents);
            };
            forbid_allocation("with a filter", [&] { return find(filter); });
            forbid_allocation("with a predicate", [&] {
                return find([&](PolyRef, const Polygon& polygon) { return filter.passes(polygon.flags); });
            });
            std::array<Segment, 16> segments{};
            std::array<BoundaryWall, 8> walls{};
            const Vec3 end{centre.x + query.radius, centre.y, centre.z};
            forbid_allocation("walls", [&] { return get_wall_segments(*mesh, start, filter, segments); });
            forbid_allocation("distance", [&] {
                return find_distance_to_wall(*mesh, start, centre, query.radius, filter, scratch);
            });
            forbid_allocation("boundary", [&] {
                return find_local_boundary(*mesh, start, centre, query.radius, filter, scratch, walls, refs);
            });
            forbid_allocation(
                "move", [&] { return move_along_surface(*mesh, start, centre, end, filter, scratch, refs); });
            PathScratch paths(query.max_nodes);
            const Landmarks landmarks(*mesh);
            forbid_allocation("the nearest polygon, and a path there", [&] {
                const Nearest goal =
                    find_nearest_polygon(*mesh, end, {query.radius, query.radius, query.radius}, filter);
                return find_path(*mesh, start, goal.polygon, centre, end, filter, paths, refs,
                                 {.landmarks = &landmarks});
            });
            std::array<PathPoint, 8> points{};
            forbid_allocation("a ray, and a path through its polygons", [&] {
                const Ray ray = cast_ray(*mesh, start, centre, end, filter, scratch, refs, std::array{1.0F});
                return find_straight_path(*mesh, std::span(refs).first(ray.path_count), centre, end, points,
                                          Crossings::all);
            });
            forbid_allocation("height", [&] { return get_polygon_height(*mesh, start, centre); });
            forbid_allocation("nearest polygon", [&] { return mesh->nearest_polygon(centre); });
            forbid_allocation("classic", [&] {
                return classic::find_local_neighbourhood(*mesh, start, centre, query.radius, filter, refs,
                                                         parents);
            });
        });
    });
}

/// Its refs, its links, and all that a search finds from each polygon.
std::vector<std::uint64_t> contents_of(const Mesh& mesh) {
    std::vector<std::uint64_t> contents;
    Scratch scratch(most_results);
    std::array<PolyRef, 32> refs{};
    for (const TileRef tile : mesh.tiles()) {
        for (std::size_t i = 0; i < mesh.polygon_count(tile); ++i) {
            const PolyRef ref = mesh.polygon_ref(tile, i);
            for (const Link& link : mesh.links(ref))
                contents.push_back(static_cast<std::uint64_t>(link.target) + link.edge);
            const Vec3 corner = mesh.polygon(ref)->corners[0];
            const Neighbourhood found =
                find_local_neighbourhood(mesh, ref, corner, 1e9F, Filter{}, scratch, refs, {});
            for (const PolyRef near : std::span(refs).first(found.count))
                contents.push_back(static_cast<std::uint64_t>(near));
            contents.push_back(static_cast<std::uint64_t>(mesh.nearest_polygon(corner)));
        }
    }
    return contents;
}

TEST(Allocation, OneThatFailsInAddingATileLeavesTheMeshAsItWas) {
    const subjects::Subject& subject = subjects::subject_named("vicinity");
    std::size_t worlds = 0;
    std::size_t failures = 0;
    expect_law("neighbourhood", 150, subject, [&](const model::Case& tried) {
        ++worlds;
        const auto& world = std::get<model::WorldCase>(tried.body);
        Result<Mesh> mesh = Mesh::create(check::options_for(world, subject));
        Result<Mesh> untroubled = Mesh::create(mesh->options());
        const auto expect_alike = [&] {
            check::require(contents_of(*mesh) == contents_of(*untroubled), "failed-allocation",
                           "the mesh as if no allocation had failed", "another");
        };
        const auto add = [&](const Tile& tile) {
            // Each allocation fails in turn, until one call needs no more than it gets.
            for (std::size_t granted = 0; untroubled->tiles().size() < 8; ++granted, ++failures) {
                failing_allocation = allocations + granted + 1;
                try {
                    static_cast<void>(mesh->add_tile(tile));
                    failing_allocation = 0;
                    static_cast<void>(untroubled->add_tile(tile));
                    expect_alike();
                    break;
                } catch (const std::bad_alloc&) {
                    expect_alike();
                }
            }
            return model::Ref{0};
        };
        walk(world, add, [](const model::Question&) {});
    });
    EXPECT_GT(failures, 14 * worlds);
}

#ifdef VICINITY_WITH_DETOUR
TEST(Allocation, NoneInAQueryOfDetoursMesh) {
    const subjects::Subject& subject = subjects::subject_named("drop-in");
    expect_law("neighbourhood", 600, subject, [&](const model::Case& tried) {
        const auto& world = std::get<model::WorldCase>(tried.body);
        subjects::DetourMesh mesh(check::options_for(world, subject));
        const auto add = [&](const Tile& tile) { return mesh.add(tile).value_or(0); };
        walk(world, add, [&](const model::Question& query) {
            detour::Scratch<> scratch(query.max_nodes);
            std::array<dtPolyRef, most_results> refs{};
            std::array<dtPolyRef, most_results> parents{};
            const std::array centre{query.centre.x, query.centre.y, query.centre.z};
            const dtQueryFilter filter;
            int count = 0;
            const auto check_form = [&](const char* what, auto find) {
                forbid_allocation(what, [&] {
                    return find(mesh.mesh(), static_cast<dtPolyRef>(query.start), centre.data(), query.radius,
                                &filter, refs.data(), parents.data(), &count,
                                static_cast<int>(query.max_results));
                });
            };
            check_form("on a scratch",
                       [&](auto&&... all) { return scratch.find_local_neighbourhood(all...); });
            check_form("thread-local",
                       [](auto&&... all) { return detour::find_local_neighbourhood(all...); });
            check_form("classic", [](auto&&... all) { return classic::find_local_neighbourhood(all...); });
        });
    });
}
#endif

}  // namespace
}  // namespace vicinity::props::allocation_test
