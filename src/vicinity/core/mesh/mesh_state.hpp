#pragma once

#include "vicinity/core/mesh.hpp"
#include "vicinity/core/mesh/slots.hpp"
#include "vicinity/core/mesh/tile_grid.hpp"

namespace vicinity::detail {

struct MeshState {
    explicit MeshState(const MeshOptions& chosen) noexcept : options(chosen), slots(chosen), grid(chosen) {}

    static const MeshState& of(const Mesh& mesh) noexcept { return *mesh.state_; }

    /// Why a tile would take the mesh past a limit that keeps its time and memory in step with its size.
    std::optional<Error> find_excess(const TileState& tile) const;
    std::size_t most_links_with(const TileState& tile) const noexcept;

    MeshOptions options;
    Slots slots;
    TileGrid grid;
    std::size_t polygon_count = 0;
    std::size_t link_count = 0;
    std::uint64_t stamp = fresh_stamp();  ///< no other mesh has it, nor this one with other tiles

    static std::uint64_t fresh_stamp() noexcept;
};

}  // namespace vicinity::detail
