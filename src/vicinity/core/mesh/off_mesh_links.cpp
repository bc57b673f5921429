#include <algorithm>
#include <cmath>
#include <limits>

#include "vicinity/core/mesh/linking.hpp"
#include "vicinity/core/mesh/nearest.hpp"

namespace vicinity::detail {
namespace {

struct Landing {
    StoredPolygon* ground = nullptr;
    Vec3 point{};
};

bool is_within(const StoredPolygon& polygon, const Vec3& point, float radius) noexcept {
    const std::span<const Vec3> corners = polygon.corners();
    for (std::size_t i = 0; i < corners.size(); ++i) {
        if (in_reach({corners[i], corners[(i + 1) % corners.size()], 0, edge_steps}, point, radius))
            return true;
    }
    return false;
}

Landing find_landing(TileState& tile, const Vec3& point, float radius, double climb) noexcept {
    Landing best;
    double best_score = std::numeric_limits<double>::infinity();
    for (const auto& [box, heights, index] : tile.boxes) {
        StoredPolygon& polygon = tile.polygons[index];
        const double beside = std::max({double{box.min_x} - point.x, double{point.x} - box.max_x,
                                        double{box.min_z} - point.z, double{point.z} - box.max_z});
        const double above_or_below = std::max(double{heights.low} - point.y, double{point.y} - heights.high);
        if (beside > radius || above_or_below > climb) continue;

        const NearestPoint nearest = nearest_point_on(polygon.corners(), point);
        if (!nearest.over && !is_within(polygon, point, radius)) continue;
        // Ground underfoot that can be stepped onto is as near as can be.
        const double past_climb = std::max(0.0, std::abs(nearest.rise) - climb);
        const double score = nearest.over ? past_climb * past_climb : nearest.distance_squared();
        if (score < best_score || (score == best_score && &polygon < best.ground)) {
            best = {&polygon, nearest.point};
            best_score = score;
        }
    }
    return best;
}

void attach(StoredPolygon& connection, std::uint8_t end, std::uint8_t side, const Landing& landing,
            bool both_ways) {
    connection.tile->add_link(connection, {landing.ground, end, side}, landing.point);
    connection.tile->prepare_link_groups(connection);
    if (both_ways) {
        landing.ground->tile->add_link(*landing.ground, {&connection, StoredLink::no_edge, opposite(side)},
                                       landing.point);
    }
}

}  // namespace

void land_starts(TileState& tile) {
    for (const Tile::Connection& connection : tile.connections) {
        const Landing landing = find_landing(tile, connection.start, connection.radius, tile.climb);
        if (landing.ground != nullptr)
            attach(tile.polygons[connection.polygon], 0, Tile::no_side, landing, true);
    }
}

void land_ends(TileState& owner, TileState& ground, std::uint8_t side) {
    for (const Tile::Connection& connection : owner.connections) {
        StoredPolygon& polygon = owner.polygons[connection.polygon];
        const bool has_start = polygon.first_link != StoredPolygon::no_link;
        if (connection.side != side || !has_start) continue;
        const Landing landing = find_landing(ground, connection.end, connection.radius, owner.climb);
        if (landing.ground != nullptr) attach(polygon, 1, side, landing, connection.two_way);
    }
}

}  // namespace vicinity::detail
