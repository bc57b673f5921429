#pragma once

#include <DetourNavMeshQuery.h>

#include <array>

#include "harness/model/shapes.hpp"
#include "harness/subjects/convert.hpp"
#include "tests/detour/nav_mesh.hpp"

namespace vicinity::samples {

/// One tile in a dtNavMesh, and two of Detour's queries on it.
class GridMesh : public NavMesh {
public:
    using Buffer = std::array<dtPolyRef, 512>;
    static constexpr std::array centre{0.5F, 0.0F, 0.5F};

    explicit GridMesh(const model::Tile& tile)
        : NavMesh(
              {.options = {.tile_width = 32, .tile_depth = 32}, .tiles = {{subjects::to_library(tile)}}}) {
        for (dtNavMeshQuery& each : queries_) each.init(&**this, 64);
    }

    const dtNavMeshQuery& query(std::size_t which = 0) const { return queries_.at(which); }

    /// From the first polygon. Gives the status and the count.
    std::pair<dtStatus, int> ask(const dtNavMeshQuery& asked, Buffer& refs, int room, float radius = 100,
                                 const dtQueryFilter* other_filter = nullptr) const {
        int count = -1;
        const dtStatus status = asked.findLocalNeighbourhood(ground()[0], centre.data(), radius,
                                                             other_filter != nullptr ? other_filter : &filter,
                                                             refs.data(), nullptr, &count, room);
        return {status, count};
    }

    dtQueryFilter filter;

private:
    std::array<dtNavMeshQuery, 2> queries_;
};

}  // namespace vicinity::samples
