#include "harness/targets/tile_cache/generate.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

namespace vicinity::tile_cache {
namespace {

template <class... Number>
void put(std::string& out, Number... numbers) {
    (out.append(reinterpret_cast<const char*>(&numbers), sizeof(numbers)), ...);
}

/// FastLZ, with runs of one byte and no other repeats.
std::string compressed(const std::string& bytes) {
    std::string out;
    for (std::size_t at = 0; at < bytes.size();) {
        const std::size_t run =
            std::min({bytes.find_first_not_of(bytes[at], at), bytes.size(), at + 256}) - at;
        out += {'\0', bytes[at]};
        const std::size_t repeats = run > 3 ? run - 1 : 0;
        if (repeats >= 9) out += {'\xe0', static_cast<char>(repeats - 9), '\0'};
        if (repeats > 0 && repeats < 9) out += {static_cast<char>((repeats - 2) << 5), '\0'};
        at += 1 + repeats;
    }
    return out;
}

/// A low bit for each side with ground to step to, and a high one for each side that is the tile's.
char connections_of(const CellRows& rows, std::size_t x, std::size_t z) {
    const std::array<std::array<std::size_t, 2>, 4> sides{{{x - 1, z}, {x, z + 1}, {x + 1, z}, {x, z - 1}}};
    unsigned bits = 0;
    for (unsigned side = 0; side < 4; ++side) {
        const auto [column, row] = sides[side];
        if (row >= rows.size() || column >= rows[row].size())
            bits |= 16U << side;
        else if (rows[row][column] != '.' && std::abs(rows[row][column] - rows[z][x]) <= 5)
            bits |= 1U << side;
    }
    return static_cast<char>(bits);
}

std::string layer_data(const CellRows& rows, std::int32_t column) {
    std::array<std::string, 3> arrays;
    for (std::size_t z = 0; z < rows.size(); ++z) {
        for (std::size_t x = 0; x < rows[z].size(); ++x) {
            const bool is_ground = rows[z][x] != '.';
            arrays[0] += is_ground ? static_cast<char>(rows[z][x] - '0') : '\xff';
            arrays[1] += is_ground ? '\x3f' : '\0';
            arrays[2] += is_ground ? connections_of(rows, x, z) : '\0';
        }
    }
    const auto width = static_cast<std::uint8_t>(rows[0].size());
    const auto depth = static_cast<std::uint8_t>(rows.size());
    const auto left = static_cast<float>(column * width);
    std::string data = "RLTD";
    put(data, 1, column, 0, 0, left, 0.0F, 0.0F, left + static_cast<float>(width), 1.0F,
        static_cast<float>(depth));
    put(data, 0, width, depth, std::uint16_t{0}, 0);
    return data + compressed(arrays[0] + arrays[1] + arrays[2]);
}

}  // namespace

std::string tile_cache_file(const std::vector<CellRows>& layers) {
    const auto width = static_cast<std::int32_t>(layers.at(0).at(0).size());
    const auto depth = static_cast<std::int32_t>(layers[0].size());
    std::string file = "TEST";
    put(file, 1, static_cast<std::int32_t>(layers.size()));
    put(file, 0.0F, 0.0F, 0.0F, static_cast<float>(width), static_cast<float>(depth), 64, 4096);
    put(file, 0.0F, 0.0F, 0.0F, 1.0F, 0.1F, width, depth, 2.0F, 0.6F, 0.55F, 0.5F, 64, 8);
    std::int32_t column = 0;
    for (const CellRows& rows : layers) {
        const std::string data = layer_data(rows, column);
        put(file, 64 + column++, static_cast<std::int32_t>(data.size()));
        file += data;
    }
    return file;
}

}  // namespace vicinity::tile_cache
