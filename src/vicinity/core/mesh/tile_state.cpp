#include "vicinity/core/mesh/tile_state.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "vicinity/core/detail/plane.hpp"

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

/// Makes room for a link in the first group, by moving that behind the others if it is full.
void open_a_lane(StoredPolygon& polygon) {
    if (polygon.ground_link_count == 0 || polygon.spare_lanes() != 0) return;
    // Their room is the next power of two.
    const std::size_t later = polygon.later_group_count();
    if ((later & (later - 1)) == 0) {
        auto longer = std::make_unique<LinkGroup[]>(std::bit_ceil(later + 1));
        std::copy_n(polygon.later_groups.get(), later, longer.get());
        polygon.later_groups = std::move(longer);
    }
    polygon.later_groups[later] = polygon.first_group;
    polygon.first_group.targets.fill(&polygon);
}

void prepare_portal(PortalGroup& portals, std::size_t lane, const ExactPortal& portal,
                    const StoredPolygon& polygon) noexcept {
    // The error bound sends every portal of so large a polygon to the exact test.
    if (std::isinf(polygon.reach_error)) return;

    constexpr double half_step = 0.5 / edge_steps;
    const double edge_x = double{portal.b.x} - portal.a.x;
    const double edge_z = double{portal.b.z} - portal.a.z;
    const double middle = (portal.from + portal.to) * half_step;
    portals.x[lane] = static_cast<float>(double{portal.a.x} - polygon.anchor_x + edge_x * middle);
    portals.z[lane] = static_cast<float>(double{portal.a.z} - polygon.anchor_z + edge_z * middle);

    // An edge of no length gets the direction of +x: this is far below any difference of floats.
    const double leaning_x = edge_x + 0x1p-400;
    const double length = std::sqrt(leaning_x * leaning_x + edge_z * edge_z);
    const double inverse_length = 1 / length;
    portals.direction_x[lane] = static_cast<float>(leaning_x * inverse_length);
    portals.direction_z[lane] = static_cast<float>(edge_z * inverse_length);
    portals.half_length[lane] = static_cast<float>(length * (portal.to - portal.from) * half_step);
}

}  // namespace

TileState::TileState(const Tile& tile, TileRef tile_ref)
    : x(tile.x),
      y(tile.y),
      layer(tile.layer),
      climb(tile.walkable_climb),
      bounds(box_around({})),
      ref(tile_ref),
      uncrowded(tile.ground_count()) {
    std::size_t corner_count = 2 * tile.connections.size();
    std::size_t open_edges = 0;
    std::size_t border_count = 0;
    for (const Tile::Polygon& given : tile.polygons) {
        corner_count += std::max<std::size_t>(given.corner_count, Shape::max_corners);
        for (std::size_t edge = 0; edge < given.corner_count; ++edge) {
            open_edges += given.neighbours[edge] != 0;
            border_count += given.neighbours[edge] >= Tile::border;
        }
    }
    links.reserve(open_edges);
    block_.allocate(alignof(StoredPolygon), [&](auto place) {
        place(polygons, tile.polygons.size());
        place(corners, corner_count);
        place(boxes, tile.ground_count());
        place(border_edges, border_count);
        place(connections, tile.connections.size());
        place(detail_meshes, tile.detail_meshes.size());
        place(detail_vertices, tile.detail_vertices.size());
        place(detail_triangles, tile.detail_triangles.size());
    });
}

TileState::TileState(const Tile& tile, TileRef tile_ref, unsigned ref_width) : TileState(tile, tile_ref) {
    std::copy(tile.connections.begin(), tile.connections.end(), connections.begin());
    std::copy(tile.detail_meshes.begin(), tile.detail_meshes.end(), detail_meshes.begin());
    std::copy(tile.detail_vertices.begin(), tile.detail_vertices.end(), detail_vertices.begin());
    std::copy(tile.detail_triangles.begin(), tile.detail_triangles.end(), detail_triangles.begin());
    Vec3* room = corners.data();
    for (std::size_t index = 0; index < polygons.size(); ++index)
        room = add_polygon(tile, index, ref_width, room);
    for (std::uint32_t index = 0; index < tile.ground_count(); ++index)
        link_inner_edges(tile.polygons[index], index);

    list_border_edges(tile);
    box_index = {boxes.size(), [this](std::size_t i) { return boxes[i].space(); }};
}

Vec3* TileState::add_polygon(const Tile& tile, std::size_t index, unsigned ref_width, Vec3* room) noexcept {
    const Tile::Polygon& given = tile.polygons[index];
    StoredPolygon& polygon = polygons[index];
    polygon.set_ref(PolyRef{static_cast<std::uint64_t>(ref) + index}, ref_width);
    polygon.flags = given.flags;
    polygon.area = given.area;
    polygon.off_mesh = given.off_mesh;
    polygon.corner_count = given.corner_count;
    polygon.first_corner = room;
    polygon.tile = this;
    polygon.first_group.targets.fill(&polygon);

    if (given.off_mesh) {
        const Tile::Connection& connection = connections[index - tile.ground_count()];
        room[Shape::max_corners] = connection.start;
        room[Shape::max_corners + 1] = connection.end;
        land_outline(polygon);
        // Its links start from landings, which its corners do not bound.
        polygon.reach_error = squared_error(longest_filtered);
        return room + Shape::max_corners + 2;
    }

    const std::span padded(room, std::max<std::size_t>(given.corner_count, Shape::max_corners));
    Range heights;
    for (std::size_t i = 0; i < padded.size(); ++i) {
        padded[i] = tile.vertices[given.vertices[or_first(i, given.corner_count)]];
        heights.include(padded[i].y);
    }
    polygon.plainly_wound = is_plainly_wound(polygon.outline());
    if (!tile.detail_meshes.empty()) {
        const Tile::DetailMesh& detail = tile.detail_meshes[index];
        for (std::size_t i = 0; i < detail.vertex_count; ++i) {
            heights.include(tile.detail_vertices[detail.first_vertex + i].y);
        }
    }

    const Box box = box_around(padded);
    boxes[index] = {box, heights};
    bounds = {std::min(bounds.min_x, box.min_x), std::min(bounds.min_z, box.min_z),
              std::max(bounds.max_x, box.max_x), std::max(bounds.max_z, box.max_z)};
    polygon.anchor_x = polygon.first_corner->x;
    polygon.anchor_z = polygon.first_corner->z;
    polygon.reach_error = squared_error((box.max_x - box.min_x) + (box.max_z - box.min_z));
    return room + padded.size();
}

void TileState::link_inner_edges(const Tile::Polygon& given, std::uint32_t index) {
    StoredPolygon& polygon = polygons[index];
    for (std::uint8_t edge = given.corner_count; edge-- > 0;) {
        const std::uint16_t neighbour = given.neighbours[edge];
        if (neighbour != 0 && neighbour < Tile::border) add_link(polygon, {&polygons[neighbour - 1], edge});
    }
}

void TileState::list_border_edges(const Tile& tile) {
    const auto for_each_border_edge = [&tile](auto visit) {
        for (std::uint32_t index = 0; index < tile.ground_count(); ++index) {
            const Tile::Polygon& given = tile.polygons[index];
            for (std::uint8_t edge = 0; edge < given.corner_count; ++edge) {
                const std::uint16_t neighbour = given.neighbours[edge];
                if (neighbour >= Tile::border)
                    visit(BorderEdge{index, edge, static_cast<std::uint8_t>(neighbour)});
            }
        }
    };
    for_each_border_edge([this](const BorderEdge& edge) { ++border_starts[edge.side / 2 + 1]; });
    std::partial_sum(border_starts.begin(), border_starts.end(), border_starts.begin());

    auto next = border_starts;
    for_each_border_edge([&](const BorderEdge& edge) {
        border_edges[next[edge.side / 2]++] = edge;
        const StoredPolygon& polygon = polygons[edge.polygon];
        border_heights[edge.side / 2].include(polygon.corners()[edge.edge].y);
        border_heights[edge.side / 2].include(polygon.corner_after(edge.edge).y);
    });
    border_index = {border_edges.size(), [this](std::size_t i) {
                        const StoredPolygon& polygon = polygons[border_edges[i].polygon];
                        Space space;
                        space.include(polygon.corners()[border_edges[i].edge]);
                        space.include(polygon.corner_after(border_edges[i].edge));
                        return space;
                    }};
}

std::uint32_t TileState::next_link() const noexcept {
    return first_free_link != StoredPolygon::no_link ? first_free_link
                                                     : static_cast<std::uint32_t>(links.size());
}

void TileState::add_link(StoredPolygon& polygon, StoredLink link) {
    const std::uint32_t index = next_link();
    // Doubling would leave a tile that outgrows its estimate by one link half empty.
    if (index == links.capacity()) links.reserve(links.size() + links.size() / 4 + 4);
    const bool leads_to_ground = link.edge != no_edge;
    if (leads_to_ground) open_a_lane(polygon);

    if (index == links.size()) links.emplace_back();
    first_free_link = links[index].next;
    link.next = std::exchange(polygon.first_link, index);
    links[index] = link;
    ++link_count;
    if (leads_to_ground) place_in_group(polygon, links[index], polygon.ground_link_count++);
}

void TileState::add_border_link(StoredPolygon& polygon, const StoredLink& link, std::uint8_t facing_edge) {
    facing_edges.resize(std::max(links.capacity(), links.size() + 1));
    facing_edges[next_link()] = facing_edge;
    add_link(polygon, link);
}

void TileState::add_landed_link(StoredPolygon& polygon, const StoredLink& link, const Vec3& landing) {
    landings.resize(links.size() + 1);
    landings[next_link()] = landing;
    add_link(polygon, link);
    if (polygon.off_mesh) move_end(polygon, link.edge, landing);
}

void TileState::move_end(const StoredPolygon& connection, std::size_t end, const Vec3& to) const noexcept {
    Vec3* const ends = &corners[connection.first_corner - corners.data()];
    ends[end] = to;
    std::fill(ends + 2, ends + Shape::max_corners, ends[0]);
}

/// An end lies where its first link has landed.
void TileState::land_outline(const StoredPolygon& connection) const noexcept {
    for (std::size_t end = 0; end < 2; ++end) {
        LinkChain<StoredLink> link = links_of(connection);
        while (link != StoredPolygon::no_link && (*link).edge != end) ++link;
        move_end(connection, end,
                 link != StoredPolygon::no_link ? portal_of(connection, *link).a : connection.corners()[end]);
    }
}

/// `older` counts the polygon's links to the ground that come after this one.
void TileState::place_in_group(StoredPolygon& polygon, const StoredLink& link,
                               std::size_t older) const noexcept {
    auto& group = const_cast<LinkGroup&>(polygon.group_of(older));
    group.targets[StoredPolygon::lane_of(older)] = link.target;
    prepare_portal(group.portals, StoredPolygon::lane_of(older), portal_of(polygon, link), polygon);
    if (!polygon.off_mesh && link.edge < polygon.edges.size()) prepare_edge(polygon, link, older);
}

void TileState::prepare_edge(StoredPolygon& polygon, const StoredLink& link,
                             std::size_t older) const noexcept {
    PreparedEdge& edge = polygon.edges[link.edge];
    polygon.linked_edges |= static_cast<std::uint8_t>(1U << link.edge);
    EdgeKind kind = EdgeKind::inner;
    if (edge.kind != EdgeKind::wall || older > PreparedEdge::max_older) {
        kind = EdgeKind::unknown;
    } else if (link.side != Tile::no_side) {
        const Stretch stretch = stretch_of(polygon, link);
        kind = stretch.from != 0 || stretch.to != 1 ? EdgeKind::unknown
               : stretch.apart != 0                 ? EdgeKind::seam
                                                    : EdgeKind::border;
    }
    edge.kind = kind;
    edge.older = older & PreparedEdge::max_older;
}

void TileState::regroup_links(StoredPolygon& polygon) noexcept {
    if (polygon.off_mesh) land_outline(polygon);
    polygon.linked_edges = 0;
    polygon.edges = {};
    std::uint32_t left = 0;
    for (const StoredLink& link : links_of(polygon)) left += link.edge != no_edge;
    polygon.ground_link_count = left;
    polygon.first_group.targets.fill(&polygon);
    for (const StoredLink& link : links_of(polygon)) {
        if (link.edge != no_edge) place_in_group(polygon, link, --left);
    }
}

std::size_t TileState::remove_links_to(const TileState& other) noexcept {
    const std::uint32_t before = link_count;
    for (StoredPolygon& polygon : polygons) {
        const std::uint32_t kept = link_count;
        for (std::uint32_t* slot = &polygon.first_link; *slot != StoredPolygon::no_link;) {
            const std::uint32_t index = *slot;
            StoredLink& link = links[index];
            if (link.target->tile != &other) {
                slot = &link.next;
                continue;
            }
            *slot = link.next;
            link.next = first_free_link;
            first_free_link = index;
            --link_count;
        }
        if (link_count != kept) regroup_links(polygon);
    }
    return before - link_count;
}

const StoredLink& TileState::link_in_lane(const StoredPolygon& polygon, std::size_t lane) const noexcept {
    LinkChain<StoredLink> link = links_of(polygon);
    while ((*link).edge == no_edge || lane-- != polygon.spare_lanes()) ++link;
    return *link;
}

}  // namespace vicinity::detail
