#include "vicinity/core/mesh/tile_grid.hpp"

#include <utility>

namespace vicinity::detail {

void TileGrid::insert(TileState& tile) {
    if (2 * count_ == buckets_.size()) {
        // Each chain splits in two, and keeps its order.
        const std::vector<TileState*> old =
            std::exchange(buckets_, std::vector<TileState*>(2 * buckets_.size()));
        for (std::size_t i = 0; i < old.size(); ++i) {
            std::array ends{&buckets_[i], &buckets_[i + old.size()]};
            for (TileState* each = old[i]; each != nullptr;
                 each = std::exchange(each->next_in_bucket, nullptr)) {
                TileState**& end = ends[bucket_of(each->x, each->y) / old.size()];
                *end = each;
                end = &each->next_in_bucket;
            }
        }
    }
    tile.next_in_bucket = std::exchange(buckets_[bucket_of(tile.x, tile.y)], &tile);
    ++count_;
    if (!strays(tile)) {
        overhang_ = std::max(overhang_, overhang_of(tile));
    } else if (is_wide(tile)) {
        wide_.push_back(&tile);
    } else {
        displaced_.emplace(place_of(tile), &tile);
    }
}

void TileGrid::erase(const TileState& tile) noexcept {
    TileState** place = &buckets_[bucket_of(tile.x, tile.y)];
    while (*place != nullptr && *place != &tile) place = &(*place)->next_in_bucket;
    if (*place == nullptr) return;
    *place = tile.next_in_bucket;
    --count_;
    std::erase(wide_, &tile);
    const auto [first, last] = displaced_.equal_range(place_of(tile));
    const auto entry = std::find_if(first, last, [&tile](const auto& each) { return each.second == &tile; });
    if (entry != last) displaced_.erase(entry);
}

double TileGrid::overhang_of(const TileState& tile) const noexcept {
    const Box& box = tile.bounds;
    return std::max({tile.x - column_of(box.min_x), column_of(box.max_x) - tile.x - 1,
                     tile.y - row_of(box.min_z), row_of(box.max_z) - tile.y - 1});
}

}  // namespace vicinity::detail
