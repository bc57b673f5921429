// game LEVEL X Y Z: counts the polygons round a point, as a crowd does. It knows nothing of Vicinity.

#include <DetourNavMesh.h>
#include <DetourNavMeshQuery.h>

#include <array>
#include <cstdlib>
#include <iostream>
#include <vector>

#include "../load_level.hpp"

int main(int count, char** words) {
    std::vector<std::vector<unsigned char>> tiles;
    dtNavMesh mesh;
    if (count != 5 || !load(words[1], mesh, tiles)) {
        std::cerr << "Usage: game LEVEL X Y Z, where LEVEL is a set of tiles as RecastDemo saves it\n";
        return 2;
    }
    dtNavMeshQuery query;
    query.init(&mesh, 2048);
    const dtQueryFilter filter;
    const auto number = [words](int i) { return std::strtof(words[i], nullptr); };
    const std::array centre{number(2), number(3), number(4)};
    const std::array reach{1.0F, 2.0F, 1.0F};
    dtPolyRef start = 0;
    query.findNearestPoly(centre.data(), reach.data(), &filter, &start, nullptr);

    std::array<dtPolyRef, 64> refs{};
    int found = 0;
    const dtStatus status =
        query.findLocalNeighbourhood(start, centre.data(), 7.2F, &filter, refs.data(), nullptr, &found, 64);
    std::cout << (status == DT_SUCCESS ? "success" : "trouble") << ", polygons: " << found << '\n';
}
