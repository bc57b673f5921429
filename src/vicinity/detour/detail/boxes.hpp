#pragma once

#include "vicinity/core/detail/space.hpp"
#include "vicinity/detour/detail/mesh_view.hpp"

// The ground of a dtNavMesh that meets a box, in Detour's order, which decides its ties.
namespace vicinity::detail {

/// Of the corners and the detail mesh.
inline Space space_of(DetourPolygon polygon) noexcept {
    Space space;
    for (std::size_t i = 0; i < polygon.poly->vertCount; ++i) space.include(polygon.corner(i));
    const dtMeshTile& tile = *polygon.tile;
    if (polygon.poly - tile.polys >= tile.header->detailMeshCount) return space;
    const dtPolyDetail& detail = tile.detailMeshes[polygon.poly - tile.polys];
    for (std::size_t i = 0; i < detail.vertCount; ++i)
        space.include(to_vec3(tile.detailVerts + 3 * (detail.vertBase + i)));
    return space;
}

/// A box in the steps of a tile's BV tree, rounded as Detour does.
class TreeBox {
public:
    TreeBox(const dtMeshHeader& header, const Space& space) noexcept {
        const std::array ranges{space.x, space.y, space.z};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const Range bounds{header.bmin[axis], header.bmax[axis]};
            const auto steps = [&](float value) {
                return header.bvQuantFactor *
                       (std::min(std::max(value, bounds.low), bounds.high) - bounds.low);
            };
            const bool fits = steps(bounds.high) < 65534;
            unclamped_[axis] = {header.bvQuantFactor * (ranges[axis].low - bounds.low),
                                header.bvQuantFactor * (ranges[axis].high - bounds.low)};
            is_usable &= fits || axis == 1;
            low_[axis] = fits ? static_cast<int>(std::max(0.0F, steps(ranges[axis].low))) & ~1 : 0;
            high_[axis] = fits ? static_cast<int>(std::max(0.0F, steps(ranges[axis].high)) + 1) | 1 : 0;
        }
    }

    bool meets(const dtBVNode& node, std::size_t axis) const noexcept {
        return std::max<int>(low_[axis], node.bmin[axis]) <= std::min<int>(high_[axis], node.bmax[axis]);
    }

    /// Whether Detour would take the leaf, and would be within its rounding to do so.
    bool takes(const dtBVNode& leaf) const noexcept {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const Range grown{static_cast<float>(leaf.bmin[axis] - 3),
                              static_cast<float>(leaf.bmax[axis] + 3)};
            if (!meets(leaf, axis) || !grown.meets(unclamped_[axis])) return false;
        }
        return true;
    }

    bool is_usable = true;  ///< the tree is right as seen from above

private:
    std::array<int, 3> low_{};
    std::array<int, 3> high_{};
    std::array<Range, 3> unclamped_;
};

/// Calls `visit(polygon, its box)` until that gives false.
template <class Visit>
bool all_in_tile(const dtNavMesh& mesh, const dtMeshTile& tile, const Space& space, Visit& visit) {
    const dtPolyRef base = mesh.getPolyRefBase(&tile);
    const auto try_polygon = [&](int index, bool is_taken) {
        const DetourMeshView::Polygon polygon{{&tile, tile.polys + index},
                                              base | static_cast<dtPolyRef>(index)};
        const Space box = space_of(polygon);
        return polygon.off_mesh() || !(is_taken || box.meets(space)) || visit(polygon, box);
    };
    const TreeBox wanted(*tile.header, space);
    if (tile.bvTree == nullptr || tile.header->bvNodeCount == 0 || !wanted.is_usable) {
        for (int index = 0; index < tile.header->polyCount; ++index)
            if (!try_polygon(index, false)) return false;
        return true;
    }
    // The root's size leaves out the builder's spare node. Old trees lack hills, so heights rule nothing out.
    const dtBVNode* const end = tile.bvTree + std::clamp(-tile.bvTree->i, 1, tile.header->bvNodeCount);
    for (const dtBVNode* node = tile.bvTree; node < end;) {
        const bool meets = wanted.meets(*node, 0) && wanted.meets(*node, 2);
        if (meets && node->i >= 0 && !try_polygon(node->i, wanted.takes(*node))) return false;
        node += meets || node->i >= 0 ? 1 : -node->i;
    }
    return true;
}

/// Of the tiles whose cells meet `whole`.
template <class Visit>
void for_each_in(const dtNavMesh& mesh, const Space& whole, const Space& space, Visit visit) {
    const dtNavMeshParams& grid = *mesh.getParams();
    const auto cell = [](float place, float origin, float size) {
        return std::floor(std::min(0x1p30F, std::max(-0x1p30F, (place - origin) / size)));
    };
    const Range xs{cell(whole.x.low, grid.orig[0], grid.tileWidth),
                   cell(whole.x.high, grid.orig[0], grid.tileWidth)};
    const Range ys{cell(whole.z.low, grid.orig[2], grid.tileHeight),
                   cell(whole.z.high, grid.orig[2], grid.tileHeight)};
    if ((xs.high - xs.low + 1) * (ys.high - ys.low + 1) > 4096 + static_cast<float>(grid.maxTiles)) {
        for (int slot = 0; slot < grid.maxTiles; ++slot) {
            const dtMeshTile& tile = *mesh.getTile(slot);
            if (tile.header != nullptr && !all_in_tile(mesh, tile, space, visit)) return;
        }
        return;
    }
    for (auto y = static_cast<int>(ys.low); y <= static_cast<int>(ys.high); ++y) {
        for (auto x = static_cast<int>(xs.low); x <= static_cast<int>(xs.high); ++x) {
            // A cell's other layers follow in the chain of its bucket, however many they are.
            const dtMeshTile* tile = nullptr;
            for (mesh.getTilesAt(x, y, &tile, 1); tile != nullptr; tile = tile->next)
                if (tile->header->x == x && tile->header->y == y && !all_in_tile(mesh, *tile, space, visit))
                    return;
        }
    }
}

}  // namespace vicinity::detail
