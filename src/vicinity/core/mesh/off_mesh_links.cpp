#include <algorithm>

#include "vicinity/core/mesh/linking.hpp"

namespace vicinity::detail {
namespace {

std::optional<Landing> find_landing(const TileState& tile, const Vec3& point, float radius,
                                    double climb) noexcept {
    LandingSearch search(point, radius, climb);
    for (const auto& [box, heights, index] : tile.boxes) {
        const double beside = std::max({double{box.min_x} - point.x, double{point.x} - box.max_x,
                                        double{box.min_z} - point.z, double{point.z} - box.max_z});
        if (beside <= radius) search.consider(index, tile.polygons[index].corners(), heights);
    }
    return search.best();
}

void attach(StoredPolygon& connection, std::uint8_t end, std::uint8_t side, TileState& tile,
            const Landing& landing, bool both_ways) {
    StoredPolygon& ground = tile.polygons[landing.polygon];
    connection.tile->add_link(connection, {&ground, end, side}, landing.point);
    connection.tile->prepare_link_groups(connection);
    if (both_ways) tile.add_link(ground, {&connection, StoredLink::no_edge, opposite(side)}, landing.point);
}

}  // namespace

void land_starts(TileState& tile) {
    for (const Tile::Connection& connection : tile.connections) {
        if (const auto landing = find_landing(tile, connection.start, connection.radius, tile.climb))
            attach(tile.polygons[connection.polygon], 0, Tile::no_side, tile, *landing, true);
    }
}

void land_ends(TileState& owner, TileState& ground, std::uint8_t side) {
    for (const Tile::Connection& connection : owner.connections) {
        StoredPolygon& polygon = owner.polygons[connection.polygon];
        const bool has_start = polygon.first_link != StoredPolygon::no_link;
        if (connection.side != side || !has_start) continue;
        if (const auto landing = find_landing(ground, connection.end, connection.radius, owner.climb))
            attach(polygon, 1, side, ground, *landing, connection.two_way);
    }
}

}  // namespace vicinity::detail
