#include <map>

#include "harness/check/target.hpp"
#include "harness/targets/hash/hash.hpp"

namespace vicinity::hash {
namespace {

using namespace check;

void check_value(std::uint64_t value, unsigned ref_bits, const subjects::Subject& subject) {
    const auto expect = [&](const char* check, const char* what, std::uint64_t expected,
                            std::optional<std::uint64_t> actual) {
        if (actual.value_or(expected) == expected) return;
        stop(check, fmt::format("{} of {:#x} at {} bits\nexpected: {:#x}\ncame:     {:#x}", what, value,
                                ref_bits, expected, *actual));
    };
    const subjects::HashReading reading = subject.hash(value, ref_bits);
    const std::uint64_t mixed = wang(value, ref_bits);
    expect("hash-value", "the hash", mixed & reading.visible, reading.hash);
    expect("hash-value", "the mix", mixed, reading.mixed);
    expect("hash-inverse", "the inverse of the mix", value, reading.there_and_back);
    expect("hash-inverse", "the mix of the inverse", value, reading.back_and_there);
}

struct Spread {
    bool is_wangs = true;
    double worst_ratio = 0;
    std::string worst_pattern;
};

/// Detour's hash is local to it, and shows in the chains of its pool.
std::map<model::Ref, std::uint32_t> buckets_of(const RefPattern& pattern, unsigned ref_bits,
                                               const subjects::Subject& subject) {
    const auto pool =
        subject.make_pool(ref_bits, static_cast<std::uint32_t>(pattern.refs.size()), pattern.buckets);
    for (const model::Ref ref : pattern.refs) pool->get(ref, 0);
    std::map<model::Ref, std::uint32_t> buckets;
    for (std::uint32_t bucket = 0; bucket < pattern.buckets; ++bucket) {
        std::uint32_t index = pool->first_in(bucket);
        while (pool->at(index).index != 0 && buckets.emplace(pool->at(index).ref, bucket).second)
            index = pool->next_after(index);
    }
    return buckets;
}

Spread measure_spread(const subjects::Subject& subject) {
    const unsigned ref_bits = subject.has_width(64) ? 64 : 32;
    Spread spread;
    for (const RefPattern& pattern : ref_patterns(ref_bits)) {
        std::map<model::Ref, std::uint32_t> buckets = buckets_of(pattern, ref_bits, subject);
        for (const auto& [ref, bucket] : buckets)
            spread.is_wangs &= bucket == wang(ref, ref_bits) % pattern.buckets;
        const auto hash = [&buckets](std::uint64_t ref) { return buckets[ref]; };
        const double ratio = measure_load(hash, pattern.refs, pattern.buckets).collision_ratio;
        if (ratio > spread.worst_ratio) spread = {spread.is_wangs, ratio, pattern.name};
    }
    return spread;
}

/// A program has one Detour.
const Spread& spread_of(const subjects::Subject& detour) {
    static const Spread spread = measure_spread(detour);
    return spread;
}

/// Notes it, and stops at a pattern of refs that it crowds into few buckets.
void check_other_hash(Run& run) {
    // A random function has 1, give or take 0.05, and one that leaves half of the buckets empty has 2.
    constexpr double most_collisions = 1.5;
    const Spread& spread = spread_of(run.subject);
    if (spread.worst_ratio > most_collisions) {
        stop("hash-load", fmt::format("collisions among {}, beside a random function's\nexpected: at most {} "
                                      "times as many\ncame:     {:.2f} times",
                                      spread.worst_pattern, most_collisions, spread.worst_ratio));
    }
    run.verdict.notes.insert("Its ref hash is not stock's, and spreads refs well.");
}

void check_case(const model::Body& body, Run& run) {
    if (has_other_hash(run.subject)) return check_other_hash(run);
    for (const std::uint64_t value : std::get<model::HashCase>(body).values) {
        if (run.subject.has_width(32)) check_value(value & 0xffffffff, 32, run.subject);
        if (run.subject.has_width(64)) check_value(value, 64, run.subject);
    }
}

}  // namespace

bool has_other_hash(const subjects::Subject& subject) {
    return subject.traits().implementation == subjects::Implementation::detour &&
           !spread_of(subject).is_wangs;
}

Checks checks() {
    static constexpr std::array<std::string_view, 1> functions{"dtHashRef"};
    return {
        .kind = model::HashCase{}, .generate = generate_case, .check = check_case, .functions = functions};
}

}  // namespace vicinity::hash
