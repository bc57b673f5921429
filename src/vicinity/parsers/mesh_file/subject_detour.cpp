#include "vicinity/parsers/mesh_file/subject_detour.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "vicinity/io/tile_data.hpp"
#include "vicinity/subjects/detour_crashes.hpp"
#include "vicinity/subjects/detour_mesh.hpp"

namespace vicinity::parsers {
namespace {

using Data = std::vector<std::byte>;
using subjects::DetourMesh;

/// What a game asks first, which between them read every array of a tile.
void query_all_over(const DetourMesh& mesh) {
    const DetourMesh::QueryHandle query = mesh.make_query();
    const dtQueryFilter filter;
    for (const dtTileRef ref : mesh.tiles()) {
        const dtMeshTile& tile = *mesh.mesh().getTileByRef(ref);
        for (int i = 0; i < tile.header->polyCount; ++i) {
            const float* const corner = tile.verts + 3 * std::size_t{tile.polys[i].verts[0]};
            const std::array beside{corner[0] - 1, corner[1], corner[2] - 1};
            const dtPolyRef polygon = ref + static_cast<dtPolyRef>(i);
            subjects::guarded([&] {
                std::array<dtPolyRef, 16> refs{};
                std::array<float, 3> nearest{};
                int count = 0;
                query->findLocalNeighbourhood(polygon, corner, 7.2F, &filter, refs.data(), nullptr, &count,
                                              refs.size());
                query->closestPointOnPoly(polygon, beside.data(), nearest.data(), nullptr);
                query->getPolyHeight(polygon, corner, nearest.data());
            });
        }
    }
}

std::size_t hand_over(std::vector<Data> tiles, MeshOptions options) {
    if (tiles.empty()) return 0;
    options.max_tiles = static_cast<std::uint32_t>(tiles.size()) + 1;
    options.refs = {10, 6, 16};
    DetourMesh mesh(DetourMesh::fit(options));
    for (Data& data : tiles) mesh.add_data(std::move(data));
    query_all_over(mesh);
    return mesh.tiles().size();
}

}  // namespace

std::size_t hand_over_guarded_tiles(std::span<const std::byte> file) {
    std::vector<Data> tiles;
    const auto offer = [&](std::span<const std::byte> data) {
        const bool passes = !io::check_tile_data(data, DetourMesh::ref_bits);
        if (passes) tiles.emplace_back(data.begin(), data.end());
        return passes;
    };
    // In a set a tile follows its size, or its size and 4 bytes of padding. Elsewhere it ends with the file.
    for (std::size_t at = 0; at + sizeof(DT_NAVMESH_MAGIC) <= file.size(); ++at) {
        if (std::memcmp(&file[at], &DT_NAVMESH_MAGIC, sizeof(DT_NAVMESH_MAGIC)) != 0 ||
            offer(file.subspan(at)))
            continue;
        for (const std::size_t back : {4U, 8U}) {
            std::uint32_t size = 0;
            if (at >= back) std::memcpy(&size, &file[at - back], sizeof(size));
            if (size < file.size() - at && offer(file.subspan(at, size))) break;
        }
    }
    return hand_over(std::move(tiles), {});
}

void hand_over_written_tiles(const io::Level& level) {
    std::vector<Data> tiles;
    for (const io::StoredTile& stored : level.tiles) {
        if (Result<Data> written = io::write_tile(stored.tile, DetourMesh::ref_bits))
            tiles.push_back(std::move(*written));
    }
    hand_over(std::move(tiles), level.options);
}

}  // namespace vicinity::parsers
