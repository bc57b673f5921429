#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace vicinity::parts {

/// Refs as real meshes hand them out, with a bucket count that a pool for them would have.
struct RefPattern {
    std::string name;
    std::vector<std::uint64_t> refs;
    std::uint32_t buckets;
};

inline std::vector<RefPattern> ref_patterns(unsigned ref_bits) {
    const unsigned polygon_bits = ref_bits == 32 ? 12 : 20;
    const unsigned tile_bits = ref_bits == 32 ? 10 : 28;
    const auto pattern = [&](const char* name, std::uint64_t salts, std::uint64_t tiles,
                             std::uint64_t polygons) {
        RefPattern made{name, {}, 1024};
        for (std::uint64_t i = 0; i < salts * tiles * polygons; ++i) {
            made.refs.push_back(((1 + i / polygons / tiles) << tile_bits | i / polygons % tiles)
                                    << polygon_bits |
                                i % polygons);
        }
        return made;
    };
    return {pattern("4096 polygons of one tile", 1, 1, 4096), pattern("8 polygons of 512 tiles", 1, 512, 8),
            pattern("1 polygon of 1024 tiles", 1, 1024, 1),
            pattern("4 polygons under 1023 salts", 1023, 1, 4)};
}

}  // namespace vicinity::parts
