#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "vicinity/core/mesh/tile_state.hpp"
#include "vicinity/core/mesh_options.hpp"

namespace vicinity::detail {

/// Owns the tiles, and turns refs into them. Slots and salts are handed out as Detour does it.
class Slots {
public:
    struct Slot {
        std::unique_ptr<TileState> tile;
        std::uint64_t first_ref = 0;        ///< its tile's, or else the next one's; 0 until it is first used
        std::span<StoredPolygon> polygons;  ///< kept here to save a query one load
    };

    explicit Slots(const MeshOptions& options) noexcept;

    /// The ref that a tile of this size would get, or why it can get none. Changes nothing.
    Result<TileRef> choose(std::size_t polygon_count, TileRef restore) const;

    /// Takes a tile whose ref `choose` has just given, once that is reserved.
    void reserve(TileRef ref);
    void insert(std::unique_ptr<TileState> tile) noexcept;
    void erase(const TileState& tile) noexcept;

    /// These two give null for a ref that is stale or was never handed out.
    TileState* find(TileRef ref) const noexcept {
        TileState* const tile = tile_in(slot_of(static_cast<std::uint64_t>(ref)));
        return tile != nullptr && tile->ref == ref ? tile : nullptr;
    }

    StoredPolygon* find(PolyRef ref) const noexcept {
        const std::size_t number = slot_of(static_cast<std::uint64_t>(ref));
        if (number >= slots_.size()) return nullptr;
        const Slot& slot = slots_[number];
        // With any other salt, this wraps or is far too large.
        const std::uint64_t index = static_cast<std::uint64_t>(ref) - slot.first_ref;
        return index < slot.polygons.size() ? &slot.polygons[static_cast<std::size_t>(index)] : nullptr;
    }

    std::span<const Slot> all() const noexcept { return slots_; }

private:
    static constexpr std::uint64_t low_bits(std::uint64_t value, unsigned count) noexcept {
        return value & ((std::uint64_t{1} << count) - 1);
    }
    std::size_t slot_of(std::uint64_t ref) const noexcept {
        return static_cast<std::size_t>(low_bits(ref >> layout_.polygon_bits, layout_.tile_bits));
    }
    std::uint64_t salt_of(std::uint64_t ref) const noexcept {
        return ref >> (layout_.polygon_bits + layout_.tile_bits);
    }
    std::uint64_t ref_of(std::uint64_t salt, std::size_t slot) const noexcept {
        return (salt << layout_.tile_bits | slot) << layout_.polygon_bits;
    }
    TileState* tile_in(std::size_t slot) const noexcept {
        return slot < slots_.size() ? slots_[slot].tile.get() : nullptr;
    }

    RefLayout layout_;
    std::size_t limit_;
    std::vector<Slot> slots_;
    std::vector<std::uint32_t> freed_;  ///< the last is used first
    std::size_t next_fresh_ = 0;
};

}  // namespace vicinity::detail
