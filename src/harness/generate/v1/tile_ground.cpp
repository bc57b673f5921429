#include "harness/generate/v1/tile_ground.hpp"

#include <algorithm>
#include <optional>

namespace vicinity::generate::v1 {

using namespace model;

namespace {

using Face = TileGround::Face;
constexpr std::size_t most_corners = 6;

struct Rectangle {
    double min_x = 0;
    double min_z = 0;
    double max_x = cell_units;
    double max_z = cell_units;
};

/// Halves of a cell, so that two layers can meet inside it; or a strip, whose short borders face long ones.
Rectangle choose_rectangle(Choices& choices) {
    constexpr double all = cell_units;
    constexpr double half = cell_units / 2;
    return choices.pick<Rectangle>({{},
                                    {},
                                    {},
                                    {},
                                    {},
                                    {},
                                    {0, 0, half, all},
                                    {half, 0, all, all},
                                    {0, 0, all, half},
                                    {0, half, all, all},
                                    {0, 3, all, 3.5},
                                    {5, 0, 5.03125, all}});
}

TileGround make_grid(Choices& choices, const Rectangle& area, double floor) {
    // Past 64 polygons, both Detour's pool and the first run of the product's box tree are full.
    const bool large = choices.one_in(32);
    const unsigned columns = large ? 7 + choices.below(6) : choices.pick({1U, 2U, 1U, 2U, 3U, 1U, 2U, 6U});
    const unsigned rows = large ? 7 + choices.below(6) : choices.pick({1U, 2U, 1U, 2U, 3U, 1U, 5U, 4U});
    const double slope_x = choices.pick({0.0, 0.0, 0.0, 0.25, -0.25, 0.5});
    const double slope_z = choices.pick({0.0, 0.0, 0.0, 0.25, -0.25, 0.5});
    const bool crooked = !large && choices.one_in(2);
    const double width = (area.max_x - area.min_x) / columns;
    const double depth = (area.max_z - area.min_z) / rows;

    TileGround ground;
    ground.vertices.reserve((rows + 1) * (columns + 1));
    for (unsigned row = 0; row <= rows; ++row) {
        for (unsigned column = 0; column <= columns; ++column) {
            double x = column == columns ? area.max_x : area.min_x + column * width;
            double z = row == rows ? area.max_z : area.min_z + row * depth;
            // Under a quarter of a square each way keeps it convex.
            if (crooked && column % columns != 0) x += choices.around_zero(3) * width / 16;
            if (crooked && row % rows != 0) z += choices.around_zero(3) * depth / 16;
            ground.vertices.push_back({x, floor + slope_x * x + slope_z * z, z});
            const std::size_t here = ground.vertices.size() - 1;
            if (row > 0 && column > 0)
                ground.faces.push_back({{here - columns - 2, here - 1, here, here - columns - 1}, {}});
        }
    }
    return ground;
}

/// The face that has the edge from `a` to `b`, and the edge's place in it.
std::optional<std::pair<std::size_t, std::size_t>> find_edge(const TileGround& ground, std::size_t a,
                                                             std::size_t b) {
    for (std::size_t face = 0; face < ground.faces.size(); ++face) {
        const std::vector<std::size_t>& corners = ground.faces[face].corners;
        for (std::size_t i = 0; i < corners.size(); ++i)
            if (corners[i] == a && corners[(i + 1) % corners.size()] == b) return std::pair(face, i);
    }
    return std::nullopt;
}

/// Puts a collinear corner on an edge, and on its neighbour's, if both have room.
void add_corner(Choices& choices, TileGround& ground, std::vector<std::size_t>& corners) {
    const std::size_t edge = choices.below(corners.size());
    const double along = choices.pick({0.5, 0.25, 0.75, 1.0 / 3, 0.5, 1.0 / 512});
    const std::size_t first = corners[edge];
    const std::size_t second = corners[(edge + 1) % corners.size()];
    const auto twin = find_edge(ground, second, first);
    if (corners.size() == most_corners || (twin && ground.faces[twin->first].corners.size() == most_corners))
        return;

    const CellPoint a = ground.vertices[first];
    const CellPoint b = ground.vertices[second];
    const auto insert = [&ground](std::vector<std::size_t>& into, std::size_t after) {
        into.insert(into.begin() + static_cast<std::ptrdiff_t>(after + 1), ground.vertices.size());
    };
    insert(corners, edge);
    if (twin) insert(ground.faces[twin->first].corners, twin->second);
    ground.vertices.push_back(
        {a.x + (b.x - a.x) * along, a.y + (b.y - a.y) * along, a.z + (b.z - a.z) * along});
}

void cut_face(Choices& choices, TileGround& ground) {
    std::vector<std::size_t>& corners = ground.faces[choices.below(ground.faces.size())].corners;
    for (unsigned added = choices.below(3); added > 0; --added) add_corner(choices, ground, corners);
    if (corners.size() == 3 || choices.one_in(4)) return;

    std::rotate(corners.begin(), corners.begin() + choices.below(corners.size()), corners.end());
    const std::size_t far = 2 + choices.below(corners.size() - 3);
    Face other{{corners.begin() + static_cast<std::ptrdiff_t>(far), corners.end()}, {}};
    other.corners.push_back(corners[0]);
    corners.resize(far + 1);
    ground.faces.push_back(std::move(other));
}

std::optional<std::uint16_t> side_of(const CellPoint& a, const CellPoint& b, const Rectangle& area) {
    if (a.x == area.max_x && b.x == area.max_x) return 0;
    if (a.z == area.max_z && b.z == area.max_z) return 2;
    if (a.x == area.min_x && b.x == area.min_x) return 4;
    if (a.z == area.min_z && b.z == area.min_z) return 6;
    return std::nullopt;
}

void join_faces(TileGround& ground, const Rectangle& area) {
    std::vector<std::array<std::size_t, 3>> owners;  // an edge's two vertices, and its face
    owners.reserve(most_corners * ground.faces.size());
    for (std::size_t face = 0; face < ground.faces.size(); ++face) {
        const std::vector<std::size_t>& corners = ground.faces[face].corners;
        for (std::size_t i = 0; i < corners.size(); ++i)
            owners.push_back({corners[i], corners[(i + 1) % corners.size()], face});
    }
    std::sort(owners.begin(), owners.end());

    for (Face& face : ground.faces) {
        face.edges.resize(face.corners.size());
        for (std::size_t i = 0; i < face.corners.size(); ++i) {
            const std::size_t a = face.corners[i];
            const std::size_t b = face.corners[(i + 1) % face.corners.size()];
            const auto twin =
                std::lower_bound(owners.begin(), owners.end(), std::array<std::size_t, 3>{b, a, 0});
            if (twin != owners.end() && (*twin)[0] == b && (*twin)[1] == a)
                face.edges[i] = {Edge::Kind::inner, static_cast<std::uint16_t>((*twin)[2])};
            else if (const auto side = side_of(ground.vertices[a], ground.vertices[b], area))
                face.edges[i] = {Edge::Kind::border, *side};
        }
    }
}

/// A polygon to grow on an edge: its new corners, along the edge and out from it in edge lengths, and the
/// edge that the next one grows on.
struct Growth {
    std::size_t count;
    std::array<std::array<double, 2>, 4> corners;
    std::size_t next_edge;
};

constexpr std::array<Growth, 12> growths{{
    {2, {{{0, 1}, {1, 1}}}, 2},                                 // straight on
    {1, {{{0, 1}}}, 1},                                         // a quarter turn about one end
    {1, {{{1, 1}}}, 2},                                         // and about the other
    {2, {{{-0.4, 0.8}, {0.2, 1.6}}}, 2},                        // a spiral round a well
    {2, {{{0.8, 1.6}, {1.4, 0.8}}}, 2},                         // the other way
    {4, {{{-0.5, 0.75}, {0, 1.5}, {1, 1.5}, {1.5, 0.75}}}, 2},  // hexagons in a ring
    {3, {{{-0.25, 1}, {0.5, 1.5}, {1.25, 1}}}, 3},              // pentagons
    {2, {{{0, 1.0 / 1024}, {1, 1.0 / 1024}}}, 2},               // slivers
    {3, {{{0, 1}, {0, 1}, {1, 1}}}, 3},                         // a repeated corner
    {2, {{{0, -1.0 / 512}, {1, -1.0 / 512}}}, 2},               // folded back by about the tolerance
    {2, {{{0, -0.5}, {1, -0.5}}}, 2},                           // folded well back
    {1, {{{0.5, 0}}}, 1},                                       // no area
}};

/// Grows a run of polygons from an edge, rising as it goes. Turning runs come back over themselves.
void grow(Choices& choices, TileGround& ground) {
    std::size_t face = choices.below(ground.faces.size());
    std::size_t edge = choices.below(ground.faces[face].corners.size());
    const double rise = choices.pick({0.5, 0.0, -0.5, 2.0});
    const bool varied = choices.one_in(3);
    const Growth* growth = &growths[choices.below(growths.size())];

    for (unsigned left = 1 + choices.below(9); left > 0; --left) {
        Face& parent = ground.faces[face];
        if (parent.edges[edge].kind == Edge::Kind::inner) return;
        parent.edges[edge] = {Edge::Kind::inner, static_cast<std::uint16_t>(ground.faces.size())};
        Face grown{{parent.corners[(edge + 1) % parent.corners.size()], parent.corners[edge]},
                   std::vector<Edge>(2 + growth->count)};
        grown.edges[0] = {Edge::Kind::inner, static_cast<std::uint16_t>(face)};

        const CellPoint a = ground.vertices[grown.corners[1]];
        const CellPoint b = ground.vertices[grown.corners[0]];
        for (std::size_t i = 0; i < growth->count; ++i) {
            const auto [along, out] = growth->corners[i];
            grown.corners.push_back(ground.vertices.size());
            ground.vertices.push_back({a.x + along * (b.x - a.x) - out * (b.z - a.z),
                                       (rise < 0 ? std::min(a.y, b.y) : std::max(a.y, b.y)) + rise,
                                       a.z + along * (b.z - a.z) + out * (b.x - a.x)});
        }
        face = ground.faces.size();
        edge = growth->next_edge;
        ground.faces.push_back(std::move(grown));
        if (varied) growth = &growths[choices.below(growths.size())];
    }
}

}  // namespace

TileGround generate_tile_ground(Choices& choices, double floor) {
    const Rectangle area = choose_rectangle(choices);
    TileGround ground = make_grid(choices, area, floor);
    for (unsigned cuts = choices.below(4); cuts > 0; --cuts) cut_face(choices, ground);
    for (unsigned holes = choices.pick({0U, 0U, 1U, 2U}); holes > 0 && ground.faces.size() > 1; --holes)
        ground.faces.erase(ground.faces.begin() + choices.below(ground.faces.size()));
    join_faces(ground, area);
    for (unsigned runs = choices.pick({0U, 0U, 0U, 1U, 1U, 2U}); runs > 0; --runs) grow(choices, ground);
    if (choices.one_in(8)) {  // walls off one side of an edge, which may leave a one-way link
        std::vector<Edge>& edges = ground.faces[choices.below(ground.faces.size())].edges;
        edges[choices.below(edges.size())] = {};
    }
    return ground;
}

}  // namespace vicinity::generate::v1
