#pragma once

#include <functional>

#include "harness/generate/choices.hpp"
#include "harness/model/case.hpp"

namespace vicinity::subjects {
class Subject;
}

namespace vicinity::hash {

model::Body generate_case(generate::Choices& choices);

/// Thomas Wang's mixes, worked from the contract's table. The 64-bit one is not yet cut to 32 bits.
std::uint32_t wang32(std::uint32_t value);
std::uint64_t wang64(std::uint64_t value);

inline std::uint64_t wang(std::uint64_t value, unsigned ref_bits) {
    return ref_bits == 64 ? wang64(value) : wang32(static_cast<std::uint32_t>(value));
}

/// Whether the subject is a Detour that puts refs in other buckets than Wang's hash would. Detour promises no
/// particular hash, so a fork may have any that spreads refs well.
bool has_other_hash(const subjects::Subject& subject);

/// A hash whose bias is published, to calibrate the meter and to compare with.
std::uint32_t lowbias32(std::uint64_t wide);

using Hash = std::function<std::uint32_t(std::uint64_t)>;

struct Avalanche {
    /// flips[i][o]: the share of inputs for which flipping input bit i flips output bit o.
    std::vector<std::vector<double>> flips;
    double mean = 0;
    double least_row = 0;  ///< the least and the greatest mean for one input bit
    double greatest_row = 0;
    double least_cell = 0;
    double greatest_cell = 0;
    double bias = 0;  ///< 1000 x RMS(2p - 1) over the cells; sampling adds about 1000 / sqrt(samples)
    double share_quarter_to_half = 0;  ///< of single flips, those that change 8 to 16 of the 32 output bits
};

/// The same seed gives the same figures on every platform.
Avalanche measure_avalanche(const Hash& hash, unsigned input_bits, std::uint32_t samples, std::uint64_t seed);

struct BucketLoad {
    std::uint32_t longest = 0;
    /// Pairs of keys that share a bucket, over the number that a random function would give: 1 is as good.
    double collision_ratio = 0;
};

/// `buckets` is a power of two, and a key goes where the hash's low bits say.
BucketLoad measure_load(const Hash& hash, std::span<const std::uint64_t> keys, std::uint32_t buckets);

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

/// `flips[input bit][output bit]` is the chance that flipping the one flips the other.
std::string draw_avalanche(const std::vector<std::vector<double>>& flips, std::string_view title);

}  // namespace vicinity::hash
