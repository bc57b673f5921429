#include <algorithm>

#include "vicinity/core/mesh/linking.hpp"
#include "vicinity/core/mesh/own_mesh_view.hpp"

namespace vicinity::detail {
namespace {

std::optional<Landing> find_landing(const TileState& tile, const Vec3& point, float radius, double climb,
                                    LinkRoom& room) noexcept {
    if (room.is_overdrawn()) return std::nullopt;
    LandingSearch search(point, radius, climb);
    Space near = Space::within(point, radius);
    near.y = Range::all();
    tile.box_index.all_meeting(near, [&](std::uint32_t index) {
        if (!tile.boxes[index].space().meets(near)) return true;
        search.consider<OwnMeshView<>>(index, &tile.polygons[index], tile.boxes[index].heights);
        --room.landings_to_try;
        return true;
    });
    return search.best();
}

void attach(StoredPolygon& connection, std::uint8_t end, std::uint8_t side, TileState& tile,
            const Landing& landing, bool both_ways, LinkRoom& room) {
    StoredPolygon& ground = tile.polygons[landing.polygon];
    connection.tile->add_landed_link(connection, {&ground, end, side}, landing.point);
    if (both_ways) tile.add_landed_link(ground, {&connection, no_edge, opposite(side)}, landing.point);
    room.left -= both_ways ? 2 : 1;
}

}  // namespace

void land_starts(TileState& tile, LinkRoom& room) {
    for (const Tile::Connection& connection : tile.connections) {
        if (const auto landing = find_landing(tile, connection.start, connection.radius, tile.climb, room))
            attach(tile.polygons[connection.polygon], 0, Tile::no_side, tile, *landing, true, room);
    }
}

void land_ends(TileState& owner, TileState& ground, std::uint8_t side, LinkRoom& room) {
    for (const Tile::Connection& connection : owner.connections) {
        StoredPolygon& polygon = owner.polygons[connection.polygon];
        const bool has_start = polygon.first_link != StoredPolygon::no_link;
        if (connection.side != side || !has_start) continue;
        if (const auto landing = find_landing(ground, connection.end, connection.radius, owner.climb, room))
            attach(polygon, 1, side, ground, *landing, connection.two_way, room);
    }
}

}  // namespace vicinity::detail
