// More than 4 links per border edge. A tile's link array has a fixed size, so a higher cap alone could use up
// slots that stock spends on later links. Instead the extra links leave before stock links a tile, and come
// back into whatever room is left.
#include <utility>

#include "border.hpp"

namespace forks {
namespace {

constexpr int stock_cap = 4;

// The links from one edge to one tile lie together in a polygon's chain, the last found first.
int run_length(const dtNavMesh& mesh, const dtMeshTile& tile, unsigned head) {
    const dtLink& first = tile.links[head];
    int length = 0;
    for (unsigned at = head; at != DT_NULL_LINK; at = tile.links[at].next, ++length) {
        const dtLink& link = tile.links[at];
        if (link.edge != first.edge || mesh.decodePolyIdTile(link.ref) != mesh.decodePolyIdTile(first.ref))
            break;
    }
    return length;
}

// Moves the link at the head of one chain to the head of another.
void move_head(dtMeshTile& tile, unsigned& from, unsigned& to) {
    const unsigned moved = from;
    from = std::exchange(tile.links[moved].next, to);
    to = moved;
}

// Calls visit(tile, poly, head, length) for each run of border links; it returns the run's new length.
template <class Visit>
void each_run_around(const dtNavMesh& mesh, int x, int y, Visit visit) {
    constexpr int max_layers = 32;
    for (int cell = 0; cell < 9; ++cell) {
        const dtMeshTile* layers[max_layers];
        const int count = mesh.getTilesAt(x + cell % 3 - 1, y + cell / 3 - 1, layers, max_layers);
        for (int layer = 0; layer < count; ++layer) {
            auto& tile = const_cast<dtMeshTile&>(*layers[layer]);
            for (int p = 0; p < tile.header->polyCount; ++p) {
                dtPoly& poly = tile.polys[p];
                for (unsigned* head = &poly.firstLink; *head != DT_NULL_LINK;) {
                    int length = 1;
                    if (crosses_border(poly, tile.links[*head]))
                        length = visit(tile, poly, *head, run_length(mesh, tile, *head));
                    while (length-- > 0) head = &tile.links[*head].next;
                }
            }
        }
    }
}

}  // namespace

void drop_extra_links(const dtNavMesh& mesh, int x, int y) {
    each_run_around(mesh, x, y, [](dtMeshTile& tile, const dtPoly&, unsigned& head, int length) {
        for (; length > stock_cap; --length) move_head(tile, head, tile.linksFreeList);
        return length;
    });
}

void add_extra_links(const dtNavMesh& mesh, int x, int y) {
    each_run_around(mesh, x, y, [&](dtMeshTile& tile, const dtPoly& poly, unsigned& head, int length) {
        if (length != stock_cap) return length;
        const dtLink first = tile.links[head];
        const float* start = corner(tile, poly, first.edge);
        const float* end = corner(tile, poly, first.edge + 1);
        const dtMeshTile* target = mesh.getTileByRef(first.ref);
        // Past 32 layers, stock leaves links to removed tiles.
        if (!target || !target->header) return length;
        const Facing facing(&mesh, start, end, target, opposite(first.side));
        for (int i = stock_cap; i < facing.count && tile.linksFreeList != DT_NULL_LINK; ++i) {
            // Far from the origin stock reports corners too: add no false link that it would not have made.
            if (facing.high(i) <= facing.low(i)) continue;
            move_head(tile, tile.linksFreeList, head);
            dtLink& link = tile.links[head];
            link.ref = facing.refs[i];
            link.edge = first.edge;
            link.side = first.side;
            set_portal_ends(link, start, end, facing, i, false);
            ++length;
        }
        return length;
    });
}

}  // namespace forks
