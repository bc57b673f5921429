#include <atomic>
#include <future>

#include "cli/commands.hpp"
#include "cli/own_files.hpp"
#include "harness/targets/hash/hash.hpp"
#include "vicinity/core/hash.hpp"

namespace vicinity::cli::hash_command {
namespace {

struct Measured {
    std::string name;
    hash::Avalanche avalanche;
    std::vector<std::pair<std::string, hash::BucketLoad>> loads;
};

Measured measure(std::string name, const hash::Hash& hash, unsigned bits, const Arguments& arguments) {
    Measured measured{std::move(name), hash::measure_avalanche(hash, bits, arguments.count.value_or(1U << 19),
                                                               arguments.seed)};
    for (const hash::RefPattern& pattern : hash::ref_patterns(bits))
        measured.loads.emplace_back(pattern.name, hash::measure_load(hash, pattern.refs, pattern.buckets));
    return measured;
}

/// How many of the 2^32 inputs do not come back from their hash.
std::uint64_t count_not_inverted(unsigned jobs) {
    constexpr std::uint32_t blocks = 256;
    const Progress progress("inverting");
    std::atomic<std::uint32_t> next = 0;
    const auto work = [&](bool shows_progress) {
        std::uint64_t lost = 0;
        for (std::uint32_t block = 0; (block = next++) < blocks;) {
            if (shows_progress) progress(block, blocks);
            for (std::uint32_t low = 0; low < 1U << 24; ++low)
                lost += unmix32(mix32(block << 24 | low)) != (block << 24 | low);
        }
        return lost;
    };
    std::vector<std::future<std::uint64_t>> others(jobs - 1);
    for (auto& other : others) other = std::async(std::launch::async, work, false);
    std::uint64_t lost = work(true);
    for (auto& other : others) lost += other.get();
    return lost;
}

Json to_json(const Measured& measured) {
    const hash::Avalanche& flips = measured.avalanche;
    Json loads = Json::object();
    for (const auto& [pattern, load] : measured.loads)
        loads[pattern] = {{"longest", load.longest}, {"collision_ratio", load.collision_ratio}};
    return {{"bias", flips.bias},
            {"mean", flips.mean},
            {"input_bits", {flips.least_row, flips.greatest_row}},
            {"cells", {flips.least_cell, flips.greatest_cell}},
            {"loads", loads}};
}

void print(const std::vector<Measured>& all) {
    const auto row = [&all](std::string_view label, auto cell) {
        fmt::print("{:<34}", label);
        for (const Measured& measured : all) fmt::print("{:>16}", cell(measured));
        fmt::print("\n");
    };
    const auto range = [](double low, double high) { return fmt::format("{:.3f} to {:.3f}", low, high); };
    row("Avalanche", [](const Measured& m) { return m.name; });
    row("  output bits flipped, mean",
        [](const Measured& m) { return fmt::format("{:.3f}", m.avalanche.mean); });
    row("  by one input bit",
        [&](const Measured& m) { return range(m.avalanche.least_row, m.avalanche.greatest_row); });
    row("  worst cells, one bit on one",
        [&](const Measured& m) { return range(m.avalanche.least_cell, m.avalanche.greatest_cell); });
    row("  flips that change 1/4 to 1/2",
        [](const Measured& m) { return fmt::format("{:.0f}%", 100 * m.avalanche.share_quarter_to_half); });
    row("  bias, 1000 x RMS(2p - 1)",
        [](const Measured& m) { return fmt::format("{:.1f}", m.avalanche.bias); });
    fmt::print("\nBuckets: the longest chain, and collisions beside a random function's\n");
    for (std::size_t i = 0; i < all[0].loads.size(); ++i) {
        row("  " + all[0].loads[i].first, [i](const Measured& m) {
            return fmt::format("{}, {:.2f}", m.loads[i].second.longest, m.loads[i].second.collision_ratio);
        });
    }
    fmt::print(
        "\nThe strict criterion, every cell near 0.5, is false for both of Wang's mixes.\n"
        "lowbias32's true bias is 0.17; the rest of its figure is the noise of sampling.\n");
}

}  // namespace

int run(const Arguments& arguments) {
    const hash::Hash ref32 = [](std::uint64_t ref) { return hash_ref(static_cast<std::uint32_t>(ref)); };
    const hash::Hash ref64 = [](std::uint64_t ref) { return hash_ref(ref); };
    const std::vector all{measure("ref32", ref32, 32, arguments), measure("ref64", ref64, 64, arguments),
                          measure("lowbias32", hash::lowbias32, 32, arguments)};
    if (!arguments.json) print(all);

    Json json{{"hashes", Json::object()}};
    for (const Measured& measured : all) json["hashes"][measured.name] = to_json(measured);
    const std::uint64_t lost = arguments.exhaustive ? count_not_inverted(arguments.jobs) : 0;
    if (arguments.exhaustive) json["not_inverted"] = lost;
    if (arguments.exhaustive && !arguments.json)
        fmt::print("\nOf all 4294967296 inputs, {} do not come back from their hash.\n", lost);
    if (arguments.json) print_json(json);
    if (!arguments.svg.empty())
        OwnFile::picture(arguments.svg)
            .save(hash::draw_avalanche(all[0].avalanche.flips, "The 32-bit ref hash"));
    return lost == 0 ? exit_fine : exit_check_failed;
}

}  // namespace vicinity::cli::hash_command
