#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "vicinity/core/detail/mesh_view.hpp"
#include "vicinity/core/detail/rim.hpp"
#include "vicinity/core/hash.hpp"
#include "vicinity/core/mesh.hpp"

namespace vicinity::detail {

struct StoredPolygon;
struct TileState;

/// Up to four of a polygon's links to the ground, in link order, prepared for the query.
struct LinkGroup {
    static constexpr std::size_t lanes = PortalGroup::lanes;
    PortalGroup portals{};
    std::array<const StoredPolygon*, lanes> targets{};  ///< spare lanes lead to the polygon itself
};

struct PreparedEdge {
    static constexpr std::size_t max_older = 31;
    EdgeKind kind : 3 = EdgeKind::wall;
    std::uint8_t older : 5 = 0;  ///< if it has one link, how many to the ground come after that
};

/// A polygon of a mesh, in three cache lines.
struct alignas(64) StoredPolygon {
    /// Past this many overlaps a polygon is crowded: it keeps no list, and is tested by geometry instead.
    /// That keeps memory and loading linear under any number of floors.
    static constexpr std::size_t max_overlaps = 16;
    /// So is one whose box meets more than this many of one tile, such as a sliver in a fan.
    static constexpr std::size_t max_boxes_met = 128;
    static constexpr std::uint32_t no_link = 0xffffffff;

    /// A new link goes in front. So the first group fills from its last lane, and the later ones lie last
    /// first.
    LinkGroup first_group;
    std::unique_ptr<LinkGroup[]> later_groups;
    std::uint32_t ground_link_count = 0;
    std::uint32_t first_link = no_link;

    PolyRef ref = PolyRef::none;
    float anchor_x = 0;  ///< corner 0, which the portals are relative to
    float anchor_z = 0;
    float reach_error = 0;  ///< its part in the error of a squared distance
    std::uint32_t hash = 0;
    std::uint16_t flags = 0;
    std::uint8_t area = 0;
    std::uint8_t corner_count = 0;
    std::uint8_t overlap_count : 5 = 0;
    bool crowded : 1 = false;
    bool off_mesh : 1 = false;
    bool plainly_wound : 1 = false;
    std::uint8_t linked_edges = 0;  ///< a bit for each of `edges`
    std::array<PreparedEdge, Shape::max_corners> edges{};
    /// The `bit()` of each polygon that it overlaps, and perhaps others. It spares most looks at the list.
    std::uint32_t overlap_bits = 0;
    std::unique_ptr<const StoredPolygon*[]> overlap_list;
    /// Its `PaddedCorners`. A connection's are its ends as they have landed, and then come those that it was
    /// given.
    const Vec3* first_corner = nullptr;
    TileState* tile = nullptr;

    void set_ref(PolyRef given, unsigned ref_width) noexcept {
        const auto bits = static_cast<std::uint64_t>(ref = given);
        hash =
            ref_width == 32 ? vicinity::hash_ref(static_cast<std::uint32_t>(bits)) : vicinity::hash_ref(bits);
    }

    std::size_t later_group_count() const noexcept {
        return (std::max(ground_link_count, 1U) - 1) / LinkGroup::lanes;
    }
    std::size_t spare_lanes() const noexcept { return (0U - ground_link_count) % LinkGroup::lanes; }
    std::uint32_t bit() const noexcept { return 1U << (hash >> 27); }

    /// These two are of the link that `older` links to the ground come after.
    static constexpr std::size_t lane_of(std::size_t older) noexcept {
        return LinkGroup::lanes - 1 - older % LinkGroup::lanes;
    }
    const LinkGroup& group_of(std::size_t older) const noexcept {
        const std::size_t number = older / LinkGroup::lanes;
        return number == later_group_count() ? first_group : later_groups[number];
    }

    /// A bit for each edge that one link opens from end to end.
    unsigned whole_edges() const noexcept {
        unsigned bits = 0;
        for (std::size_t i = 0; i < edges.size(); ++i)
            bits |= unsigned{edges[i].kind != EdgeKind::unknown} << i;
        return bits & linked_edges;
    }

    PaddedCorners outline() const noexcept { return {first_corner, corner_count}; }
    std::span<const Vec3> corners() const noexcept {
        return {first_corner + (off_mesh ? Shape::max_corners : 0), corner_count};
    }
    const Vec3& corner_after(std::size_t corner) const noexcept {
        return first_corner[or_first(corner + 1, corner_count)];
    }
    Polygon polygon() const noexcept { return {corners(), flags, area, off_mesh}; }

    /// All that it overlaps, unless it is crowded.
    std::span<const StoredPolygon* const> overlaps() const noexcept {
        return {overlap_list.get(), overlap_count};
    }
};

static_assert(sizeof(StoredPolygon) == 192);

/// The node pool knows a polygon by its address, and finds it by its ref's hash.
inline std::uint32_t hash_ref(const StoredPolygon* polygon) noexcept {
    return polygon->hash;
}

}  // namespace vicinity::detail
