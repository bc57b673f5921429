#include "cli/audit/flaws.hpp"

#include <tuple>
#include <utility>

#include "harness/subjects/convert.hpp"
#include "vicinity/io/detail/detour_safety.hpp"

namespace vicinity::audit {
namespace {

using model::Node;
using model::Point;
using model::Ref;

constexpr std::size_t places_kept = 12;

/// In the order in which they are listed.
constexpr std::array<FlawKind, 12> kinds{{
    {"unsafe-for-detour", "Its tile can crash or hang Detour, and the guard refuses it.",
     "Bake the tile again, and call check_tile_data before addTile."},
    {"outside-cell", "Has a corner outside its tile's cell, where Detour does not look for it.",
     "Give the mesh the origin and tile size that it was baked with. Keep a tile under 65,536 cells across, "
     "or its corners wrap."},
    {"seam-gap", "Faces a polygon across a tile border that is over 0.01 away, so nothing links them.",
     "Work out all tiles' bounds from one origin and size. Far from the origin, move the level nearer or use "
     "larger units."},
    {"links-exhausted", "Its tile needs more links than its maxLinkCount, so Detour drops some.",
     "Raise maxLinkCount and write the tile again. The builder counts no connection that arrives from "
     "another tile."},
    {"steep-link",
     "Is linked across a tile border to ground that is more than walkableClimb above or below it at an end.",
     "Bake with shorter edges, or move the border off the ledge."},
    {"concave-polygon", "Concave by more than the tolerance. Vicinity takes its convex hull.", "Split it."},
    {"empty-polygon", "Has no area seen from above. It can be walked through, and overlaps nothing.",
     "Remove it, or merge it with a neighbour."},
    {"repeated-corner", "Has two corners in one place. Stock Detour then sees no overlap with it.",
     "Drop one of them."},
    {"one-way-link", "Links to a neighbour that has no link back.",
     "Give all tiles one walkableClimb, and name neighbours both ways."},
    {"missing-link",
     "Faces a polygon across a tile border, or holds an end of a connection, and Detour's linker made no "
     "link for it.",
     "Bake with shorter edges, or take the cure, whose addTile mends links."},
    {"false-link",
     "Touches a polygon across a tile border only at a corner, and Detour's linker joined them.",
     "Move the level nearer the origin, or take the cure, whose addTile mends links."},
    {"loose-connection", "An off-mesh connection with an end that finds no ground.", ""},
}};

bool repeats_a_corner(const Node& node) {
    std::set<std::pair<float, float>> places;
    return !std::ranges::all_of(node.corners,
                                [&](const Point& at) { return places.emplace(at.x, at.z).second; });
}

bool has_one_way_link(const model::Graph& graph, const Node& node) {
    return std::ranges::any_of(node.links, [&](const model::Link& link) {
        const Node& target = *graph.find(link.target);
        return !target.off_mesh && target.first_link(node.ref) == nullptr;
    });
}

/// How far, beyond a hundredth of the cell: a baker rounds a level's size to whole voxels.
double distance_outside_cell(const Point& corner, const Tile& tile, const io::Level& level) {
    const auto beyond = [&](float at, double origin, double size, double low) {
        const double outside = std::max(low - at, at - (low + size));
        return outside > size / 100 + std::min<double>(default_tolerance, size / 10) +
                             0x1p-21 * (std::abs(at) + std::abs(origin))
                   ? outside
                   : 0;
    };
    const MeshOptions& grid = level.options;
    const auto [low_x, low_z] = corner_of_cell(tile, level);
    return std::max(beyond(corner.x, grid.origin.x, grid.tile_width, low_x),
                    beyond(corner.z, grid.origin.z, grid.tile_depth, low_z));
}

/// Its readers keep their own arrays, which they grow as they need.
bool is_recast4js(const LoadedBlock& block) {
    return block.level.format == "recast4j-set";
}

/// Of the right links, those that stock Detour tries to make: up to 4 from an edge into a tile.
std::size_t links_wanted(const LoadedBlock& block, const Node& node) {
    if (node.links.size() <= 4) return node.links.size();
    std::map<std::pair<std::uint8_t, std::size_t>, int> made;
    return std::ranges::count_if(node.links, [&](const model::Link& link) {
        return link.edge == 0xff || ++made[{link.edge, block.tile_of(link.target)}] <= 4;
    });
}

struct FlawFinder {
    const LoadedBlock& block;
    Flaws& flaws;

    void add(std::string_view kind, Ref polygon, Point place, std::string detail = {},
             std::string_view remedy = {}) {
        flaws[&kinds.at(std::ranges::find(kinds, kind, &FlawKind::name) - kinds.begin())].push_back(
            {block.loaded.numbering.to_file(polygon), place, std::move(detail), remedy});
    }

    void look_at_tile(std::size_t index) {
        const Tile& tile = block.level.tiles[index].tile;
        const std::optional<io::detail::Hazard> hazard =
            is_recast4js(block) ? io::detail::find_false_neighbour(tile) : io::detail::find_hazard(tile);
        if (!hazard) return;
        const Vec3 place = tile.polygons.empty() ? tile.bounds_min
                                                 : tile.vertices[tile.polygons[hazard->polygon].vertices[0]];
        add("unsafe-for-detour", block.loaded.numbering.tile_ref(index) + hazard->polygon,
            subjects::to_model(place), hazard->error.message);
    }

    void look_at_polygon(const Node& node) {
        const auto add_if = [&](bool has_it, std::string_view kind) {
            if (has_it) add(kind, node.ref, node.middle());
        };
        if (node.off_mesh) {
            if (std::ranges::count(node.links, 1, &model::Link::edge) != 0) return;
            const auto [place, reason, remedy] = find_loose_end(block, node);
            return add("loose-connection", node.ref, place, reason, remedy);
        }
        add_if(oracle::concavity(node.corners) >
                   oracle::pair_tolerance(node.corners, node.corners, block.level.options.tolerance),
               "concave-polygon");
        add_if(!oracle::has_area(node.corners), "empty-polygon");
        add_if(repeats_a_corner(node), "repeated-corner");
        add_if(has_one_way_link(block.graph(), node), "one-way-link");

        const Tile& tile = block.level.tiles[block.tile_of(node.ref)].tile;
        const auto outside = [&](const Point& corner) {
            return distance_outside_cell(corner, tile, block.level);
        };
        if (const Point farthest = std::ranges::max(node.corners, {}, outside); outside(farthest) > 0) {
            add("outside-cell", node.ref, farthest,
                fmt::format("it is {:.4g} outside cell ({}, {})", outside(farthest), tile.x, tile.y));
        }
    }

    void look_at_links() {
        std::vector<std::size_t> wanted(block.level.tiles.size());
        for (const Node& node : block.graph().nodes)
            wanted[block.tile_of(node.ref)] += links_wanted(block, node);
        const auto room_in = [&](Ref polygon) {
            return block.level.tiles[block.tile_of(polygon)].tile.max_link_count;
        };
        const auto runs_out = [&](Ref polygon) {
            return room_in(polygon) > 0 && std::cmp_greater(wanted[block.tile_of(polygon)], room_in(polygon));
        };
        std::set<std::size_t> shown;
        const auto add_exhausted = [&](const Node& node, Ref in_full_tile) {
            shown.insert(block.tile_of(in_full_tile));
            add("links-exhausted", node.ref, node.middle(),
                fmt::format("the tile needs {} and has {}", wanted[block.tile_of(in_full_tile)],
                            room_in(in_full_tile)));
        };

        for (const oracle::LinkFault& fault : block.links.verdict.faults) {
            const Node* const node = block.graph().find(fault.from);
            if (node == nullptr || !block.owns(fault.from)) continue;
            if (fault.kind == oracle::LinkFault::Kind::through_corner)
                add("false-link", fault.from, node->middle());
            if (fault.kind != oracle::LinkFault::Kind::missing) continue;
            // A connection whose own tile has no room to link it is reached from no other.
            if (runs_out(fault.from) || (fault.link.edge == 0xff && runs_out(fault.link.target)))
                add_exhausted(*node, runs_out(fault.from) ? fault.from : fault.link.target);
            else
                add("missing-link", fault.from, node->middle());
        }
        // Our own mesh drops no link, so it can show only the tile.
        if (block.loaded.world->traits().stock_links || is_recast4js(block)) return;
        for (const Node& node : block.graph().nodes)
            if (block.owns(node.ref) && runs_out(node.ref) && !shown.contains(block.tile_of(node.ref)))
                add_exhausted(node, node.ref);
    }
};

}  // namespace

void find_flaws(const LoadedBlock& block, Flaws& flaws) {
    FlawFinder finder{block, flaws};
    for (std::size_t tile = 0; tile < block.level.tiles.size(); ++tile)
        if (block.owns_tile(tile)) finder.look_at_tile(tile);
    for (const Node& node : block.graph().nodes)
        if (block.owns(node.ref)) finder.look_at_polygon(node);
    finder.look_at_links();
    for (const auto& [polygon, place, length] : find_seam_gaps(block))
        finder.add("seam-gap", polygon, place, fmt::format("the gap is {:.3g}", length));
    for (const auto& [polygon, place, length] : find_steep_links(block))
        finder.add("steep-link", polygon, place, fmt::format("the step is {:.3g}", length));
}

std::vector<report::Flaw> list_flaws(Flaws flaws) {
    std::vector<report::Flaw> listed;
    for (auto& [kind, all] : flaws) {
        std::ranges::sort(all, {}, [](const FoundFlaw& found) {
            return std::tie(found.polygon, found.place.x, found.place.z, found.place.y, found.detail);
        });

        report::Flaw& flaw = listed.emplace_back(report::Flaw{kind->name, kind->meaning, {}, kind->remedy});
        if (!all[0].detail.empty()) flaw.meaning += " At the first, " + all[0].detail + ".";
        std::set<std::string_view> remedies{""};
        for (const FoundFlaw& found : all) {
            if (remedies.insert(found.remedy).second) {
                const auto& [x, y, z] = found.place;
                if (&found != all.data())
                    flaw.remedy += fmt::format(" For another, at {},{},{}, {}. ", x, y, z, found.detail);
                flaw.remedy += found.remedy;
            }
            if (!flaw.polygons.empty() && flaw.polygons.back() == found.polygon) continue;
            flaw.polygons.push_back(found.polygon);
            if (flaw.places.size() < places_kept) flaw.places.push_back(found.place);
        }
    }
    return listed;
}

}  // namespace vicinity::audit
