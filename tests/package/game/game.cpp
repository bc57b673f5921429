// Asks two squares, so far from the origin that stock Detour would return only one.

#include <array>
#include <cstdio>

#include "vicinity/core/node_pool.hpp"
#include "vicinity/core/query.hpp"

#ifdef GAME_READS_FILES
#include "vicinity/io/build_mesh.hpp"
#include "vicinity/io/tile_data.hpp"
#endif
#ifdef GAME_HAS_DETOUR
#include "vicinity/detour/classic.hpp"
#endif

namespace {

constexpr float at = 4096;

vicinity::Tile two_squares() {
    vicinity::Tile tile;
    for (const float x : {at, at + 1, at + 2})
        tile.vertices.insert(tile.vertices.end(), {{x, 0, at}, {x, 0, at + 1}});
    tile.polygons = {{{0, 1, 3, 2}, {0, 0, 2, 0}, 1, 4}, {{2, 3, 5, 4}, {1, 0, 0, 0}, 1, 4}};
    return tile;
}

std::size_t ask(const vicinity::Mesh& mesh) {
    const vicinity::Vec3 centre{at, 0, at};
    vicinity::Scratch scratch;
    std::array<vicinity::PolyRef, 4> refs{};
    return find_local_neighbourhood(mesh, mesh.nearest_polygon(centre), centre, 2, vicinity::Filter{},
                                    scratch, refs)
        .count;
}

#ifdef GAME_HAS_DETOUR
int ask_detour(std::vector<std::byte> data) {
    dtNavMesh mesh;
    dtNavMeshQuery query;
    mesh.init(reinterpret_cast<unsigned char*>(data.data()), static_cast<int>(data.size()), 0);
    query.init(&mesh, 64);
    const dtQueryFilter filter;
    const std::array centre{at, 0.0F, at};
    std::array<dtPolyRef, 4> refs{};
    int count = 0;
    query.findLocalNeighbourhood(mesh.getTileRefAt(0, 0, 0), centre.data(), 2, &filter, refs.data(), nullptr,
                                 &count, 4);
    return count;
}
#endif

}  // namespace

int main() {
    auto mesh = vicinity::Mesh::create({});
    if (!mesh || !mesh->add_tile(two_squares())) return 1;
    std::printf("core %zu\n", ask(*mesh));

#ifdef GAME_READS_FILES
    const auto data = vicinity::io::write_tile(two_squares(), 32);
    if (!data) return 1;
    const auto level = vicinity::io::parse_level(*data);
    if (!level) return 1;
    std::printf("io %zu\n", ask(*vicinity::io::build_mesh(*level)));
#endif
#ifdef GAME_HAS_DETOUR
    std::printf("detour %d\n", ask_detour(*vicinity::io::write_tile(two_squares(), 8 * sizeof(dtPolyRef))));
#endif
}
