#pragma once

#include "vicinity/core/detail/language.hpp"
#ifdef VICINITY_HAS_CXX20

#include "vicinity/core/mesh.hpp"
#include "vicinity/io/level.hpp"

namespace vicinity::io {

/// A mesh of all the level's tiles, under the refs that they were saved with.
inline Result<Mesh> build_mesh(const Level& level) {
    Result<Mesh> mesh = Mesh::create(level.options);
    for (std::size_t i = 0; mesh && i < level.tiles.size(); ++i) {
        const Result<TileRef> added = mesh->add_tile(level.tiles[i].tile, level.tiles[i].ref);
        if (!added) return added.error();
    }
    return mesh;
}

}  // namespace vicinity::io

#endif
