#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "vicinity/check/finding.hpp"
#include "vicinity/cli/levels.hpp"
#include "vicinity/cli/output.hpp"

namespace vicinity::cli {
namespace {

struct Survey {
    std::size_t connections = 0;
    std::size_t at_risk = 0;
    std::optional<std::array<Vec3, 2>> bounds;
};

/// Detour projects absolute coordinates on an edge's normal, and adds 1e-4. From 2048 up, floats lose that.
bool swallows_detours_margin(const Vec3& a, const Vec3& b) {
    return std::abs((double{b.z} - a.z) * a.x - (double{b.x} - a.x) * a.z) >= 2048;
}

Survey survey(const io::Level& level) {
    Survey found;
    for (const io::StoredTile& stored : level.tiles) {
        const Tile& tile = stored.tile;
        found.connections += tile.connections.size();
        for (const Tile::Polygon& polygon : std::span(tile.polygons).first(tile.ground_count())) {
            bool at_risk = false;
            for (std::size_t i = 0; i < polygon.corner_count; ++i) {
                const Vec3& a = tile.vertices[polygon.vertices[i]];
                at_risk |= polygon.neighbours[i] != 0 &&
                           swallows_detours_margin(
                               a, tile.vertices[polygon.vertices[(i + 1) % polygon.corner_count]]);
                const auto [low, high] = found.bounds.value_or(std::array{a, a});
                found.bounds = {{{std::min(low.x, a.x), std::min(low.y, a.y), std::min(low.z, a.z)},
                                 {std::max(high.x, a.x), std::max(high.y, a.y), std::max(high.z, a.z)}}};
            }
            found.at_risk += at_risk ? 1 : 0;
        }
    }
    return found;
}

const char* byte_order_of(const io::Level& level) {
    return level.byte_order == std::endian::little ? "little" : "big";
}

Json to_json(const io::Level& level, const Survey& found) {
    const auto point = [](const Vec3& p) {
        return Json::array({for_json(p.x), for_json(p.y), for_json(p.z)});
    };
    return {
        {"file", level.name},
        {"format", level.format},
        {"ref_bits", level.options.refs.width()},
        {"byte_order", byte_order_of(level)},
        {"tiles", level.tiles.size()},
        {"polygons", polygon_count(level)},
        {"off_mesh_connections", found.connections},
        {"bounds", found.bounds ? Json{{"min", point((*found.bounds)[0])}, {"max", point((*found.bounds)[1])}}
                                : Json()},
        {"polygons_at_risk", found.at_risk}};
}

void print(const io::Level& level, const Survey& found) {
    const RefLayout& refs = level.options.refs;
    fmt::print("{}\n  format    {}, {}-endian\n", printable(level.name), level.format, byte_order_of(level));
    fmt::print("  refs      {} bits: {} salt, {} tile, {} polygon\n", refs.width(), refs.salt_bits,
               refs.tile_bits, refs.polygon_bits);
    fmt::print("  tiles     {}\n  polygons  {}, with {}\n", level.tiles.size(), polygon_count(level),
               counted(found.connections, "off-mesh connection"));
    if (!found.bounds) return;
    const auto& [low, high] = *found.bounds;
    fmt::print("  bounds    {},{},{} to {},{},{}\n", low.x, low.y, low.z, high.x, high.y, high.z);
    if (found.at_risk == 0) {
        fmt::print(
            "  Detour    near enough to the origin for its overlap test; its other faults can strike "
            "anywhere\n");
    } else {
        fmt::print("  Detour    {} far enough from the origin for it to drop their neighbours\n",
                   counted(found.at_risk, "polygon"));
    }
    fmt::print("  next      vicinity audit {}\n", printable(check::shell_word(level.name)));
}

/// A folder answers with the sums, and with what its maps have in common.
Json sum_up(const Json& maps) {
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

int info(const Arguments& arguments) {
    Json maps = Json::array();
    const Visited visited = for_each_level(arguments, [&](const io::Level& level) {
        const Survey found = survey(level);
        maps.push_back(to_json(level, found));
        if (!arguments.json) print(level, found);
    });
    if (arguments.json) {
        Json all = visited.is_folder ? sum_up(maps) : maps[0];
        all["errors"] = visited.errors;
        print_json(all);
    }
    return visited.errors.empty() ? exit_fine : exit_bad_input;
}

}  // namespace vicinity::cli
