#include <cstring>

#include "harness/subjects/convert.hpp"
#include "harness/targets/nav_mesh/nav_mesh.hpp"
#include "harness/targets/nearest/nearest.hpp"
#include "vicinity/io/tile_data.hpp"

namespace vicinity::nav_mesh {
namespace {

using model::Point;
using subjects::result_of;

constexpr std::string_view builder = "dtCreateNavMeshData";
constexpr std::array axes{&Point::x, &Point::y, &Point::z};

/// A tile on a baker's grid: as the builder's arrays, and as what it should make of them.
struct Source {
    explicit Source(model::Tile given) : tile(std::move(given)) {
        for (const model::Polygon& polygon : tile.polygons) {
            for (const model::Outline* outline : {&polygon.corners, &polygon.detail_points})
                for (const Point& point : *outline) bounds.include(point);
            most_corners = std::max(most_corners, polygon.corners.size());
            has_detail |= !polygon.detail_triangles.empty();
        }
        const float size = std::max(
            {bounds.high.x - bounds.low.x, bounds.high.y - bounds.low.y, bounds.high.z - bounds.low.z, 1.0F});
        cell = {size / 200, size / (tile.polygons.size() % 2 == 0 ? 300.0F : 90.0F), size / 200};
        bounds.include({bounds.low.x + size, bounds.low.y + size, bounds.low.z + 1.5F * size});
        for (model::Polygon& polygon : tile.polygons) add(polygon);
        // One to each cell around, and two that start elsewhere: beside the tile, and high over it.
        std::vector<model::Connection> all = std::exchange(tile.connections, {});
        const Point start = tile.polygons[0].corners[0];
        for (int i = 0; i < 11; ++i) {
            const auto step = [size](int by) { return 2 * size * static_cast<float>(by - 1); };
            const Point moved{start.x + step(i % 3), start.y + (i == 10 ? 3 * size + tile.climb : 0),
                              start.z + step(i / 3 % 3)};
            all.push_back({i < 9    ? start
                           : i == 9 ? moved
                                    : Point{start.x, moved.y, start.z},
                           i < 9 ? moved : start, size / 9, i % 2 == 0});
        }
        std::rotate(all.begin(), all.end() - 3, all.end());
        for (const model::Connection& connection : all) add(connection);
    }

    void add(model::Polygon& polygon) {
        polygons.resize(polygons.size() + 2 * most_corners, 0xffff);
        std::uint16_t* const row = &polygons[polygons.size() - 2 * most_corners];
        for (std::size_t i = 0; i < polygon.corners.size(); ++i) {
            row[i] = static_cast<std::uint16_t>(vertices.size() / 3);
            const auto [kind, to] = polygon.edges[i];
            if (kind != model::Edge::Kind::wall)
                row[most_corners + i] = kind == model::Edge::Kind::inner
                                            ? to
                                            : static_cast<std::uint16_t>(0x8000 | (12 - to) / 2 % 4);
            for (const auto axis : axes) {
                vertices.push_back(static_cast<std::uint16_t>(
                    std::lround((polygon.corners[i].*axis - bounds.low.*axis) / cell.*axis)));
                polygon.corners[i].*axis =
                    bounds.low.*axis + static_cast<float>(vertices.back()) * cell.*axis;
            }
            heights.add(polygon.corners[i].y);
        }
        flags.push_back(polygon.flags);
        areas.push_back(polygon.area);
        for (std::uint8_t i = 2; has_detail && polygon.detail_triangles.size() + 2 < polygon.corners.size() &&
                                 polygon.detail_points.empty();
             ++i)
            polygon.detail_triangles.push_back({0, static_cast<std::uint8_t>(i - 1), i});
        polygon.rim_flags = oracle::true_rim_flags(polygon);
        for (const std::size_t count :
             {points.size() / 3, polygon.corners.size() + polygon.detail_points.size(), triangles.size() / 4,
              polygon.detail_triangles.size()})
            meshes.push_back(static_cast<std::uint32_t>(count));
        for (const model::Outline* outline : {&polygon.corners, &polygon.detail_points})
            for (const auto& [x, y, z] : *outline) {
                points.insert(points.end(), {x, y, z});
                heights.add(y);
            }
        for (std::size_t i = 0; i < polygon.detail_triangles.size(); ++i) {
            const auto [a, b, c] = polygon.detail_triangles[i];
            triangles.insert(triangles.end(), {a, b, c, polygon.rim_flags[i]});
        }
    }

    void add(model::Connection connection) {
        const auto side_of = [this](const Point& at) {
            constexpr std::array<std::array<std::uint8_t, 3>, 3> sides{
                {{5, 6, 7}, {4, model::no_side, 0}, {3, 2, 1}}};
            return sides[(at.z >= bounds.low.z) + (at.z >= bounds.high.z)]
                        [(at.x >= bounds.low.x) + (at.x >= bounds.high.x)];
        };
        const double beyond =
            std::max(heights.low - connection.start.y, connection.start.y - heights.high) - tile.climb;
        if (beyond > 0 ? beyond < cell.y : -beyond < 8 * oracle::float_step(connection.start.y + tile.climb))
            return;  // rounding would decide
        const auto number = static_cast<std::uint8_t>(radii.size() % 60 + 1);
        ends.insert(ends.end(), {connection.start.x, connection.start.y, connection.start.z, connection.end.x,
                                 connection.end.y, connection.end.z});
        radii.push_back(connection.radius += static_cast<float>(number) / 64);
        connection_flags.push_back(connection.flags = static_cast<std::uint16_t>(0x4000 + number));
        connection_areas.push_back(number);
        ways.push_back(connection.two_way ? 1 : 0);
        ids.push_back(0x1000U + number);
        connection.side = side_of(connection.end);
        if (side_of(connection.start) == model::no_side && beyond <= 0)
            tile.connections.push_back(connection);
    }

    VicinityTileSource for_builder() const {
        const auto count = [](const auto& items, int each = 1) {
            return static_cast<int>(items.size()) / each;
        };
        return {vertices.data(),
                polygons.data(),
                flags.data(),
                areas.data(),
                count(vertices, 3),
                count(flags),
                static_cast<int>(most_corners),
                has_detail ? meshes.data() : nullptr,
                has_detail ? points.data() : nullptr,
                has_detail ? triangles.data() : nullptr,
                has_detail ? count(points, 3) : 0,
                count(triangles, 4),
                ends.data(),
                radii.data(),
                connection_flags.data(),
                connection_areas.data(),
                ways.data(),
                ids.data(),
                count(radii),
                tile.x,
                tile.y,
                tile.layer,
                tile.tree ? 1 : 0,
                0x01020304,
                {bounds.low.x, bounds.low.y, bounds.low.z},
                {bounds.high.x, bounds.high.y, bounds.high.z},
                1.7F,
                0.3F,
                tile.climb,
                cell.x,
                cell.y};
    }

    model::Tile tile;
    oracle::Box bounds;
    oracle::Heights heights;
    Point cell;
    std::size_t most_corners = 3;
    bool has_detail = false;
    std::vector<std::uint16_t> vertices, polygons, flags, connection_flags;
    std::vector<std::uint8_t> areas, triangles, connection_areas, ways;
    std::vector<std::uint32_t> meshes, ids;
    std::vector<float> points, ends, radii;
};

void compare_polygons(const Source& source, const model::Tile& made) {
    expect(made.polygons.size() == source.tile.polygons.size(), builder, "as many polygons as it was given");
    for (std::size_t i = 0; i < made.polygons.size(); ++i) {
        const model::Polygon& given = source.tile.polygons[i];
        const model::Polygon& built = made.polygons[i];
        const auto is_near = [&](const Point& a, const Point& b) {
            return std::ranges::all_of(axes, [&](const auto axis) {
                return std::abs(a.*axis - b.*axis) <=
                       2 * oracle::float_step(std::abs(a.*axis) + std::abs(source.bounds.low.*axis));
            });
        };
        expect(std::ranges::equal(built.corners, given.corners, is_near) && built.edges == given.edges &&
                   built.flags == given.flags && built.area == given.area,
               builder, fmt::format("polygon {} with its corners, neighbours, flags and area", i));
        const std::vector<std::uint8_t> rim =
            built.rim_flags.empty() ? std::vector(given.rim_flags.size(), model::whole_rim) : built.rim_flags;
        const auto is_in_order = [](const auto& triangle) {
            return (triangle[0] < triangle[1]) + (triangle[1] < triangle[2]) + (triangle[2] < triangle[0]) ==
                   2;
        };
        const bool is_plain = !source.has_detail || built.detail_triangles.empty();
        expect(built.detail_points == given.detail_points && rim.size() == given.rim_flags.size() &&
                   rim == oracle::true_rim_flags(built) &&
                   (is_plain ? std::ranges::all_of(built.detail_triangles, is_in_order)
                             : built.detail_triangles == given.detail_triangles),
               builder, fmt::format("polygon {} with its detail mesh, and that with its rim flagged", i));
    }
}

void compare_tree(const Source& source, const Tile& built, const model::Tile& made, check::Run& run) {
    expect(made.tree.has_value() == source.tile.tree.has_value(), builder,
           "a BV tree just when one is asked for");
    if (!made.tree) return;
    const std::span nodes =
        std::span(built.bv_nodes).first(std::min(built.bv_nodes.size(), 2 * made.polygons.size() - 1));
    std::set<int> leaves;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const std::size_t size = nodes[i].index < 0 ? std::size_t{0} - nodes[i].index : 1;
        if (nodes[i].index >= 0) leaves.insert(nodes[i].index);
        const auto is_held = [&](const Tile::BvNode& node) {
            return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
                return node.min[axis] >= nodes[i].min[axis] && node.max[axis] <= nodes[i].max[axis];
            });
        };
        expect(i + size <= nodes.size() && std::ranges::all_of(nodes.subspan(i, size), is_held), builder,
               "each node of the tree around all that it skips");
    }
    expect(leaves.size() == made.polygons.size(), builder, "a leaf for each polygon");
    for (const model::Polygon& polygon : made.polygons) {
        const auto fits = [&](const oracle::Space& box) {
            const oracle::Space leaf = oracle::box_of_leaf(*made.tree, polygon, 0);
            const double step = source.cell.x;
            const double rounding = rounding_of(box) + step / 100;
            return std::ranges::all_of(std::array{0, 1, 2}, [&](int i) {
                return std::abs(leaf.low[i] + step - box.low[i]) <= step + rounding &&
                       std::abs(leaf.high[i] - box.high[i]) <= step + rounding;
            });
        };
        if (fits(oracle::box_of(polygon))) continue;
        expect(run.subject.traits().era == subjects::Era::until_2016 &&
                   fits(oracle::Space::of(oracle::Box(polygon.corners))),
               builder, "each leaf within a step of its polygon's box, detail mesh included");
        run.verdict.add({"mesh-method", check::find_cause("bounds-without-detail"),
                         "expected: each leaf around its polygon's detail mesh", std::string(builder)});
    }
}

void compare(const Source& source, const Tile& built, check::Run& run) {
    model::Tile made = subjects::to_model(built);
    for (model::Connection& connection : made.connections) connection.area = 0;  // judged below
    const model::Tile& given = source.tile;
    expect(made.x == given.x && made.y == given.y && made.layer == given.layer && made.climb == given.climb &&
               built.walkable_height == 1.7F && built.walkable_radius == 0.3F &&
               built.user_id == 0x01020304 && subjects::to_model(built.bounds_min) == source.bounds.low &&
               subjects::to_model(built.bounds_max) == source.bounds.high,
           builder, "a header with the tile's place, bounds, id and agent");
    compare_polygons(source, made);
    expect(made.connections == given.connections, builder,
           "just the connections that start in the tile, each with its ends, side, radius, ways and flags");
    std::size_t links = 0;
    for (const Tile::Connection& connection : built.connections) {
        const Tile::Polygon& polygon = built.polygons[connection.polygon];
        expect(polygon.area == polygon.flags % 64 && connection.user_id == 0x1000U + polygon.area &&
                   built.vertices[polygon.vertices[0]] == connection.start &&
                   built.vertices[polygon.vertices[1]] == connection.end,
               builder, "each connection with its area, its id, and a polygon between its ends");
        links += connection.side == model::no_side ? 4 : 2;
    }
    for (const model::Polygon& polygon : made.polygons)
        for (const model::Edge& edge : polygon.edges) links += edge.kind == model::Edge::Kind::border ? 3 : 1;
    expect(std::cmp_greater_equal(built.max_link_count, links), builder,
           "room for a link on each edge, two more on each border, and two at each end of a connection");
    compare_tree(source, built, made, run);
}

void check_swapping(const VicinityAdapter& detour, const std::vector<std::uint8_t>& native, const Tile& built,
                    check::Run& run) {
    constexpr std::string_view functions = "dtNavMeshDataSwapEndian or dtNavMeshHeaderSwapEndian";
    std::vector<std::uint8_t> data = native;
    const int size = static_cast<int>(data.size());
    const bool is_swapped = result_of(functions, [&] {
        return detour.swap_data(data.data(), size) && detour.swap_header(data.data(), size);
    });
    auto other = io::parse_tile(std::as_bytes(std::span(data)));
    expect(is_swapped && other && other->format.byte_order != std::endian::native, functions,
           "a valid tile in the other byte order");
    for (std::size_t i = 0; i < std::min(built.connections.size(), other->tile.connections.size()); ++i) {
        std::uint32_t& id = other->tile.connections[i].user_id;
        if (__builtin_bswap32(id) != built.connections[i].user_id) continue;
        run.verdict.add({"mesh-method", &unswapped_id,
                         "expected: each connection's userId in the other byte order",
                         "dtNavMeshDataSwapEndian"});
        id = built.connections[i].user_id;
    }
    expect(other->tile == built, functions, "the same tile in the other byte order");
    expect(result_of(functions,
                     [&] {
                         return detour.swap_header(data.data(), size) && detour.swap_data(data.data(), size);
                     }) &&
               data == native,
           functions, "the same bytes after swapping back");
}

void check_mesh_of_one_tile(const VicinityAdapter& detour, std::vector<std::uint8_t> data,
                            const Source& source) {
    constexpr std::string_view init = "dtNavMesh::init";
    const auto status_of = [&](const subjects::Handle& mesh) {
        return result_of(init, [&] {
            return detour.init_mesh_of_tile(mesh.get(), data.data(), static_cast<int>(data.size()));
        });
    };
    const subjects::Handle mesh(detour.new_mesh(), detour.free_mesh);
    expect(status_of(mesh) == subjects::dt_success, init, "a mesh of the builder's tile");
    const model::Ref tile = detour.tile_ref_at(mesh.get(), source.tile.x, source.tile.y, source.tile.layer);
    expect(
        detour.is_valid(mesh.get(), tile + source.tile.polygons.size() + source.tile.connections.size() - 1),
        init, "a ref for each of its polygons");
    for (const int cell : {0, 1}) {
        const Point at = generate::between(source.bounds.low, source.bounds.high, cell == 0 ? 0.9 : 1.1);
        std::array<int, 2> found{};
        detour.cell_of(mesh.get(), std::array{at.x, at.y, at.z}.data(), found.data(), &found[1]);
        expect(found == std::array{cell, cell}, "dtNavMesh::init or calcTileLoc",
               "a cell as large as the tile's bounds");
    }
    model::Ref unused = 0;
    detour.remove_tile(mesh.get(), tile, nullptr, nullptr);
    for (const std::size_t field : {0, 4}) {
        data[field] ^= 2;
        expect((result_of("addTile",
                          [&] {
                              return detour.add_tile(mesh.get(), data.data(), static_cast<int>(data.size()),
                                                     0, &unused);
                          }) &
                subjects::dt_failure) != 0,
               "addTile", "a refusal of another magic number or version");
        data[field] ^= 2;
    }
}

}  // namespace

void check_builder(const VicinityAdapter& detour, const model::Tile& tile, check::Run& run) {
    if (tile.polygons.empty() || tile.polygons.size() > 10000) return;
    const Source source(tile);
    if (source.most_corners > 6 || source.cell.x < 16 * oracle::float_step(source.bounds.magnitude()) ||
        source.cell.x > 1e15)
        return;  // no baker's grid
    const VicinityTileSource arrays = source.for_builder();
    int size = 0;
    const subjects::Handle made(result_of(builder, [&] { return detour.build_tile(&arrays, &size); }),
                                detour.free_data);
    expect(made != nullptr, builder, "a tile");
    const std::vector data(static_cast<std::uint8_t*>(made.get()),
                           static_cast<std::uint8_t*>(made.get()) + size);
    const auto parsed = io::parse_tile(std::as_bytes(std::span(data)));
    expect(bool(parsed), builder, parsed ? "" : "a valid tile\ncame:     " + parsed.error().message);
    compare(source, parsed->tile, run);
    check_swapping(detour, data, parsed->tile, run);
    check_mesh_of_one_tile(detour, data, source);
}

}  // namespace vicinity::nav_mesh
