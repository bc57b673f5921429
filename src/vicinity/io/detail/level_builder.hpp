#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>

#include "vicinity/io/detail/bytes.hpp"
#include "vicinity/io/level.hpp"
#include "vicinity/io/tile_data.hpp"

namespace vicinity::io::detail {

/// Detour's dtNavMeshParams, as sets and maps store it.
struct GridParams {
    static constexpr std::size_t stored_size = 28;

    Vec3 origin{};
    float tile_width = 0;
    float tile_depth = 0;
    std::int32_t max_tiles = 0;
    std::int32_t max_polygons = 0;

    static GridParams read(ByteReader& in);
    bool fits_narrow_refs() const;
    MeshOptions options(const RefLayout& refs) const;
};

/// A tile's ref, taken apart. The salt takes all the bits above the slot, however many.
struct RefFields {
    std::uint64_t salt = 0;
    std::uint64_t slot = 0;
    std::uint64_t polygon = 0;

    static RefFields of(TileRef ref, const RefLayout& layout);
    TileRef joined(const RefLayout& layout) const;
};

/// The places and slots that a level's tiles have taken. It refuses the valid tiles that a mesh would.
class Occupancy {
public:
    /// The options must be valid.
    explicit Occupancy(const MeshOptions& options);

    /// Takes the tile's place, and the slot of its ref if it has one. A refusal takes nothing.
    std::optional<Error> claim(const Tile& tile, TileRef ref);
    bool is_taken(std::uint64_t slot) const { return slots_.contains(slot); }

private:
    std::optional<Error> check_ref(TileRef ref) const;

    RefLayout refs_;
    std::uint64_t slot_count_;
    // Ordered, so that no choice of keys makes loading quadratic.
    std::set<std::array<std::int32_t, 3>> places_;
    std::set<std::uint64_t> slots_;
};

/// A level of one tile, with the options that Detour gives a mesh made from that tile alone.
Result<Level> single_tile_level(Result<ParsedTile> parsed, const char* format);

}  // namespace vicinity::io::detail
