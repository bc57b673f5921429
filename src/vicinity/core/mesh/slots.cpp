#include "vicinity/core/mesh/slots.hpp"

#include <algorithm>
#include <string>

namespace vicinity::detail {

using std::to_string;

Slots::Slots(const MeshOptions& options) noexcept
    : layout_(options.refs),
      limit_(std::min({options.max_tiles, 1U << options.refs.tile_bits, max_tile_slots})) {}

Result<TileRef> Slots::choose(std::size_t polygon_count, TileRef restore) const {
    if (polygon_count > std::uint64_t{1} << layout_.polygon_bits) {
        return Error{"its " + to_string(polygon_count) + " polygons are more than a ref's " +
                     to_string(layout_.polygon_bits) + " polygon bits can count"};
    }
    if (restore == TileRef::none) {
        const std::size_t slot = freed_.empty() ? next_fresh_ : freed_.back();
        if (slot == limit_) return Error{"all " + to_string(limit_) + " tile slots are taken"};
        return TileRef{freed_.empty() ? ref_of(1, slot) : slots_[slot].first_ref};
    }

    const auto bits = static_cast<std::uint64_t>(restore);
    const auto refuse = [bits](const std::string& why) { return Error{"its ref " + to_string(bits) + why}; };
    if (low_bits(bits, layout_.polygon_bits) != 0) return refuse(" names a polygon, not a tile");
    if (salt_of(bits) == 0 || salt_of(bits) >> layout_.salt_bits != 0) {
        return refuse(" has the impossible salt " + to_string(salt_of(bits)));
    }
    if (slot_of(bits) >= limit_) return refuse(" is past the mesh's " + to_string(limit_) + " slots");
    if (tile_in(slot_of(bits)) != nullptr) return refuse(" names a slot that is taken");
    return restore;
}

void Slots::reserve(TileRef ref) {
    slots_.resize(std::max(slots_.size(), slot_of(static_cast<std::uint64_t>(ref)) + 1));
    freed_.reserve(slots_.capacity());  // so that `erase` need not allocate
}

void Slots::insert(std::unique_ptr<TileState> tile) noexcept {
    const auto bits = static_cast<std::uint64_t>(tile->ref);
    const std::size_t index = slot_of(bits);
    Slot& slot = slots_[index];
    if (slot.first_ref != 0) freed_.erase(std::find(freed_.rbegin(), freed_.rend(), index).base() - 1);
    const std::span<StoredPolygon> polygons = tile->polygons;
    slot = {std::move(tile), bits, polygons};
    while (next_fresh_ < slots_.size() && slots_[next_fresh_].first_ref != 0) ++next_fresh_;
}

void Slots::erase(const TileState& tile) noexcept {
    const std::size_t index = slot_of(static_cast<std::uint64_t>(tile.ref));
    // Salt 0 is skipped, so that no ref is 0.
    const std::uint64_t salt = low_bits(salt_of(slots_[index].first_ref) + 1, layout_.salt_bits);
    slots_[index] = {nullptr, ref_of(std::max<std::uint64_t>(salt, 1), index)};
    freed_.push_back(static_cast<std::uint32_t>(index));
}

}  // namespace vicinity::detail
