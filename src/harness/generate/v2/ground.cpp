#include "harness/generate/v2/frame.hpp"
#include "harness/model/shapes.hpp"

namespace vicinity::generate::v2 {
namespace {

using namespace model;

/// A seam: the tile lies a few float steps, or nearly as far as is linked, from where its neighbours end.
float off_by_a_seam(Choices& choices, float coordinate) {
    const float gap = choices.pick({0.0F, 0.0F, 0.004F, -0.004F, 0.0049F, -0.0051F, 0.01F});
    const int steps = choices.around_zero(2);
    return coordinate + gap == 0 ? 0 : nudged(coordinate + gap, steps);
}

void add_any_ground(Choices& choices, const Frame& frame, const Point& corner, Tile& tile) {
    const v1::TileGround ground =
        v1::generate_tile_ground(choices, choices.pick({0.0, 0.0, 0.0, 0.0, 1.0, -0.5, 4.0}));
    for (const v1::TileGround::Face& face : ground.faces) {
        Polygon& polygon = tile.polygons.emplace_back(Polygon{{}, face.edges});
        for (const std::size_t vertex : face.corners)
            polygon.corners.push_back(frame.moved(corner, ground.vertices[vertex]));
    }
}

/// Runs of strips with gaps between them, as obstacles leave along a border.
void add_broken_ground(Choices& choices, const Frame& frame, const Point& corner, Tile& tile) {
    // In 255ths, a link's ends are exact; in the others they are rounded.
    const double unit = cell_units / choices.pick({255.0, 16.0, 510.0, 97.0});
    const unsigned direction = choices.below(4);
    double at = 0;
    for (unsigned runs = 1 + choices.below(4); runs > 0 && at < 7; --runs) {
        const double from = std::round((at + choices.pick({0.0, 0.5, 1.1, 0.04})) / unit) * unit;
        at = std::min(cell_units, from + std::ceil(choices.pick({8.0, 1.0, 2.3, 0.3, 0.03}) / unit) * unit);
        if (from < at)
            add_strips(frame, {direction, from, at, choices.pick({1U, 1U, 2U, 3U, 5U})}, corner, tile);
    }
}

/// Links a new polygon to an edge that has no inner neighbour yet. Null if this one has.
Polygon* attach(Tile& tile, std::size_t parent, std::size_t edge) {
    if (tile.polygons[parent].edges[edge].kind == Edge::Kind::inner) return nullptr;
    tile.polygons[parent].edges[edge] = shapes::inner(static_cast<int>(tile.polygons.size()));
    return &tile.polygons.emplace_back(Polygon{{}, {shapes::inner(static_cast<int>(parent)), {}, {}, {}}});
}

/// More polygons in reach than Detour has nodes, or than a search's queue holds.
void add_fine_grid(Choices& choices, const Frame& frame, const Point& corner, Tile& tile) {
    const auto columns = static_cast<int>(choices.pick({8U, 9U, 5U, 13U}));
    const auto rows = static_cast<int>(choices.pick({8U, 9U, 14U, 4U}));
    tile.polygons = shapes::grid(columns, rows).polygons;
    for (Polygon& polygon : tile.polygons)
        for (Point& at : polygon.corners)
            at = frame.moved(corner, {at.x * cell_units / columns, 0, at.z * cell_units / rows});
    if (!choices.one_in(2)) return;
    // Roofs that are reached from the rim, so mostly late, and each lie over one polygon alone.
    const std::size_t count = tile.polygons.size();
    const std::size_t stride = 1 + choices.below(7);
    std::size_t under = choices.below(count);
    for (std::size_t parent = count / 2; parent < count; ++parent) {
        for (std::size_t edge = 0; edge < 4; ++edge) {
            Polygon* const roof = attach(tile, parent, edge);
            if (roof == nullptr) continue;
            under = (under + stride) % count;
            for (const Point& at : tile.polygons[under].corners)
                roof->corners.push_back(frame.moved(at, {0, 3, 0}));
        }
    }
}

/// A bridge that leaves the cell in any direction, and may pass over tiles that are no neighbours.
void add_stray(Choices& choices, const Frame& frame, const Point& corner, Tile& tile) {
    const std::size_t parent = choices.below(tile.polygons.size());
    Polygon* const bridge = attach(tile, parent, choices.below(tile.polygons[parent].edges.size()));
    if (bridge == nullptr) return;
    const auto& direction = directions[choices.below(4)];
    const double beyond = cell_units * choices.pick({1.2, 0.2, 0.3, 0.55, 0.8, 1.02, 2.3});
    const double half_width = choices.pick({1.0, 3.5, 0.125});
    const auto at = [&](double along, double across) {
        const auto [x, z] = direction;
        return frame.moved(corner, {4 + x * along - z * across, 3, 4 + z * along + x * across});
    };
    bridge->corners = {at(4, -half_width), at(4, half_width), at(4 + beyond, half_width),
                       at(4 + beyond, -half_width)};
}

/// A neighbour that lies in its parent by just about the tolerance.
void add_lip(Choices& choices, const Frame& frame, Tile& tile) {
    const std::size_t parent = choices.below(tile.polygons.size());
    const Outline corners = tile.polygons[parent].corners;
    const std::size_t edge = choices.below(corners.size());
    const Point a = corners[edge];
    const Point b = corners[(edge + 1) % corners.size()];
    const double length =
        std::sqrt((double{b.x} - a.x) * (double{b.x} - a.x) + (double{b.z} - a.z) * (double{b.z} - a.z));
    Polygon* const lip = length == 0 ? nullptr : attach(tile, parent, edge);
    if (lip == nullptr) return;

    const float largest = std::max({std::abs(a.x), std::abs(a.z), std::abs(b.x), std::abs(b.z)});
    const double tolerance = std::max<double>(frame.settings.tolerance, 4 * (nudged(largest, 1) - largest));
    const double depth = tolerance * choices.pick({1.0, 1.0001, 0.9999, 1.004, 1.1, 1.3, 0.8, 2.0});
    const auto inward = [&](const Point& from, double by) {
        return Point{static_cast<float>(from.x + (double{b.z} - a.z) / length * by), from.y,
                     static_cast<float>(from.z - (double{b.x} - a.x) / length * by)};
    };
    lip->corners = {inward(b, depth), inward(a, depth), inward(a, -frame.scale), inward(b, -frame.scale)};
}

/// A hollow or a mound in the middle, and perhaps a kink in the first edge.
void add_detail(Choices& choices, const Frame& frame, Polygon& polygon) {
    const Point& a = polygon.corners[0];
    const auto between = [&](const Point& b, double lift) {
        return Point{a.x + (b.x - a.x) / 2, a.y + (b.y - a.y) / 2 + frame.scaled(lift),
                     a.z + (b.z - a.z) / 2};
    };
    const Point third = between(polygon.corners[2], 0);
    const Point middle{third.x + (polygon.corners[1].x - third.x) / 4,
                       third.y + frame.scaled(choices.pick({-3.0, 3.0, 0.3, -6.0})),
                       third.z + (polygon.corners[1].z - third.z) / 4};
    polygon.detail_points = {middle};
    const auto centre = static_cast<std::uint8_t>(polygon.corners.size());
    std::vector<std::uint8_t> rim{0};
    if (choices.one_in(2)) {
        polygon.detail_points.push_back(between(polygon.corners[1], choices.pick({-2.0, 2.0, 0.2})));
        rim.push_back(centre + 1);
    }
    for (std::uint8_t corner = 1; corner < centre; ++corner) rim.push_back(corner);
    for (std::size_t i = 0; i < rim.size(); ++i)
        polygon.detail_triangles.push_back({rim[i], rim[(i + 1) % rim.size()], centre});
}

}  // namespace

void add_strips(const Frame& frame, const Strips& strips, const Point& corner, Tile& tile) {
    const int x = directions[strips.direction][0];
    const int z = directions[strips.direction][1];
    const auto at = [&](double inward, double across) {
        const double along = x + z > 0 ? cell_units - inward : inward;
        return frame.moved(corner, {x != 0 ? along : across, strips.height + strips.slope * inward,
                                    x != 0 ? across : along});
    };
    const auto border = [](unsigned direction) {
        return Edge{Edge::Kind::border, static_cast<std::uint16_t>(direction % 4 * 2)};
    };
    const auto line = [&](unsigned i) {
        return i == strips.count ? strips.to : strips.from + (strips.to - strips.from) * i / strips.count;
    };
    for (unsigned i = 0; i < strips.count; ++i) {
        const auto index = static_cast<int>(tile.polygons.size());
        const Edge below = i > 0              ? shapes::inner(index - 1)
                           : strips.from == 0 ? border(x != 0 ? 3 : 2)
                                              : Edge{};
        const Edge above = i + 1 < strips.count      ? shapes::inner(index + 1)
                           : strips.to == cell_units ? border(x != 0 ? 1 : 0)
                                                     : Edge{};
        tile.polygons.push_back(
            {{at(0, line(i)), at(0, line(i + 1)), at(cell_units, line(i + 1)), at(cell_units, line(i))},
             {border(strips.direction), above, border(strips.direction + 2), below}});
    }
}

void fill_with_ground(Choices& choices, const Frame& frame, Tile& tile) {
    const Features& with = frame.with;
    Point corner = frame.corner_of(tile);
    if (with.seams) corner = {off_by_a_seam(choices, corner.x), corner.y, off_by_a_seam(choices, corner.z)};

    const unsigned kind = choices.below(6);
    if (kind < 2)
        add_strips(frame, {.direction = kind}, corner, tile);
    else if (with.part_open && kind < 5)
        add_broken_ground(choices, frame, corner, tile);
    else if (with.large && kind >= 4)
        add_fine_grid(choices, frame, corner, tile);
    else
        add_any_ground(choices, frame, corner, tile);
    for (unsigned count = with.detail ? 1 + choices.below(2) : 0; count > 0; --count) {
        Polygon& polygon = tile.polygons[choices.below(tile.polygons.size())];
        if (polygon.detail_points.empty()) add_detail(choices, frame, polygon);
    }
    if (with.strays && choices.below(3) != 0) add_stray(choices, frame, corner, tile);
    if (with.ties && choices.one_in(2)) add_lip(choices, frame, tile);
    for (unsigned count = with.flags ? choices.below(4) : 0; count > 0; --count) {
        Polygon& polygon = tile.polygons[choices.below(tile.polygons.size())];
        polygon.flags = choices.pick<std::uint16_t>({2, 3, 0x8000, 0});
    }
}

}  // namespace vicinity::generate::v2
