#include <fmt/core.h>
#include <fmt/ranges.h>

#include "vicinity/check/pool_check.hpp"
#include "vicinity/oracle/hash_meter.hpp"

namespace vicinity::check {
namespace {

std::string describe(const PoolNode& node) {
    if (node.index == 0) return "none";
    return fmt::format("node {} with ref {}, state {}, payload {}", node.index, node.ref, node.state,
                       node.mark);
}

/// A Detour has pools of one width only, and is checked at that one.
unsigned width_for(const scene::PoolCase& shape, const Subject& subject) {
    return subject.has_width(shape.ref_bits) ? shape.ref_bits : 32 + 64 - shape.ref_bits;
}

}  // namespace

PoolCheck::PoolCheck(const scene::PoolCase& shape, const Subject& subject)
    : ref_bits_(width_for(shape, subject)),
      buckets_(shape.buckets),
      pool_(subject.make_pool(ref_bits_, shape.capacity, shape.buckets)),
      model_(shape.capacity) {
    if (!pool_)
        stop("pool-shape", fmt::format("{} nodes in {} buckets\nexpected: a pool\ncame:     a refusal",
                                       shape.capacity, buckets_));
}

void PoolCheck::expect(const char* check, const char* call, scene::Ref ref, std::uint8_t state,
                       std::uint32_t index, const PoolNode& actual) const {
    const PoolNode expected = index == 0 ? PoolNode{} : taken_[index - 1];
    if (actual == expected) return;
    stop(check, fmt::format("{} for ref {}, state {}\nexpected: {}\ncame:     {}", call, ref, state,
                            describe(expected), describe(actual)));
}

void PoolCheck::get(scene::Ref ref, std::uint8_t state) {
    const std::uint32_t index = model_.get(ref, state);
    const bool is_new = index > taken_.size();
    if (is_new) taken_.push_back({index, ref, state, 0});
    expect("pool-get", "get", ref, state, index, pool_->get(ref, state));
    if (!is_new) return;

    taken_.back().mark = 1000 + index;
    pool_->mark(index, taken_.back().mark);
    const std::uint64_t hash =
        ref_bits_ == 64 ? oracle::wang64(ref) : oracle::wang32(static_cast<std::uint32_t>(ref));
    const auto bucket = static_cast<std::uint32_t>(hash % buckets_);
    const std::pair expected{index, std::exchange(newest_[bucket], index)};
    const std::pair actual{pool_->first_in(bucket), pool_->next_after(index)};
    if (actual != expected) {
        stop("pool-chain",
             fmt::format(
                 "the first two nodes of bucket {}, after ref {} was added\nexpected: {}\ncame:     {}",
                 bucket, ref, expected, actual));
    }
}

void PoolCheck::find_all(scene::Ref ref) {
    std::vector<std::uint32_t> expected = model_.find_all(ref);
    for (const std::size_t room : {5U, 4U, 2U, 1U, 0U}) {
        expected.resize(std::min(expected.size(), room));
        const std::vector<std::uint32_t> actual = pool_->find_all(ref, room);
        if (actual != expected) {
            stop("pool-find-all",
                 fmt::format("the nodes of ref {}, with room for {}\nexpected: {}\ncame:     {}", ref, room,
                             expected, actual));
        }
    }
}

void PoolCheck::run(const scene::PoolStep& step) {
    using enum scene::PoolStep::Kind;
    const scene::Ref ref = key_of(step.ref);
    if (step.kind == get) this->get(ref, step.state);
    if (step.kind == find)
        expect("pool-find", "find", ref, step.state, model_.find(ref, step.state),
               pool_->find(ref, step.state));
    if (step.kind == find_all) this->find_all(ref);
    for (std::uint32_t i = 0; step.kind == fill && i < step.count; ++i)
        this->get(key_of(ref + i), step.state);
    if (step.kind == clear) {
        check_all_keys();
        pool_->clear();
        model_.clear();
        taken_.clear();
        newest_.clear();
    }
    if (pool_->size() != model_.size())
        stop("pool-size",
             fmt::format("the pool's size\nexpected: {}\ncame:     {}", model_.size(), pool_->size()));
}

void PoolCheck::check_all_keys() {
    for (const PoolNode& node : taken_) {
        expect("pool-find", "find", node.ref, node.state, node.index, pool_->find(node.ref, node.state));
        expect("pool-index", "the node at the index", node.ref, node.state, node.index,
               pool_->at(node.index));
    }
    for (const std::uint32_t index : {0U, model_.size() + 1})
        expect("pool-index", "an index not taken", 0, 0, 0, pool_->at(index));
}

void check_pool(const scene::PoolCase& steps, const Subject& subject) {
    if (!oracle::PoolModel::possible(steps.capacity, steps.buckets)) {
        if (!subject.refuses_bad_pools() || !subject.make_pool(steps.ref_bits, steps.capacity, steps.buckets))
            return;
        stop("pool-shape", fmt::format("{} nodes in {} buckets\nexpected: a refusal\ncame:     a pool",
                                       steps.capacity, steps.buckets));
    }
    PoolCheck check(steps, subject);
    for (const scene::PoolStep& step : steps.steps) check.run(step);
    check.check_all_keys();
}

}  // namespace vicinity::check
