// recorded_game LEVEL ROUNDS THREADS: each thread has a mesh of its own, asks every method that is recorded,
// and changes its tiles between rounds. It prints a digest of all the answers.

#include <DetourNavMeshQuery.h>

#include <cstring>
#include <future>
#include <iostream>
#include <random>

#include "examples/load_level.hpp"

namespace {

using Point = std::array<float, 3>;

thread_local std::mt19937 numbers;

float next_random() {
    return static_cast<float>(numbers() >> 8) * 0x1p-24F;
}

struct Game {
    void note(dtStatus status) {
        const auto add = [this](const auto& output) {
            const std::string_view bytes(reinterpret_cast<const char*>(&output), sizeof output);
            digest = digest * 31 + std::hash<std::string_view>()(bytes);
        };
        if (dtStatusFailed(status)) points = {};  // Detour may have copied what it never set
        add(status);
        add(refs);
        add(points);
        add(count);
    }

    void ask() {
        dtPolyRef start = 0;
        dtPolyRef goal = 0;
        Point from{};
        Point far{};
        query.findRandomPoint(&filter, next_random, &start, from.data());
        query.findRandomPoint(&filter, next_random, &goal, far.data());
        Point to = from;
        for (const std::size_t axis : {0, 2}) to[axis] += 8 * next_random() - 4;
        const int room = numbers() % 4 == 0 ? 3 : 64;
        dtPolyRef* const optional = numbers() % 2 == 0 ? more.data() : nullptr;
        note(query.findLocalNeighbourhood(start, from.data(), 3, &filter, refs.data(), optional, &count,
                                          room));
        note(query.getPolyWallSegments(start, &filter, points.data(), optional, &count, room));
        note(query.findDistanceToWall(start, from.data(), 3, &filter, points.data(), &points[1], &points[4]));
        note(query.moveAlongSurface(start, from.data(), to.data(), &filter, points.data(), refs.data(),
                                    &count, room));
        note(query.getPolyHeight(start, from.data(), points.data()));
        note(query.raycast(start, from.data(), to.data(), &filter, points.data(), &points[1], refs.data(),
                           &count, room));
        dtRaycastHit hit{.path = refs.data(), .maxPath = room};
        note(query.raycast(start, from.data(), to.data(), &filter, DT_RAYCAST_USE_COSTS, &hit));
        // The answer takes the question's place.
        note(query.findNearestPoly(to.data(), Point{2, 4, 2}.data(), &filter, refs.data(), to.data()));
        if (numbers() % 8 != 0) return;
        note(query.findPath(start, goal, from.data(), far.data(), &filter, more.data(), &count, 64));
        note(query.findStraightPath(from.data(), far.data(), more.data(), count, points.data(), nullptr,
                                    refs.data(), &count, 64));
    }

    void change() {
        dtPolyRef polygon = 0;
        query.findRandomPoint(&filter, next_random, &polygon, points.data());
        mesh.setPolyFlags(polygon, 0x8000);
        ask();
        query.findRandomPoint(&filter, next_random, &polygon, points.data());
        mesh.setPolyArea(polygon, 2);
        const dtMeshTile* const tile = mesh.getTileByRef(polygon);
        unsigned char* data = nullptr;
        int size = 0;
        mesh.removeTile(mesh.getTileRef(tile), &data, &size);
        ask();
        mesh.addTile(data, size, 0, 0, nullptr);
    }

    std::size_t play(const char* level, int rounds) {
        if (!load(level, mesh, tiles)) return 0;
        query.init(&mesh, 2048);
        filter.setExcludeFlags(0x8000);
        filter.setAreaCost(2, 3.5F);
        for (int round = 0; round < rounds; ++round) round % 100 == 50 ? change() : ask();
        return digest;
    }

    std::vector<std::vector<unsigned char>> tiles;
    dtNavMesh mesh;
    dtNavMeshQuery query;
    dtQueryFilter filter;
    std::array<dtPolyRef, 64> refs{};
    std::array<dtPolyRef, 64> more{};
    std::array<float, 384> points{};
    int count = 0;
    std::size_t digest = 1;
};

}  // namespace

int main(int count, char** words) {
    if (count != 4) return 2;
    std::vector<std::future<std::size_t>> threads(std::stoul(words[3]));
    for (std::size_t i = 0; i < threads.size(); ++i) {
        threads[i] = std::async(std::launch::async, [=] {
            numbers.seed(i);
            return Game().play(words[1], std::stoi(words[2]));
        });
    }
    for (std::future<std::size_t>& thread : threads) std::cout << thread.get() << '\n';
}
