#pragma once

#include <DetourNavMesh.h>

#include <memory>
#include <vector>

#include "tests/core/samples.hpp"
#include "vicinity/io/tile_data.hpp"

namespace vicinity::samples {

/// A level in a dtNavMesh, loaded as a game would and with none of the harness.
class NavMesh {
public:
    explicit NavMesh(const io::Level& level) {
        const MeshOptions& options = level.options;
        const dtNavMeshParams params{{options.origin.x, options.origin.y, options.origin.z},
                                     options.tile_width,
                                     options.tile_depth,
                                     1024,
                                     1024};
        if (dtStatusFailed(mesh_->init(&params))) throw std::runtime_error("Detour refuses the options");
        for (const io::StoredTile& stored : level.tiles) {
            auto& bytes = tiles_.emplace_back(must(io::write_tile(stored.tile, 8 * sizeof(dtPolyRef))));
            dtTileRef ref = 0;
            if (dtStatusFailed(mesh_->addTile(reinterpret_cast<unsigned char*>(bytes.data()),
                                              static_cast<int>(bytes.size()), 0, 0, &ref)))
                throw std::runtime_error("Detour refuses a tile");
            for (dtPolyRef i = 0; i < stored.tile.ground_count(); ++i) ground_.push_back(ref + i);
        }
    }

    dtNavMesh& operator*() const { return *mesh_; }

    /// In the level's order.
    const std::vector<dtPolyRef>& ground() const { return ground_; }

private:
    std::vector<std::vector<std::byte>> tiles_;  ///< outlives the mesh
    std::unique_ptr<dtNavMesh, void (*)(dtNavMesh*)> mesh_{dtAllocNavMesh(), dtFreeNavMesh};
    std::vector<dtPolyRef> ground_;
};

}  // namespace vicinity::samples
