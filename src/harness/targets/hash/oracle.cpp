#include <bit>

#include "harness/targets/hash/hash.hpp"

namespace vicinity::hash {
namespace {

constexpr unsigned output_bits = 32;

/// SplitMix64.
std::uint64_t next_sample(std::uint64_t& state) {
    std::uint64_t z = state += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
}

/// How often each output bit changed. Tallied by the byte: 4 additions a flip in place of 32.
class FlipTally {
public:
    void add(std::uint32_t changed) {
        for (unsigned byte = 0; byte < 4; ++byte) ++seen_[byte][(changed >> (8 * byte)) & 0xff];
    }

    std::uint32_t count(unsigned bit) const {
        std::uint32_t total = 0;
        for (unsigned value = 0; value < 256; ++value)
            total += seen_[bit / 8][value] * ((value >> (bit % 8)) & 1);
        return total;
    }

private:
    std::array<std::array<std::uint32_t, 256>, 4> seen_{};
};

void summarise(Avalanche& avalanche) {
    avalanche.least_row = avalanche.least_cell = 1;
    double squares = 0;
    for (const std::vector<double>& row : avalanche.flips) {
        const double mean = std::accumulate(row.begin(), row.end(), 0.0) / output_bits;
        avalanche.mean += mean;
        avalanche.least_row = std::min(avalanche.least_row, mean);
        avalanche.greatest_row = std::max(avalanche.greatest_row, mean);
        for (const double cell : row) {
            avalanche.least_cell = std::min(avalanche.least_cell, cell);
            avalanche.greatest_cell = std::max(avalanche.greatest_cell, cell);
            squares += (2 * cell - 1) * (2 * cell - 1);
        }
    }
    const auto rows = static_cast<double>(avalanche.flips.size());
    avalanche.mean /= rows;
    avalanche.bias = 1000 * std::sqrt(squares / (rows * output_bits));
}

}  // namespace

std::uint32_t wang32(std::uint32_t value) {
    value += ~(value * 0x8000U);
    value ^= value >> 10;
    value *= 9;
    value ^= value >> 6;
    value += ~(value * 0x800U);
    return value ^ (value >> 16);
}

std::uint64_t wang64(std::uint64_t value) {
    value = ~value + value * 0x40000U;
    value ^= value >> 31;
    value *= 21;
    value ^= value >> 11;
    value *= 65;
    return value ^ (value >> 22);
}

std::uint32_t lowbias32(std::uint64_t wide) {
    auto value = static_cast<std::uint32_t>(wide);
    value ^= value >> 16;
    value *= 0x7feb352dU;
    value ^= value >> 15;
    value *= 0x846ca68bU;
    return value ^ (value >> 16);
}

Avalanche measure_avalanche(const Hash& hash, unsigned input_bits, std::uint32_t samples,
                            std::uint64_t seed) {
    Avalanche avalanche;
    if (input_bits == 0 || input_bits > 64 || samples == 0) return avalanche;

    std::vector<FlipTally> tallies(input_bits);
    std::uint64_t quarter_to_half = 0;
    for (std::uint32_t sample = 0; sample < samples; ++sample) {
        const std::uint64_t input = next_sample(seed) >> (64 - input_bits);
        const std::uint32_t output = hash(input);
        for (unsigned bit = 0; bit < input_bits; ++bit) {
            const std::uint32_t changed = output ^ hash(input ^ (std::uint64_t{1} << bit));
            tallies[bit].add(changed);
            const int count = std::popcount(changed);
            quarter_to_half += static_cast<std::uint64_t>(count >= 8 && count <= 16);
        }
    }

    for (const FlipTally& tally : tallies) {
        std::vector<double>& row = avalanche.flips.emplace_back(output_bits);
        for (unsigned bit = 0; bit < output_bits; ++bit)
            row[bit] = static_cast<double>(tally.count(bit)) / samples;
    }
    summarise(avalanche);
    avalanche.share_quarter_to_half = static_cast<double>(quarter_to_half) / samples / input_bits;
    return avalanche;
}

BucketLoad measure_load(const Hash& hash, std::span<const std::uint64_t> keys, std::uint32_t buckets) {
    BucketLoad load;
    std::vector<std::uint32_t> sizes(buckets);
    double collisions = 0;
    for (const std::uint64_t key : keys) {
        std::uint32_t& size = sizes[hash(key) % buckets];
        collisions += size++;
        load.longest = std::max(load.longest, size);
    }
    const auto count = static_cast<double>(keys.size());
    if (keys.size() > 1) load.collision_ratio = collisions / (count * (count - 1) / 2 / buckets);
    return load;
}

}  // namespace vicinity::hash
