#include "harness/generate/v2/frame.hpp"

namespace vicinity::generate::v2 {
namespace {

using namespace model;

/// Over a polygon or beside it, level with it, with its detail mesh, or about a climb away.
Point end_near(Choices& choices, const Frame& frame, const Tile& ground, double radius) {
    const Polygon& polygon = ground.polygons[choices.below(ground.polygons.size())];
    if (!polygon.detail_points.empty() && choices.below(4) != 0) return polygon.detail_points[0];
    const Point& a = polygon.corners[0];
    const Point& b = polygon.corners[1];
    const Point& c = polygon.corners[2];
    const auto inside = [&](float Point::* axis) {
        return b.*axis + (a.*axis - b.*axis) * 0.3F + (c.*axis - b.*axis) * 0.4F;
    };
    const double lift = frame.climb * choices.pick({0.0, 0.0, 0.4, -0.9, 1.3, frame.with.ties ? 1.0 : 0.7});
    if (!choices.one_in(3))
        return frame.moved({inside(&Point::x), inside(&Point::y), inside(&Point::z)}, {0, lift, 0});

    const auto [x, z] = directions[choices.below(4)];
    const double away = radius * choices.pick({0.4, 0.85, 1.2, frame.with.ties ? 1.0 : 0.1});
    return frame.moved(polygon.corners[choices.below(polygon.corners.size())], {x * away, lift, z * away});
}

/// The shares of a border edge, from its first corner, at which a facing tile's corners lie.
std::vector<double> portal_ends(const Point& a, const Point& b, std::uint16_t side, Tiles present) {
    const auto across = side % 4 == 0 ? &Point::x : &Point::z;
    const auto along = side % 4 == 0 ? &Point::z : &Point::x;
    const double length = double{b.*along} - a.*along;
    std::vector<double> shares;
    for (const Tile* tile : present) {
        for (const Polygon& polygon : tile->polygons) {
            if (length == 0 ||
                std::ranges::count(polygon.edges,
                                   Edge{Edge::Kind::border, static_cast<std::uint16_t>((side + 4) % 8)}) == 0)
                continue;
            for (const Point& corner : polygon.corners) {
                const double share = std::round((double{corner.*along} - a.*along) / length * 255) / 255;
                if (std::abs(corner.*across - a.*across) <= 0.011F && share > 0 && share < 1)
                    shares.push_back(share);
            }
        }
    }
    return shares;
}

}  // namespace

Connection choose_connection(Choices& choices, const Frame& frame, const Tile& tile, Tiles present) {
    const double radius = choices.pick({0.6, 1.1, 0.0, 2.9});
    Connection made{.start = end_near(choices, frame, tile, radius), .radius = frame.scaled(radius)};

    std::vector<const Tile*> around{&tile};
    std::ranges::copy_if(present, std::back_inserter(around), [&tile](const Tile* other) {
        return std::abs(other->x - tile.x) <= 1 && std::abs(other->y - tile.y) <= 1;
    });
    Tile cell{tile.x, tile.y};
    if (choices.one_in(3)) {
        cell = {tile.x + choices.around_zero(1), tile.y + choices.around_zero(1)};
        made.end = frame.moved(frame.corner_of(cell),
                               {choices.pick({3.3, 0.4, 7.7}), 0, choices.pick({4.7, 0.4, 7.7})});
    } else {
        const Tile& ground = *around[choices.below(around.size())];
        cell = {ground.x, ground.y};
        made.end = end_near(choices, frame, ground, radius);
    }
    constexpr std::array<std::array<std::uint8_t, 3>, 3> sides{{{5, 6, 7}, {4, no_side, 0}, {3, 2, 1}}};
    made.side = sides[cell.y - tile.y + 1][cell.x - tile.x + 1];
    made.two_way = !choices.one_in(3);
    made.flags = frame.choose_flags(choices);
    return made;
}

NearTie choose_tie(Choices& choices, const Frame& frame, const Polygon& polygon, Tiles present) {
    // The first edge from a chosen one that has a part-open border; or else the first that is no wall.
    const std::size_t count = polygon.corners.size();
    const std::size_t first = choices.below(count);
    std::size_t edge = first;
    std::vector<double> shares;
    for (std::size_t turn = 0; turn < count && shares.empty(); ++turn) {
        const std::size_t i = (first + turn) % count;
        if (polygon.edges[i].kind == Edge::Kind::border)
            shares = portal_ends(polygon.corners[i], polygon.corners[(i + 1) % count], polygon.edges[i].to,
                                 present);
        if (!shares.empty() || polygon.edges[edge].kind == Edge::Kind::wall) edge = i;
    }
    const double share =
        shares.empty() ? choices.pick({0.0, 1.0, 0.5, 0.3}) : shares[choices.below(shares.size())];

    const Point& a = polygon.corners[edge];
    const Point& b = polygon.corners[(edge + 1) % count];
    const double edge_x = double{b.x} - a.x;
    const double edge_z = double{b.z} - a.z;
    const double length = std::sqrt(edge_x * edge_x + edge_z * edge_z) + 1e-30;
    using Way = std::array<double, 2>;
    const auto [along, out] = choices.pick<Way>(
        {{0, 1}, {1, 0}, {-1, 0}, {0.6, 0.8}, {-0.8, 0.6}, {0, -1}, {0.31, -0.95}, {-0.93, -0.37}});
    const double away = frame.scale * choices.pick({1.0, 0.0, 0.25, 5.0, 1e-3, 0.0, 300.0, 777.7}) / length;
    double x = a.x + edge_x * share;
    double z = a.z + edge_z * share;

    Point centre{static_cast<float>(x + away * (along * edge_x + out * edge_z)), a.y,
                 static_cast<float>(z + away * (along * edge_z - out * edge_x))};
    if (away == 0) {
        centre = {nudged(centre.x, choices.around_zero(1)), centre.y,
                  nudged(centre.z, choices.around_zero(1))};
        if (choices.one_in(2)) return {centre, 0};
    }
    if (shares.empty()) {  // the whole edge is open, and its nearest point decides
        const double nearest = std::clamp(
            ((double{centre.x} - a.x) * edge_x + (double{centre.z} - a.z) * edge_z) / length / length, 0.0,
            1.0);
        x = a.x + edge_x * nearest;
        z = a.z + edge_z * nearest;
    }
    const double distance = std::sqrt((centre.x - x) * (centre.x - x) + (centre.z - z) * (centre.z - z));
    return {centre, std::abs(nudged(static_cast<float>(distance), choices.around_zero(1)))};
}

}  // namespace vicinity::generate::v2
