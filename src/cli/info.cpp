#include <bit>

#include "cli/commands.hpp"
#include "harness/draw/markup.hpp"
#include "harness/subjects/loaded_level.hpp"
#include "vicinity/core/classic.hpp"
#include "vicinity/core/overlap.hpp"

namespace vicinity::cli::info_command {
namespace {

struct Survey {
    std::size_t connections = 0;
    std::size_t at_risk = 0;
    oracle::Box bounds;  ///< of the ground
};

/// Whether Detour's overlap test would drop a neighbour of this polygon against the polygon itself.
bool is_at_risk(const Mesh& mesh, PolyRef ref, std::span<const Vec3> corners) {
    return std::ranges::any_of(mesh.links(ref), [&](const Link& link) {
        const Polygon neighbour = *mesh.polygon(link.target);
        return !neighbour.off_mesh && classic::polygons_overlap(neighbour.corners, corners) &&
               !polygons_overlap(neighbour.corners, corners, mesh.options().tolerance);
    });
}

Survey survey(const io::Level& level) {
    const Mesh mesh = mesh_of(level);
    Survey found;
    for (const TileRef tile : mesh.tiles()) {
        for (std::size_t i = 0; i < mesh.polygon_count(tile); ++i) {
            const PolyRef ref = mesh.polygon_ref(tile, i);
            const Polygon polygon = *mesh.polygon(ref);
            if (polygon.off_mesh) {
                ++found.connections;
                continue;
            }
            found.at_risk += is_at_risk(mesh, ref, polygon.corners) ? 1 : 0;
            for (const Vec3& corner : polygon.corners) found.bounds.include({corner.x, corner.y, corner.z});
        }
    }
    return found;
}

const char* byte_order_of(const io::Level& level) {
    return level.byte_order == std::endian::little ? "little" : "big";
}

Json to_json(const io::Level& level, const Survey& found) {
    const auto& [low, high] = found.bounds;
    const RefLayout& refs = level.options.refs;
    return {{"file", level.name},
            {"format", level.format},
            {"ref_bits", level.options.refs.width()},
            {"refs", {refs.salt_bits, refs.tile_bits, refs.polygon_bits}},
            {"byte_order", byte_order_of(level)},
            {"tiles", level.tiles.size()},
            {"polygons", subjects::polygon_count(level)},
            {"off_mesh_connections", found.connections},
            {"bounds", low.x <= high.x ? Json{{"min", for_json(low)}, {"max", for_json(high)}} : Json()},
            {"polygons_at_risk", found.at_risk}};
}

void print(const io::Level& level, const Survey& found) {
    fmt::print("{}\n  format    {}, {}-endian\n", printable(level.name), level.format, byte_order_of(level));
    fmt::print("  refs      {}\n", describe_refs(level));
    fmt::print("  tiles     {}\n  polygons  {}, with {}\n", level.tiles.size(),
               subjects::polygon_count(level), counted(found.connections, "off-mesh connection"));
    const auto& [low, high] = found.bounds;
    if (low.x > high.x) return;
    fmt::print("  bounds    {},{},{} to {},{},{}\n", low.x, low.y, low.z, high.x, high.y, high.z);
    if (found.at_risk == 0) {
        fmt::print(
            "  Detour    takes no polygon here to overlap its neighbour; an audit looks for the rest\n");
    } else {
        fmt::print("  Detour    goes wrong here: it drops a neighbour of {}\n",
                   counted(found.at_risk, "polygon"));
    }
    fmt::print("  next      vicinity audit {}\n", printable(draw::shell_word(level.name)));
}

/// A folder answers with the sums, and with what its maps have in common.
Json sum_up_sizes(const Json& maps) {
    Json all{{"format", nullptr}, {"ref_bits", nullptr}, {"tiles", 0U}, {"polygons", 0U}};
    for (const Json& map : maps) {
        for (const char* key : {"tiles", "polygons"})
            all[key] = all[key].get<std::size_t>() + map[key].get<std::size_t>();
        all["format"] =
            all["format"].is_null() || all["format"] == map["format"] ? map["format"] : Json("mixed");
        all["ref_bits"] = std::max(all["ref_bits"], map["ref_bits"]);
    }
    all["maps"] = maps;
    return all;
}

}  // namespace

int run(const Arguments& arguments) {
    Json maps = Json::array();
    const Visited visited = for_each_level(arguments, [&](const io::Level& level) {
        const Survey found = survey(level);
        maps.push_back(to_json(level, found));
        if (!arguments.json) print(level, found);
    });
    if (arguments.json) {
        Json all = visited.is_folder ? sum_up_sizes(maps) : maps[0];
        all["errors"] = visited.errors;
        print_json(all);
    }
    return visited.errors.empty() ? exit_fine : exit_bad_input;
}

}  // namespace vicinity::cli::info_command
