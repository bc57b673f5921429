#pragma once

#include <DetourNavMesh.h>

#include <array>
#include <fstream>
#include <vector>

template <class T>
T read(std::istream& file) {
    T value{};
    file.read(reinterpret_cast<char*>(&value), sizeof value);
    return value;
}

/// A set of tiles as RecastDemo saves it, which is trusted here. The mesh works in `tiles`.
inline bool load(const char* path, dtNavMesh& mesh, std::vector<std::vector<unsigned char>>& tiles) {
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
