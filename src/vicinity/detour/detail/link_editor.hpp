#pragma once

#include <tuple>
#include <utility>

#include "vicinity/detour/cure.hpp"
#include "vicinity/detour/detail/border.hpp"

namespace vicinity::detail {

/// Into one tile.
inline constexpr int stock_links_per_edge = 4;

inline bool crosses_border(DetourPolygon from, const dtLink& link) noexcept {
    return link.side != Tile::no_side && link.edge != no_edge && !from.off_mesh();
}

inline dtLink new_link(dtPolyRef to, std::size_t edge, std::uint8_t side,
                       std::array<std::uint8_t, 2> steps = {}) noexcept {
    dtLink link{};
    link.ref = to;
    link.edge = static_cast<std::uint8_t>(edge);
    link.side = side;
    link.bmin = steps[0];
    link.bmax = steps[1];
    return link;
}

/// Makes and frees links in the fixed arrays of a dtNavMesh's tiles, and notes those that it cannot make.
class LinkEditor {
public:
    struct Polygon : DetourPolygon {
        dtPolyRef ref;
    };

    /// For the links to and from `tile`. If `makes_room`, a link that stock would make takes the place of one
    /// that it would not.
    LinkEditor(dtNavMesh& mesh, const dtMeshTile& tile, std::span<cure::UnmadeLink> unmade,
               bool makes_room) noexcept
        : mesh_(mesh), tile_(tile), unmade_(unmade), makes_room_(makes_room) {}

    const dtNavMesh& mesh() const noexcept { return mesh_; }
    const dtMeshTile& tile() const noexcept { return tile_; }
    int unmade_count() const noexcept { return unmade_count_; }

    Polygon polygon(const dtMeshTile& tile, int index) const noexcept {
        return {{&tile, tile.polys + index}, mesh_.getPolyRefBase(&tile) | static_cast<dtPolyRef>(index)};
    }

    bool in_one_tile(dtPolyRef a, dtPolyRef b) const noexcept {
        return mesh_.decodePolyIdTile(a) == mesh_.decodePolyIdTile(b);
    }

    /// False if it was not made. One that is not `allowed` is only noted. It goes behind so many links of its
    /// edge to the same polygon.
    bool add(const Polygon& from, const dtLink& link, bool allowed, std::ptrdiff_t later_twins = 0) noexcept {
        auto& tile = const_cast<dtMeshTile&>(*from.tile);
        if (allowed && makes_room_ && !(crosses_border(from, link) && is_past_stock(link, from.links())))
            make_room(tile);
        if (!allowed || tile.linksFreeList == DT_NULL_LINK) {
            note_unmade(from.ref, link.ref);
            return false;
        }
        // In Detour's order, the last that it makes comes first.
        const Turn turn = turn_of(from, link, from.links());
        insert(from, link, [&](const dtLink& other) {
            const Turn others = turn_of(from, other, {tile.links, other.next});
            return others < turn || (others == turn && later_twins-- == 0);
        });
        return true;
    }

    /// Puts a link before the first of the polygon's that `test` picks, or else last. Its tile must have
    /// room.
    template <class Test>
    static void insert(DetourPolygon polygon, const dtLink& link, Test test) noexcept {
        auto& tile = const_cast<dtMeshTile&>(*polygon.tile);
        unsigned* next = &first_link_of(polygon);
        while (*next != DT_NULL_LINK && !test(tile.links[*next])) next = &tile.links[*next].next;
        const unsigned index = std::exchange(tile.linksFreeList, tile.links[tile.linksFreeList].next);
        tile.links[index] = link;
        tile.links[index].next = std::exchange(*next, index);
    }

    /// Frees the first of the polygon's links that `test` picks. False if it picks none.
    template <class Test>
    static bool free_first(DetourPolygon polygon, Test test) noexcept {
        auto& tile = const_cast<dtMeshTile&>(*polygon.tile);
        for (unsigned* next = &first_link_of(polygon); *next != DT_NULL_LINK;
             next = &tile.links[*next].next) {
            dtLink& link = tile.links[*next];
            if (!test(link)) continue;
            *next = std::exchange(link.next, std::exchange(tile.linksFreeList, *next));
            return true;
        }
        return false;
    }

private:
    static unsigned& first_link_of(DetourPolygon polygon) noexcept {
        return const_cast<dtPoly*>(polygon.poly)->firstLink;
    }

    /// Whether stock would leave out a link across a border, given these others of its polygon.
    bool is_past_stock(const dtLink& link, LinkChain<dtLink> others) const noexcept {
        int count = 0;
        for (const dtLink& other : others) {
            if (other.edge != link.edge || !in_one_tile(other.ref, link.ref)) continue;
            if (other.ref == link.ref || ++count == stock_links_per_edge) return true;
        }
        return false;
    }

    /// What we added for an earlier neighbour must not cost a later one the links that stock would give it.
    void make_room(const dtMeshTile& tile) noexcept {
        for (int i = 0; i < tile.header->polyCount && tile.linksFreeList == DT_NULL_LINK; ++i) {
            const Polygon from = polygon(tile, i);
            free_first(from, [&](const dtLink& link) {
                if (!crosses_border(from, link) || !is_past_stock(link, {tile.links, link.next}))
                    return false;
                note_unmade(from.ref, link.ref);
                return true;
            });
        }
    }

    /// The neighbour's cell and layer, the kind of link, its edge, and its target.
    using Turn = std::tuple<std::ptrdiff_t, int, int, int, dtPolyRef>;

    /// When Detour would make a link as it adds the tile, given the `older` ones of its polygon.
    Turn turn_of(const Polygon& from, const dtLink& link, LinkChain<dtLink> older) const noexcept {
        if (!mesh_.isValidPolyRef(link.ref)) return {};
        const DetourPolygon to = DetourPolygon::find(mesh_, link.ref);
        if (from.tile != &tile_ && to.tile != &tile_) return {};
        if (from.tile == to.tile) {
            // After the links between ground come the starts of connections, and then their far ends.
            if (from.off_mesh()) return {0, 0, 1 + link.edge, 0, 0};
            if (!to.off_mesh()) return {};
            bool is_start = false;
            for (const dtLink& back : to.links()) is_start |= back.edge == 0 && back.ref == from.ref;
            for (const dtLink& other : older) is_start &= other.ref != link.ref;
            return {0, 0, is_start ? 1 : 2, 0, link.ref};
        }

        const auto leads_there = [&](const CellStep& step) {
            return std::int64_t{tile_.header->x} + step.x == to.tile->header->x &&
                   std::int64_t{tile_.header->y} + step.y == to.tile->header->y;
        };
        int layer = 0;
        for (const dtMeshTile* later = to.tile; later != nullptr; later = later->next) --layer;
        return {std::find_if(cell_steps.begin(), cell_steps.end(), leads_there) - cell_steps.begin() + 1,
                layer, 0, link.edge, link.ref};
    }

    void note_unmade(dtPolyRef from, dtPolyRef to) noexcept {
        if (static_cast<std::size_t>(unmade_count_) < unmade_.size()) unmade_[unmade_count_] = {from, to};
        ++unmade_count_;
    }

    dtNavMesh& mesh_;
    const dtMeshTile& tile_;
    std::span<cure::UnmadeLink> unmade_;
    bool makes_room_;
    int unmade_count_ = 0;
};

}  // namespace vicinity::detail
