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

void note_overlap(StoredPolygon& polygon, const StoredPolygon& other) {
    polygon.overlap_bits |= other.bit();
    if (polygon.crowded) return;
    const std::size_t count = polygon.overlap_count;
    if (count == StoredPolygon::max_overlaps) {
        polygon.crowded = true;
        polygon.overlap_bits = ~std::uint64_t{0};
        polygon.overlap_count = 0;
        polygon.overlap_list.reset();
        --polygon.tile->uncrowded;
        return;
    }
    // A list's room is the next power of two.
    if (std::popcount(count) <= 1) {
        auto longer = std::make_unique<const StoredPolygon*[]>(std::bit_ceil(count + 1));
        std::copy_n(polygon.overlap_list.get(), count, longer.get());
        polygon.overlap_list = std::move(longer);
    }
    polygon.overlap_list[polygon.overlap_count++] = &other;
}

/// Tests one polygon against those of `later`, which start no farther towards -x than it does.
template <class Kernels>
void sweep(StoredPolygon& polygon, const Box& box, TileState& tile, std::span<const PlacedBox> later,
           float tolerance) {
    const Vec3& origin = *polygon.first_corner;
    const auto shape_of = [&origin](Shape& shape, const StoredPolygon& of) {
        Kernels::make_shape(
            shape, [&of](std::size_t i) { return of.first_corner[i]; }, of.corner_count, origin);
    };
    Shape shape;
    bool has_shape = false;
    for (const PlacedBox& placed : later) {
        if (box.max_x - placed.box.min_x < tolerance) break;
        if (!meet_deeply(box, placed.box, tolerance)) continue;
        StoredPolygon& other = tile.polygons[placed.polygon];
        if (polygon.crowded && other.crowded) continue;

        if (!has_shape) shape_of(shape, polygon);
        has_shape = true;
        Shape other_shape;
        shape_of(other_shape, other);
        if (surely_apart<Kernels>(shape, other_shape, tolerance)) continue;
        if (exactly_overlap(polygon.corners(), other.corners(),
                            pair_tolerance(polygon.corners(), other.corners(), tolerance))) {
            note_overlap(polygon, other);
            note_overlap(other, polygon);
        }
    }
}

}  // namespace

void list_overlaps_within(TileState& tile, float tolerance) {
    with_kernels(best_path(), [&]<class Kernels>(Kernels) {
        for (std::span<const PlacedBox> rest = tile.boxes; !rest.empty(); rest = rest.subspan(1)) {
            sweep<Kernels>(tile.polygons[rest[0].polygon], rest[0].box, tile, rest.subspan(1), tolerance);
        }
    });
}

void list_overlaps_between(TileState& a, TileState& b, float tolerance) {
    if (a.uncrowded + b.uncrowded == 0 || !meet_deeply(a.bounds, b.bounds, tolerance)) return;
    with_kernels(best_path(), [&]<class Kernels>(Kernels) {
        struct Side {
            TileState* tile;
            std::span<const PlacedBox> rest;
        };
        Side first{&a, a.boxes};
        Side second{&b, b.boxes};
        // Neither starts empty, since their bounds meet, and only the first is ever shortened.
        while (!first.rest.empty()) {
            if (second.rest[0].box.min_x < first.rest[0].box.min_x) std::swap(first, second);
            sweep<Kernels>(first.tile->polygons[first.rest[0].polygon], first.rest[0].box, *second.tile,
                           second.rest, tolerance);
            first.rest = first.rest.subspan(1);
        }
    });
}

void forget_overlaps(TileState& tile, const TileState& gone) noexcept {
    if (tile.uncrowded == 0 || !meet_deeply(tile.bounds, gone.bounds, 0)) return;
    for (StoredPolygon& polygon : tile.ground()) {
        const StoredPolygon** const list = polygon.overlap_list.get();
        const auto is_gone = [&gone](const StoredPolygon* other) { return other->tile == &gone; };
        polygon.overlap_count =
            static_cast<std::uint8_t>(std::remove_if(list, list + polygon.overlap_count, is_gone) - list);
    }
}

}  // namespace vicinity::detail
