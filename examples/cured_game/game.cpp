// game LEVEL X Y Z: counts the polygons round a point, as a crowd does. It knows nothing of Vicinity.

#include <DetourNavMesh.h>
#include <DetourNavMeshQuery.h>

#include <array>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <vector>

namespace {

template <class T>
T read(std::istream& file) {
    T value{};
    file.read(reinterpret_cast<char*>(&value), sizeof value);
    return value;
}

/// A set of tiles as RecastDemo saves it, which is trusted here. The mesh works in `tiles`.
bool load(const char* path, dtNavMesh& mesh, std::vector<std::vector<unsigned char>>& tiles) {
    std::ifstream file(path, std::ios::binary);
    const auto [magic, version, count] = read<std::array<int, 3>>(file);
    const auto params = read<dtNavMeshParams>(file);
    if (!file || magic != 0x4d534554 || version != 1 || dtStatusFailed(mesh.init(&params))) return false;
    for (int i = 0; i < count; ++i) {
        const auto ref = read<dtTileRef>(file);
        const auto size = read<int>(file);
        unsigned char* const data = tiles.emplace_back(size).data();
        if (!file.read(reinterpret_cast<char*>(data), size) ||
            dtStatusFailed(mesh.addTile(data, size, 0, ref, nullptr)))
            return false;
    }
    return true;
}

}  // namespace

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
