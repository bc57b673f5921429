#include "vicinity/core/mesh/overlap_lists.hpp"

#include <algorithm>
#include <bit>

#include "vicinity/core/detail/exact_overlap.hpp"
#include "vicinity/core/detail/kernels.hpp"

namespace vicinity::detail {
namespace {

/// False only if a move of under `tolerance`, along x or z, parts the boxes.
bool meet_deeply(const Box& a, const Box& b, float tolerance) noexcept {
    const float along_x = std::min(a.max_x - b.min_x, b.max_x - a.min_x);
    const float along_z = std::min(a.max_z - b.min_z, b.max_z - a.min_z);
    return std::min(along_x, along_z) >= tolerance;
}

void make_crowded(StoredPolygon& polygon) noexcept {
    polygon.crowded = true;
    polygon.overlap_bits = ~0U;
    polygon.overlap_count = 0;
    polygon.overlap_list.reset();
    --polygon.tile->uncrowded;
}

void note_overlap(StoredPolygon& polygon, const StoredPolygon& other) {
    polygon.overlap_bits |= other.bit();
    if (polygon.crowded) return;
    const std::size_t count = polygon.overlap_count;
    if (count == StoredPolygon::max_overlaps) return make_crowded(polygon);
    // A list's room is the next power of two.
    if ((count & (count - 1)) == 0) {
        auto longer = std::make_unique<const StoredPolygon*[]>(std::bit_ceil(count + 1));
        std::copy_n(polygon.overlap_list.get(), count, longer.get());
        polygon.overlap_list = std::move(longer);
    }
    polygon.overlap_list[polygon.overlap_count++] = &other;
}

/// Calls `visit(polygon, its_box)` for those whose boxes meet this one deeply, until one gives false.
template <class Visit>
bool all_meeting(TileState& tile, const Box& box, float tolerance, Visit visit) {
    // Drawn in, or the search would come to all that only touch it, as in a fan.
    const auto inner = [tolerance](float low, float high) {
        // Far out, the tolerance may be lost in rounding. Boxes that meet deeply then share a whole step.
        const auto inset = [tolerance](float end) {
            return tolerance > 0 ? std::max(0.99F * tolerance, 0.7F * float_step(end)) : 0;
        };
        return Range{low + inset(low), high - inset(high)};
    };
    const Space column{inner(box.min_x, box.max_x), Range::all(), inner(box.min_z, box.max_z)};
    return tile.box_index.all_meeting(column, [&](std::uint32_t index) {
        const Box& other = tile.boxes[index].box;
        return !meet_deeply(box, other, tolerance) || visit(tile.polygons[index], other);
    });
}

/// Adds to a polygon's list those of `others` that it overlaps. If it keeps its list, it joins theirs.
template <class Kernels>
void list_overlaps_among(StoredPolygon& polygon, std::span<StoredPolygon*> others, float tolerance) {
    const auto shape_of = [&polygon](Shape& shape, const StoredPolygon& of) {
        Kernels::make_shape(
            shape, [&of](std::size_t i) { return of.first_corner[i]; }, of.corner_count,
            *polygon.first_corner);
    };
    Shape shape;
    shape_of(shape, polygon);
    std::size_t overlapped = 0;
    for (StoredPolygon* other : others) {
        Shape other_shape;
        shape_of(other_shape, *other);
        if (surely_apart<Kernels>(shape, other_shape, tolerance) ||
            !exactly_overlap(polygon.corners(), other->corners(),
                             pair_tolerance(polygon.corners(), other->corners(), tolerance)))
            continue;
        note_overlap(polygon, *other);
        if (polygon.crowded) return;
        others[overlapped++] = other;
    }
    for (StoredPolygon* other : others.first(overlapped)) note_overlap(*other, polygon);
}

/// Completes a polygon's list as far as one tile goes, or else makes it crowded. `had_turn` says which
/// polygons have been through this already.
template <class HadTurn>
void list_overlaps(StoredPolygon& polygon, const Box& box, TileState& tile, float tolerance,
                   HadTurn had_turn) {
    if (polygon.crowded) return;
    std::array<StoredPolygon*, StoredPolygon::max_boxes_met> others;
    std::size_t met = 0;
    std::size_t count = 0;
    const bool are_few = all_meeting(tile, box, tolerance, [&](StoredPolygon& other, const Box&) {
        if (met++ == others.size()) return false;
        if (&other != &polygon && (other.crowded || !had_turn(other))) others[count++] = &other;
        return true;
    });
    if (!are_few) return make_crowded(polygon);
    if (count == 0) return;
    // The search stays outside, since all that is inside is inlined, and the search is recursive.
    with_kernels(best_path(), [&]<class Kernels>(Kernels) {
        list_overlaps_among<Kernels>(polygon, std::span(others).first(count), tolerance);
    });
}

}  // namespace

void list_overlaps_within(TileState& tile, float tolerance) {
    for (std::size_t i = 0; i < tile.boxes.size(); ++i) {
        StoredPolygon& polygon = tile.polygons[i];
        list_overlaps(polygon, tile.boxes[i].box, tile, tolerance,
                      [&polygon](const StoredPolygon& other) { return &other < &polygon; });
    }
}

void list_overlaps_between(TileState& a, TileState& b, float tolerance) {
    if (a.uncrowded + b.uncrowded == 0 || !meet_deeply(a.bounds, b.bounds, tolerance)) return;
    const auto take_turns = [tolerance](TileState& own, TileState& other, bool other_had_turn) {
        if (own.uncrowded == 0) return;
        all_meeting(own, other.bounds, tolerance, [&](StoredPolygon& polygon, const Box& box) {
            list_overlaps(polygon, box, other, tolerance,
                          [other_had_turn](const StoredPolygon&) { return other_had_turn; });
            return true;
        });
    };
    take_turns(a, b, false);
    if (a.uncrowded < a.boxes.size()) take_turns(b, a, true);
}

void forget_overlaps(TileState& tile, const TileState& gone) noexcept {
    if (tile.uncrowded == 0 || !meet_deeply(tile.bounds, gone.bounds, 0)) return;
    for (StoredPolygon& polygon : tile.ground()) {
        const StoredPolygon** const list = polygon.overlap_list.get();
        const auto is_gone = [&gone](const StoredPolygon* other) { return other->tile == &gone; };
        polygon.overlap_count = (std::remove_if(list, list + polygon.overlap_count, is_gone) - list) &
                                (2 * StoredPolygon::max_overlaps - 1);
    }
}

}  // namespace vicinity::detail
