// Saved inputs are read through this, so what it makes of given bytes is frozen.

#include "harness/targets/node_pool/oracle.hpp"

namespace vicinity::node_pool {

using namespace model;

namespace {

/// Few enough that steps meet the same key again, with some that differ only in their high half.
Ref generate_ref(generate::Choices& choices) {
    switch (choices.below(8)) {
        case 5: {
            const Ref high = choices.below(4);
            return high << 48 | choices.below(4);
        }
        case 6: return ~Ref{0} - choices.below(2);
        case 7: return choices.bits(8);
        default: return choices.below(12);
    }
}

}  // namespace

Body generate_case(generate::Choices& choices) {
    PoolCase made;
    made.ref_bits = choices.pick({32U, 64U});
    made.capacity = 1 + choices.below(24);
    made.buckets = 1U << choices.below(6);
    if (choices.one_in(16)) made.buckets = choices.pick({0U, 3U, 12U, 1U << 25});

    // Filling the largest pool takes as long as a thousand small cases, so it needs three rare choices.
    const bool large = choices.one_in(8);
    if (large) {
        made.capacity = choices.pick({65535U, 65536U, 65534U, 0U, 255U, 256U, 257U, 1U << 31});
        made.buckets = 1U << 14;
    }
    if (large && choices.one_in(16) && choices.one_in(4))
        made.steps.push_back({PoolStep::Kind::fill, 100, 0, 65530 + choices.below(8)});

    using enum PoolStep::Kind;
    while (!choices.used_up() && made.steps.size() < 64) {
        PoolStep step{choices.pick(
            {get, get, get, get, get, get, get, find, find, find, find_all, find_all, fill, clear})};
        if (step.kind != clear) step.ref = generate_ref(choices);
        if (step.kind != clear && step.kind != find_all)
            step.state = static_cast<std::uint8_t>(choices.below(4));
        if (step.kind == fill) step.count = choices.below(made.capacity > 24 ? 256 : 8);
        made.steps.push_back(step);
    }
    return made;
}

}  // namespace vicinity::node_pool
