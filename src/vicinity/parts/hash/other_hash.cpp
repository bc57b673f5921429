#include "vicinity/parts/hash/other_hash.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "vicinity/parts/hash/oracle.hpp"
#include "vicinity/parts/hash/ref_patterns.hpp"

namespace vicinity::parts {
namespace {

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
            spread.is_wangs &= bucket == oracle::wang(ref, ref_bits) % pattern.buckets;
        const auto hash = [&buckets](std::uint64_t ref) { return buckets[ref]; };
        const double ratio = oracle::measure_load(hash, pattern.refs, pattern.buckets).collision_ratio;
        if (ratio > spread.worst_ratio) spread = {spread.is_wangs, ratio, pattern.name};
    }
    return spread;
}

/// A program has one Detour.
const Spread& spread_of(const subjects::Subject& detour) {
    static const Spread spread = measure_spread(detour);
    return spread;
}

}  // namespace

bool has_other_hash(const subjects::Subject& subject) {
    return subject.traits().implementation == subjects::Implementation::detour &&
           !spread_of(subject).is_wangs;
}

void check_other_hash(check::Run& run) {
    // A random function has 1, give or take 0.05, and one that leaves half of the buckets empty has 2.
    constexpr double most_collisions = 1.5;
    const Spread& spread = spread_of(run.subject);
    if (spread.worst_ratio > most_collisions) {
        check::stop("hash-load",
                    fmt::format("collisions among {}, beside a random function's\nexpected: at most {} "
                                "times as many\ncame:     {:.2f} times",
                                spread.worst_pattern, most_collisions, spread.worst_ratio));
    }
    run.verdict.notes.insert("Its ref hash is not stock's, and spreads refs well.");
}

}  // namespace vicinity::parts
