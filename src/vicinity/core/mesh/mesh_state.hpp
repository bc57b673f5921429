#pragma once

#include "vicinity/core/mesh.hpp"
#include "vicinity/core/mesh/slots.hpp"
#include "vicinity/core/mesh/tile_grid.hpp"

namespace vicinity::detail {

struct MeshState {
    explicit MeshState(const MeshOptions& chosen) noexcept : options(chosen), slots(chosen), grid(chosen) {}

    static const MeshState& of(const Mesh& mesh) noexcept { return *mesh.state_; }

    MeshOptions options;
    Slots slots;
    TileGrid grid;
};

}  // namespace vicinity::detail
