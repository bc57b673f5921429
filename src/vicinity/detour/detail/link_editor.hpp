#pragma once

#include <utility>

#include "vicinity/detour/cure.hpp"
#include "vicinity/detour/detail/border.hpp"

namespace vicinity::detail {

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

    LinkEditor(dtNavMesh& mesh, std::span<cure::UnmadeLink> unmade) noexcept : mesh_(mesh), unmade_(unmade) {}

    const dtNavMesh& mesh() const noexcept { return mesh_; }
    int unmade_count() const noexcept { return unmade_count_; }

    Polygon polygon(const dtMeshTile& tile, int index) const noexcept {
        return {{&tile, tile.polys + index}, mesh_.getPolyRefBase(&tile) | static_cast<dtPolyRef>(index)};
    }

    bool in_one_tile(dtPolyRef a, dtPolyRef b) const noexcept {
        return mesh_.decodePolyIdTile(a) == mesh_.decodePolyIdTile(b);
    }

    /// False if it was not made. One that is not `allowed` is only noted.
    bool add(const Polygon& from, const dtLink& link, bool allowed) noexcept {
        auto& tile = const_cast<dtMeshTile&>(*from.tile);
        const bool is_border = crosses_border(from, link);
        if (allowed && !(is_border && is_past_stock(link, from.links()))) make_room(tile);
        if (!allowed || tile.linksFreeList == DT_NULL_LINK) {
            note_unmade(from.ref, link.ref);
            return false;
        }
        const unsigned index = std::exchange(tile.linksFreeList, tile.links[tile.linksFreeList].next);
        unsigned& before = is_border ? place_in_chain(from, link) : first_link_of(from);
        tile.links[index] = link;
        tile.links[index].next = std::exchange(before, index);
        return true;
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
    /// Into one tile.
    static constexpr int stock_links_per_edge = 4;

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

    /// Detour's order among the links into one tile, where the last that it makes comes first.
    unsigned& place_in_chain(const Polygon& from, const dtLink& link) const noexcept {
        unsigned* chosen = &first_link_of(from);
        for (unsigned* next = chosen; *next != DT_NULL_LINK; next = &from.tile->links[*next].next) {
            dtLink& other = from.tile->links[*next];
            if (!crosses_border(from, other) || !in_one_tile(other.ref, link.ref)) continue;
            if (std::pair(other.edge, other.ref) <= std::pair(link.edge, link.ref)) return *next;
            chosen = &other.next;
        }
        return *chosen;
    }

    void note_unmade(dtPolyRef from, dtPolyRef to) noexcept {
        if (static_cast<std::size_t>(unmade_count_) < unmade_.size()) unmade_[unmade_count_] = {from, to};
        ++unmade_count_;
    }

    dtNavMesh& mesh_;
    std::span<cure::UnmadeLink> unmade_;
    int unmade_count_ = 0;
};

}  // namespace vicinity::detail
