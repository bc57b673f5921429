#pragma once

#include "harness/check/target.hpp"
#include "harness/subjects/adapter.hpp"

namespace vicinity::nav_mesh {

inline constexpr check::Cause unswapped_id{
    "unswapped-id", "dtNavMeshDataSwapEndian leaves an off-mesh connection's userId in the old byte order.",
    "Swap each userId yourself."};

/// Hands the tile to Detour's builder as a baker would, and reads back what it makes, in both byte orders.
void check_builder(const VicinityAdapter& detour, const model::Tile& tile, check::Run& run);

/// Stops unless it holds.
inline void expect(bool holds, std::string_view function, std::string_view promise) {
    if (!holds) check::stop("mesh-method", fmt::format("expected: {}", promise), function);
}

}  // namespace vicinity::nav_mesh
