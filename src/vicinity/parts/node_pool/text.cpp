#include <algorithm>
#include <array>

#include "vicinity/parts/node_pool/case.hpp"

namespace vicinity::parts {

using namespace casefile;
using namespace model;

namespace {

/// In the order of `PoolStep::Kind`.
constexpr std::array<std::string_view, 5> step_names{"get", "find", "find-all", "clear", "fill"};

PoolStep read_pool_step(TextScanner& in) {
    using Kind = PoolStep::Kind;
    const std::size_t index = std::find(step_names.begin(), step_names.end(), in.peek()) - step_names.begin();
    if (index == step_names.size()) in.expected("'get', 'find', 'find-all', 'clear', 'fill' or 'end'");
    in.take();

    PoolStep step{.kind = static_cast<Kind>(index)};
    if (step.kind != Kind::clear) step.ref = in.whole<Ref>("a ref");
    if (step.kind == Kind::clear || step.kind == Kind::find_all) return step;
    LineKeys keys =
        step.kind == Kind::fill ? LineKeys(in, {"count"}, {"state"}) : LineKeys(in, {}, {"state"});
    while (keys.next()) {
        if (keys.is("state")) step.state = static_cast<std::uint8_t>(in.whole("a state", 0, 3));
        if (keys.is("count"))
            step.count = static_cast<std::uint32_t>(in.whole("a count", 0, text_limits::fill));
    }
    return step;
}

}  // namespace

PoolCase read_pool(TextScanner& in) {
    PoolCase pool;
    in.expect("pool");
    for (LineKeys keys(in, {"ref-bits", "capacity", "buckets"}); keys.next();) {
        if (keys.is("ref-bits")) {
            if (in.peek() != "32" && in.peek() != "64") in.expected("32 or 64");
            pool.ref_bits = in.whole<unsigned>("ref bits");
        }
        if (keys.is("capacity")) pool.capacity = in.whole<std::uint32_t>("a capacity");
        if (keys.is("buckets")) pool.buckets = in.whole<std::uint32_t>("a bucket count");
    }
    std::uint32_t filled = 0;
    for (in.next_line(); in.peek() != "end"; in.next_line()) {
        pool.steps.push_back(read_pool_step(in));
        filled += pool.steps.back().count;
        if (filled > text_limits::filled_in_all) {
            in.fail(fmt::format("expected at most {} refs filled in all, but found {}",
                                text_limits::filled_in_all, filled));
        }
    }
    return pool;
}

void write_pool(TextWriter& out, const PoolCase& pool) {
    out.put("pool ref-bits {} capacity {} buckets {}\n", pool.ref_bits, pool.capacity, pool.buckets);
    for (const PoolStep& step : pool.steps) {
        using Kind = PoolStep::Kind;
        out.put("{}", step_names.at(static_cast<std::size_t>(step.kind)));
        if (step.kind != Kind::clear) out.put(" {}", step.ref);
        if (step.kind != Kind::clear && step.kind != Kind::find_all) out.put(" state {}", step.state);
        if (step.kind == Kind::fill) out.put(" count {}", step.count);
        out.put("\n");
    }
}

}  // namespace vicinity::parts
