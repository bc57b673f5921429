#include "vicinity/core/mesh/tile_state.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "vicinity/core/hash.hpp"

namespace vicinity::detail {
namespace {

Box box_around(std::span<const Vec3> corners) noexcept {
    Range x;
    Range z;
    for (const Vec3& corner : corners) {
        x.include(corner.x);
        z.include(corner.z);
    }
    return {x.low, z.low, x.high, z.high};
}

std::size_t later_groups(std::size_t exit_count) noexcept {
    return (std::max<std::size_t>(exit_count, 1) - 1) / Exits::lanes;
}

void prepare_portal(PortalGroup& portals, std::size_t lane, const Opening& opening,
                    const Cell& cell) noexcept {
    // The error bound sends every portal of so large a polygon to the exact test.
    if (std::isinf(cell.reach_error)) return;

    constexpr double half_step = 0.5 / edge_steps;
    const double edge_x = double{opening.b.x} - opening.a.x;
    const double edge_z = double{opening.b.z} - opening.a.z;
    const double middle = (opening.from + opening.to) * half_step;
    portals.x[lane] = static_cast<float>(double{opening.a.x} - cell.anchor_x + edge_x * middle);
    portals.z[lane] = static_cast<float>(double{opening.a.z} - cell.anchor_z + edge_z * middle);

    // An edge of no length gets the direction of +x: this is far below any difference of floats.
    const double leaning_x = edge_x + 0x1p-400;
    const double length = std::sqrt(leaning_x * leaning_x + edge_z * edge_z);
    const double inverse_length = 1 / length;
    portals.direction_x[lane] = static_cast<float>(leaning_x * inverse_length);
    portals.direction_z[lane] = static_cast<float>(edge_z * inverse_length);
    portals.half_length[lane] = static_cast<float>(length * (opening.to - opening.from) * half_step);
}

}  // namespace

TileState::TileState(const Tile& tile, TileRef tile_ref, unsigned ref_width)
    : ref(tile_ref),
      x(tile.x),
      y(tile.y),
      layer(tile.layer),
      climb(tile.walkable_climb),
      cells(tile.polygons.size()),
      connections(tile.connections),
      bounds{},
      uncrowded(tile.ground_count()) {
    std::size_t corner_count = 0;
    std::size_t open_edges = 0;
    for (const Tile::Polygon& polygon : tile.polygons) {
        corner_count += polygon.corner_count;
        for (std::size_t edge = 0; edge < polygon.corner_count; ++edge)
            open_edges += polygon.neighbours[edge] != 0;
    }
    corners.reserve(corner_count);
    links.reserve(open_edges);
    boxes.reserve(tile.ground_count());

    for (std::size_t index = 0; index < cells.size(); ++index) add_cell(tile, index, ref_width);
    for (std::uint32_t index = 0; index < tile.ground_count(); ++index) {
        link_inner_edges(tile.polygons[index], index);
        prepare_exits(cells[index]);
    }

    list_border_edges(tile);
    bounds = box_around(std::span(corners).first(corner_count - 2 * connections.size()));
    std::sort(boxes.begin(), boxes.end(),
              [](const PlacedBox& a, const PlacedBox& b) { return a.box.min_x < b.box.min_x; });
}

void TileState::add_cell(const Tile& tile, std::size_t index, unsigned ref_width) {
    const Tile::Polygon& polygon = tile.polygons[index];
    Cell& cell = cells[index];
    const std::uint64_t bits = static_cast<std::uint64_t>(ref) + index;
    cell.ref = PolyRef{bits};
    cell.hash =
        ref_width == 32 ? vicinity::hash_ref(static_cast<std::uint32_t>(bits)) : vicinity::hash_ref(bits);
    cell.flags = polygon.flags;
    cell.area = polygon.area;
    cell.off_mesh = polygon.off_mesh;
    cell.corner_count = polygon.corner_count;
    cell.first_corner = corners.data() + corners.size();
    cell.tile = this;
    cell.exits.targets.fill(&cell);

    if (polygon.off_mesh) {
        const Tile::Connection& connection = connections[index - tile.ground_count()];
        corners.insert(corners.end(), {connection.start, connection.end});
        // Its exits start from landings, which its corners do not bound.
        cell.reach_error = squared_error(longest_filtered);
        return;
    }

    Range heights;
    for (std::size_t i = 0; i < polygon.corner_count; ++i) {
        heights.include(corners.emplace_back(tile.vertices[polygon.vertices[i]]).y);
    }
    if (!tile.detail_meshes.empty()) {
        const Tile::DetailMesh& detail = tile.detail_meshes[index];
        for (std::size_t i = 0; i < detail.vertex_count; ++i) {
            heights.include(tile.detail_vertices[detail.first_vertex + i].y);
        }
    }

    const Box box = box_around(cell.corners());
    boxes.push_back({box, heights, static_cast<std::uint32_t>(index)});
    cell.anchor_x = cell.first_corner->x;
    cell.anchor_z = cell.first_corner->z;
    cell.reach_error = squared_error((box.max_x - box.min_x) + (box.max_z - box.min_z));
}

void TileState::link_inner_edges(const Tile::Polygon& polygon, std::uint32_t index) {
    Cell& cell = cells[index];
    for (std::uint8_t edge = polygon.corner_count; edge-- > 0;) {
        const std::uint16_t neighbour = polygon.neighbours[edge];
        if (neighbour != 0 && neighbour < Tile::border) add_link(cell, {&cells[neighbour - 1], edge});
    }
}

void TileState::list_border_edges(const Tile& tile) {
    const auto for_each_border_edge = [&tile](auto visit) {
        for (std::uint32_t index = 0; index < tile.ground_count(); ++index) {
            const Tile::Polygon& polygon = tile.polygons[index];
            for (std::uint8_t edge = 0; edge < polygon.corner_count; ++edge) {
                const std::uint16_t neighbour = polygon.neighbours[edge];
                if (neighbour >= Tile::border)
                    visit(BorderEdge{index, edge, static_cast<std::uint8_t>(neighbour)});
            }
        }
    };
    for_each_border_edge([this](const BorderEdge& edge) { ++border_starts[edge.side / 2 + 1]; });
    std::partial_sum(border_starts.begin(), border_starts.end(), border_starts.begin());
    border_edges.resize(border_starts.back());

    auto next = border_starts;
    for_each_border_edge([&](const BorderEdge& edge) {
        border_edges[next[edge.side / 2]++] = edge;
        const Cell& cell = cells[edge.polygon];
        border_heights[edge.side / 2].include(cell.corners()[edge.edge].y);
        border_heights[edge.side / 2].include(cell.corner_after(edge.edge).y);
    });
}

void TileState::add_link(Cell& cell, StoredLink link) {
    link.next = cell.first_link;
    if (first_free_link == Cell::no_link) {
        cell.first_link = static_cast<std::uint32_t>(links.size());
        // Doubling would leave a tile that outgrows its estimate by one link half empty.
        if (links.size() == links.capacity()) links.reserve(links.size() + links.size() / 4 + 4);
        links.push_back(link);
    } else {
        cell.first_link = first_free_link;
        first_free_link = links[first_free_link].next;
        links[cell.first_link] = link;
    }
}

void TileState::add_link(Cell& cell, StoredLink link, const Vec3& landing) {
    add_link(cell, link);
    landings.resize(links.size());
    landings[cell.first_link] = landing;
}

void TileState::prepare_exits(Cell& cell) const {
    std::uint32_t count = 0;
    for (std::uint32_t i = cell.first_link; i != Cell::no_link; i = links[i].next) {
        count += links[i].edge != StoredLink::no_edge;
    }
    if (later_groups(count) > later_groups(cell.exit_count)) {
        cell.later_exits = std::make_unique<Exits[]>(later_groups(count));
    }
    cell.exit_count = count;

    cell.exits.targets.fill(&cell);
    std::size_t exit = 0;
    for (std::uint32_t i = cell.first_link; i != Cell::no_link; i = links[i].next) {
        if (links[i].edge == StoredLink::no_edge) continue;
        Exits& group = exit < Exits::lanes ? cell.exits : cell.later_exits[exit / Exits::lanes - 1];
        if (exit % Exits::lanes == 0) group.targets.fill(&cell);
        group.targets[exit % Exits::lanes] = links[i].target;
        prepare_portal(group.portals, exit % Exits::lanes, opening_of(cell, i), cell);
        ++exit;
    }
}

void TileState::remove_links_to(const TileState& other) noexcept {
    for (Cell& cell : cells) {
        bool changed = false;
        for (std::uint32_t* slot = &cell.first_link; *slot != Cell::no_link;) {
            const std::uint32_t index = *slot;
            StoredLink& link = links[index];
            if (link.target->tile != &other) {
                slot = &link.next;
                continue;
            }
            *slot = link.next;
            link.next = first_free_link;
            first_free_link = index;
            changed = true;
        }
        if (changed) prepare_exits(cell);
    }
}

Opening TileState::opening_of(const Cell& cell, std::uint32_t link) const noexcept {
    const StoredLink& stored = links[link];
    if (cell.off_mesh || stored.edge == StoredLink::no_edge) {
        const Vec3& landing = landings[link];
        return {landing, landing, 0, edge_steps};
    }
    return {cell.corners()[stored.edge], cell.corner_after(stored.edge), stored.from, stored.to};
}

std::uint32_t TileState::link_of_exit(const Cell& cell, std::size_t exit) const noexcept {
    std::uint32_t link = cell.first_link;
    for (; links[link].edge == StoredLink::no_edge || exit-- != 0; link = links[link].next) {
    }
    return link;
}

}  // namespace vicinity::detail
