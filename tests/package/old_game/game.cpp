// C++98. On a thread with a stack of 32 KB, it asks a field of squares so far out that stock Detour finds
// one.

#include <DetourCrowd.h>
#include <DetourNavMeshBuilder.h>
#include <pthread.h>

#include <cstdio>
#include <cstring>
#include <vector>

#if defined(GAME_HAS_NO_CMAKE)
#include "vicinity_cure.h"
#elif !defined(GAME_IS_UNCURED)
#include "vicinity/detour/cure.hpp"
#endif

#if __cplusplus != 199711L || !defined(__FAST_MATH__) || defined(__EXCEPTIONS) || defined(__GXX_RTTI)
#ifndef GAME_IS_LINTED
#error "The cure has changed how the game is compiled."
#endif
#endif

// NOLINTBEGIN(modernize-*)
namespace {

const int side = 12;
const float at = 4096;
const unsigned short none = 0xffff;

void append(std::vector<unsigned short>& to, int a, int b, int c) {
    const int values[] = {a, b, c};
    to.insert(to.end(), values, values + 3);
}

/// For a tile of squares, from `at`.
unsigned char* bake(const std::vector<unsigned short>& corners, const std::vector<unsigned short>& squares,
                    int x, int& size) {
    const std::vector<unsigned short> flags(squares.size(), 1);
    const std::vector<unsigned char> areas(squares.size(), 1);
    dtNavMeshCreateParams params;
    std::memset(&params, 0, sizeof(params));
    params.verts = &corners[0];
    params.vertCount = static_cast<int>(corners.size() / 3);
    params.polys = &squares[0];
    params.polyFlags = &flags[0];
    params.polyAreas = &areas[0];
    params.polyCount = static_cast<int>(squares.size() / 12);
    params.nvp = 6;
    params.tileX = x;
    params.bmin[0] = params.bmin[2] = at;
    params.bmax[0] = params.bmax[2] = at + side;
    params.bmax[1] = params.cs = params.ch = params.walkableClimb = 1;
    unsigned char* data = 0;
    return dtCreateNavMeshData(&params, &data, &size) ? data : 0;
}

/// How many links an edge gets that faces six squares of the next tile. Stock makes four.
int count_links() {
    const dtNavMeshParams params = {{at, 0, at}, 1, 6, 2, 8};
    dtNavMesh mesh;
    mesh.init(&params);
    for (int x = 0; x < 2; ++x) {
        const int length = x == 0 ? 6 : 1;
        std::vector<unsigned short> corners;
        std::vector<unsigned short> squares;
        for (int i = 0; i < 2 * (6 / length + 1); ++i) append(corners, x + i % 2, 0, i / 2 * length);
        for (int i = 0; i < 6 / length; ++i) {
            append(squares, 2 * i, 2 * i + 2, 2 * i + 3);
            append(squares, 2 * i + 1, none, none);
            append(squares, x == 1 ? 0x8000 : none, none, x == 0 ? 0x8002 : none);
            append(squares, none, none, none);
        }
        int size = 0;
        unsigned char* const data = bake(corners, squares, x, size);
        mesh.addTile(data, size, DT_TILE_FREE_DATA, 0, 0);
    }
    const dtMeshTile& tile = *mesh.getTileAt(0, 0, 0);
    int count = 0;
    for (unsigned i = tile.polys[0].firstLink; i != DT_NULL_LINK; i = tile.links[i].next) ++count;
    return count;
}

bool make_field(dtNavMesh& mesh) {
    std::vector<unsigned short> corners;
    std::vector<unsigned short> squares;
    for (int i = 0; i < (side + 1) * (side + 1); ++i) append(corners, i % (side + 1), 0, i / (side + 1));
    for (int i = 0; i < side * side; ++i) {
        const int x = i % side;
        const int z = i / side;
        const int low = z * (side + 1) + x;
        append(squares, low, low + side + 1, low + side + 2);
        append(squares, low + 1, none, none);
        append(squares, x > 0 ? i - 1 : none, z + 1 < side ? i + side : none, x + 1 < side ? i + 1 : none);
        append(squares, z > 0 ? i - side : none, none, none);
    }
    int size = 0;
    unsigned char* const data = bake(corners, squares, 0, size);
    return data != 0 && dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA));
}

struct Round {
    dtNavMeshQuery* query;
    int polygons;
    int walls;
    int others;  // that are right
};

void* play(void* given) {
    Round& round = *static_cast<Round*>(given);
    const dtPolyRef start = round.query->getAttachedNavMesh()->getTileRefAt(0, 0, 0);
    const float centre[] = {at + 0.5F, 0, at + 0.5F};
    const dtQueryFilter filter;
    dtPolyRef refs[2 * side * side];
    round.query->findLocalNeighbourhood(start, centre, 99, &filter, refs, 0, &round.polygons,
                                        2 * side * side);

    dtLocalBoundary boundary;
    boundary.update(start, centre, 2, round.query, &filter);
    round.walls = boundary.getSegmentCount();

    const float end[] = {at + 9.5F, 0, at + side + 1};
    float found[24] = {0};
    int count = 0;
    round.others +=
        dtStatusSucceed(round.query->getPolyWallSegments(start, &filter, found, 0, &count, 4)) && count == 2;
    round.others += dtStatusSucceed(round.query->findDistanceToWall(start, centre, 9, &filter, found,
                                                                    found + 3, found + 6)) &&
                    found[0] == 0.5F;
    round.others += dtStatusSucceed(round.query->moveAlongSurface(start, centre, end, &filter, found, refs,
                                                                  &count, 99)) &&
                    found[0] == end[0] && found[2] == at + side;
    round.others +=
        count > 0 && dtStatusSucceed(round.query->getPolyHeight(refs[count - 1], found, found + 3));
    round.others +=
        dtStatusSucceed(round.query->findStraightPath(centre, centre, &start, 1, found, 0, 0, &count, 2)) &&
        count == 1;
    round.others +=
        dtStatusSucceed(round.query->raycast(start, centre, end, &filter, found, 0, 0, 0, 0)) && found[0] < 1;
    return 0;
}

}  // namespace

#ifdef GAME_HAS_OWN_DETOUR
int own_detours_version();
int own_crowds_version();
#endif

int main() {
    dtNavMesh mesh;
    dtNavMeshQuery query;
    if (!make_field(mesh) || dtStatusFailed(query.init(&mesh, 64))) return 1;
#ifdef GAME_HAS_OWN_DETOUR
    if (own_detours_version() != own_crowds_version()) return 1;
#endif
#ifndef GAME_IS_UNCURED
    if (vicinity::cure::mend_links(mesh, mesh.getTileRefAt(0, 0, 0)) != DT_SUCCESS) return 1;
    vicinity::cure::release_scratch();
#endif

    Round round = {&query, 0, 0, 0};
    pthread_attr_t attributes;
    pthread_t thread;
    if (pthread_attr_init(&attributes) != 0 || pthread_attr_setstacksize(&attributes, 32768) != 0 ||
        pthread_create(&thread, &attributes, play, &round) != 0 || pthread_join(thread, 0) != 0)
        return 1;
    std::printf("%d polygons, %d walls, %d others, %d links\n", round.polygons, round.walls, round.others,
                count_links());
}
// NOLINTEND(modernize-*)
