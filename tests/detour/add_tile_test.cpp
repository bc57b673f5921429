// The cured addTile beside Detour's own.

#include <dlfcn.h>
#include <gtest/gtest.h>

#include <cstring>
#include <list>
#include <map>
#include <random>
#include <set>

#include "harness/check/world_run.hpp"
#include "harness/model/shapes.hpp"
#include "harness/subjects/convert.hpp"
#include "harness/subjects/detour_mesh.hpp"
#include "props/engine.hpp"
#include "vicinity/detour/detail/link_editor.hpp"
#include "vicinity/io/tile_data.hpp"

namespace vicinity::add_tile_test {
namespace {

using namespace model::shapes;
using detail::DetourPolygon;

/// From, to, edge, and its limits.
using Link = std::tuple<dtPolyRef, dtPolyRef, int, int, int>;
using Links = std::multiset<Link>;

dtStatus add_as_stock(dtNavMesh* mesh, unsigned char* data, int size, dtTileRef wanted, dtTileRef* made) {
    using Add = dtStatus(dtNavMesh*, unsigned char*, int, int, dtTileRef, dtTileRef*);
    static auto* const add =
        reinterpret_cast<Add*>(dlsym(RTLD_NEXT, sizeof(dtTileRef) == 4 ? "_ZN9dtNavMesh7addTileEPhiijPj"
                                                                       : "_ZN9dtNavMesh7addTileEPhiimPm"));
    return add(mesh, data, size, 0, wanted, made);
}

Links links_of(const dtNavMesh& mesh, const dtMeshTile& tile) {
    Links links;
    for (int i = 0; i < tile.header->polyCount; ++i) {
        for (const dtLink& link : DetourPolygon{&tile, tile.polys + i}.links())
            links.emplace(mesh.getPolyRefBase(&tile) + i, link.ref, link.edge, link.bmin, link.bmax);
    }
    return links;
}

bool are_twins(const Link& one, const Link& other) {
    const auto [from, to, edge, low, high] = one;
    return from == std::get<0>(other) && to == std::get<1>(other) && edge == std::get<2>(other) &&
           std::abs(low - std::get<3>(other)) <= 1 && std::abs(high - std::get<4>(other)) <= 1;
}

struct Counts {
    int compared = 0;
    int with_more = 0;  ///< tiles with links that stock lacks
    int given_way = 0;  ///< times that a tile lost such a link as another was added
    int excused = 0;
};

/// Two meshes that get the same tiles: one from stock's addTile, and one from ours.
class Twins {
public:
    explicit Twins(const MeshOptions& options, Counts& counts)
        : stock_(options), cured_(options), counts_(counts) {}

    dtTileRef add(const model::Tile& given, int room_for_links) {
        Tile tile = subjects::to_library(given);
        tile.max_link_count = room_for_links;
        std::map<model::Ref, Links> before;
        for (const model::Ref ref : cured_.tiles()) before[ref] = links_of(cured_.mesh(), cured_.tile(ref));

        const std::optional<dtTileRef> ref = cured_.add(tile);
        if (!ref) return 0;
        std::vector<std::byte>& bytes = bytes_.emplace_back(*io::write_tile(tile, 8 * sizeof(dtPolyRef)));
        dtTileRef made = 0;
        subjects::guarded([&] {
            add_as_stock(&stock_.mesh(), reinterpret_cast<unsigned char*>(bytes.data()),
                         static_cast<int>(bytes.size()), 0, &made);
        });
        if (made != *ref) check::stop("added-ref", "expected: the ref that stock gives\ncame:     another");
        for (const auto& [old, links] : before)
            counts_.given_way +=
                std::ranges::includes(links_of(cured_.mesh(), cured_.tile(old)), links) ? 0 : 1;
        compare();
        return *ref;
    }

    void remove(dtTileRef ref) {
        if (!cured_.remove(ref)) return;
        stock_.remove(ref);
        may_have_swapped_ = with_false_links_;
        compare();
    }

    /// The most links that stock has had in the tile.
    int most_links(dtTileRef ref) { return most_links_[ref]; }
    Links cured_links(model::Ref ref) const { return links_of(cured_.mesh(), cured_.tile(ref)); }

private:
    bool is_false(const Link& link) const {
        const auto [from, to, edge, low, high] = link;
        const DetourPolygon polygon = DetourPolygon::find(stock_.mesh(), from);
        for (const dtLink& made : polygon.links()) {
            if (made.ref == to && made.edge == edge && detail::crosses_border(polygon, made))
                return detail::is_false_link(polygon, made, DetourPolygon::find(stock_.mesh(), to));
        }
        return false;
    }

    void compare() {
        for (const model::Ref ref : cured_.tiles()) {
            const Links stock = links_of(stock_.mesh(), stock_.tile(ref));
            const Links cured = cured_links(ref);
            most_links_[ref] = std::max(most_links_[ref], static_cast<int>(stock.size()));
            ++counts_.compared;
            counts_.with_more += std::ranges::includes(stock, cured) ? 0 : 1;
            std::vector<Link> lost;
            std::ranges::set_difference(stock, cured, std::back_inserter(lost));
            std::erase_if(lost,
                          [&](const Link& link) { return !stock_.mesh().isValidPolyRef(std::get<1>(link)); });
            // Of two stretches within a step of each other, either link serves for both.
            std::erase_if(lost, [&](const Link& link) {
                return std::ranges::any_of(cured, [&](const Link& other) { return are_twins(link, other); });
            });
            if (std::erase_if(lost, [&](const Link& link) { return is_false(link); }) > 0)
                with_false_links_.insert(ref);
            // The room of a false link goes to the next that comes, which stock may have had to drop. That
            // one is not known from stock's own, and does not give way when stock, after a removal, has the
            // room again.
            if (!lost.empty() && may_have_swapped_.contains(ref)) {
                ++counts_.excused;
                continue;
            }
            for (const Link& link : lost) {
                check::stop("link-lost", "expected: stock's link from " + std::to_string(std::get<0>(link)) +
                                             " to " + std::to_string(std::get<1>(link)) + "\ncame:     none");
            }
        }
    }

    std::list<std::vector<std::byte>> bytes_;  ///< outlives the mesh
    subjects::DetourMesh stock_;
    subjects::DetourMesh cured_;
    Counts& counts_;
    std::map<model::Ref, int> most_links_;
    std::set<model::Ref> with_false_links_;
    std::set<model::Ref> may_have_swapped_;
};

/// The world's tiles come and go, and then each that is left goes and comes again. `room(id)` is the length
/// of a tile's array of links. It gives the most links that stock had in each.
template <class Room>
std::map<std::uint32_t, int> play(const model::WorldCase& world, const MeshOptions& options, Counts& counts,
                                  Room room) {
    Twins twins(options, counts);
    std::map<std::uint32_t, std::pair<const model::Tile*, dtTileRef>> present;
    std::multimap<std::uint32_t, dtTileRef> ever;
    const auto add = [&](std::uint32_t id, const model::Tile& tile) {
        present[id] = {&tile, ever.emplace(id, twins.add(tile, room(id)))->second};
    };
    for (const model::Step& step : world.steps) {
        if (const auto* added = std::get_if<model::AddTile>(&step)) add(added->id, added->tile);
        if (const auto* removed = std::get_if<model::RemoveTile>(&step)) {
            if (const auto gone = present.extract(removed->id)) twins.remove(gone.mapped().second);
        }
    }
    for (const auto& [id, tile] : std::map(present)) {
        twins.remove(tile.second);
        add(id, *tile.first);
    }
    std::map<std::uint32_t, int> most;
    for (const auto& [id, ref] : ever) most[id] = std::max(most[id], twins.most_links(ref));
    return most;
}

void play_with_full_arrays(const model::WorldCase& world, Counts& counts) {
    const MeshOptions options = check::options_for(world, subjects::subject_named("detour"));
    std::map needed = play(world, options, counts, [](std::uint32_t) { return 1024; });
    // Just enough for stock, a little more, and too little.
    for (const int spare : {0, 2, -2})
        play(world, options, counts, [&](std::uint32_t id) { return std::max(needed[id] + spare, 1); });
}

void print(const Counts& counts) {
    std::printf("of %d tiles, %d had links that stock lacks; those gave way %d times; %d were excused\n",
                counts.compared, counts.with_more, counts.given_way, counts.excused);
}

TEST(CuredAddTile, LosesNoLinkOfStocksInGeneratedWorlds) {
    Counts counts;
    props::expect_law("portal", 200, subjects::subject_named("detour"), [&](const model::Case& tried) {
        play_with_full_arrays(std::get<model::WorldCase>(tried.body), counts);
    });
    print(counts);
    EXPECT_GT(counts.with_more, 0);
    EXPECT_LE(counts.excused, counts.compared / 1000);
}

/// Four cells of two layers, whose tiles come and go. Squares of 8, 4 or 1 face each other, and connections
/// join them. An end in a pit is one that only mending lands.
model::WorldCase busy_world(std::mt19937& random, float at) {
    model::WorldCase world;
    world.settings.origin = {at, 0, at};
    world.settings.tile_width = world.settings.tile_depth = 8;
    std::map<unsigned, std::uint32_t> present;
    for (std::uint32_t id = 0; id < 24; ++id) {
        const unsigned place = random() % 8;
        if (const auto old = present.extract(place)) {
            world.steps.emplace_back(model::RemoveTile{old.mapped()});
            continue;
        }
        const auto point_in = [at](unsigned cell, float inset, float y) {
            return model::Point{at + 8 * static_cast<float>(cell % 2) + inset, y,
                                at + 8 * static_cast<float>(cell / 2 % 2) + inset};
        };
        const int across = std::array{1, 1, 2, 8}[random() % 4];
        model::Tile tile =
            placed(grid(across, across, point_in(place, 0, 0), 8.0F / static_cast<float>(across)),
                   static_cast<int>(place % 2), static_cast<int>(place / 2 % 2), static_cast<int>(place / 4));
        tile.polygons[0].detail_points = {point_in(place, 0.5F, -3)};
        tile.polygons[0].detail_triangles = {{0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}};
        const auto end_in = [&](unsigned cell) {
            return random() % 2 == 0 ? point_in(cell, 0.5F, -3) : point_in(cell, 6.5F, 0);
        };
        for (unsigned left = random() % 4; left > 0; --left) {
            const unsigned goal = random() % 4;
            const auto leads_there = [&](const detail::CellStep& step) {
                return tile.x + step.x == static_cast<int>(goal % 2) &&
                       tile.y + step.y == static_cast<int>(goal / 2);
            };
            tile.connections.push_back({.start = end_in(place),
                                        .end = end_in(goal),
                                        .radius = 0.25F,
                                        .two_way = random() % 4 != 0,
                                        .side = std::ranges::find_if(detail::cell_steps, leads_there)->side});
        }
        world.steps.emplace_back(model::AddTile{present[place] = id, tile});
    }
    return world;
}

TEST(CuredAddTile, LosesNoLinkOfStocksAsTilesComeAndGo) {
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
    // Far out, stock also links squares that meet at a corner.
    for (const float at : {0.0F, 300'000.0F}) {
        Counts counts;
        for (int round = 0; round < 40; ++round) play_with_full_arrays(busy_world(random, at), counts);
        print(counts);
        EXPECT_GT(counts.given_way, 100);
        EXPECT_LE(counts.excused, at == 0 ? 0 : counts.compared / 200);
    }
}

/// At each end the level square is the nearest, but out of reach, so stock drops the connection. The one
/// below is within it.
model::Tile with_dropped_connection() {
    model::Tile tile{.climb = 2};
    for (const float x : {1.0F, 5.0F}) {
        tile.polygons.push_back(rectangle(x + 0.8F, 1.8F, x + 2, 3));
        tile.polygons.push_back(rectangle(x + 0.5F, 0, x + 2, 1.5F, -1.5F));
    }
    tile.connections = {{.start = {1, 0, 1}, .end = {5, 0, 1}, .radius = 1}};
    return tile;
}

TEST(CuredAddTile, MendsTheTileOfAMeshThatHasOnlyOne) {
    Tile tile = subjects::to_library(with_dropped_connection());
    tile.max_link_count = 4;
    std::vector<std::byte> bytes = *io::write_tile(tile, 8 * sizeof(dtPolyRef));
    dtNavMesh mesh;
    ASSERT_EQ(mesh.init(reinterpret_cast<unsigned char*>(bytes.data()), static_cast<int>(bytes.size()), 0),
              DT_SUCCESS);
    EXPECT_EQ(links_of(mesh, *mesh.getTileAt(0, 0, 0)).size(), 4U);
}

TEST(CuredAddTile, KeepsTheDataAndTheFlagsOfATileThatItLinksAnew) {
    subjects::DetourMesh nav(subjects::DetourMesh::fit({.tile_width = 8, .tile_depth = 8, .max_tiles = 4}));
    Tile square = subjects::to_library(grid(1, 1, {}, 8));
    square.max_link_count = 8;
    const dtTileRef middle = *nav.add(square);
    const auto count_into = [&](dtTileRef tile) {
        return std::ranges::count_if(links_of(nav.mesh(), nav.tile(middle)),
                                     [&](const Link& link) { return std::get<1>(link) - tile < 8; });
    };
    const dtTileRef east = *nav.add(subjects::to_library(placed(grid(1, 8, {8, 0, 0}), 1, 0)));
    EXPECT_EQ(count_into(east), 8);

    Tile column = subjects::to_library(placed(grid(1, 2, {-4, 0, 0}, 4), -1, 0));
    column.max_link_count = 8;
    const std::vector<std::byte> bytes = *io::write_tile(column, 8 * sizeof(dtPolyRef));
    auto* const data = static_cast<unsigned char*>(dtAlloc(bytes.size(), DT_ALLOC_PERM));
    std::memcpy(data, bytes.data(), bytes.size());
    ASSERT_EQ(nav.mesh().addTile(data, static_cast<int>(bytes.size()), DT_TILE_FREE_DATA, 0, nullptr),
              DT_SUCCESS);
    const dtMeshTile& west = *nav.mesh().getTileAt(-1, 0, 0);
    EXPECT_EQ(west.data, data);
    EXPECT_EQ(west.flags, DT_TILE_FREE_DATA);
    EXPECT_EQ(count_into(nav.mesh().getTileRef(&west)), 2);
    EXPECT_EQ(count_into(east), 6);
}

}  // namespace
}  // namespace vicinity::add_tile_test
