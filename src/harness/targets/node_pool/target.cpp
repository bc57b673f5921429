#include <utility>

#include <fmt/ranges.h>

#include "harness/targets/hash/hash.hpp"
#include "harness/targets/node_pool/pool_check.hpp"

namespace vicinity::node_pool {
namespace {

using namespace check;
using subjects::PoolNode;

std::string describe(const PoolNode& node) {
    if (node.index == 0) return "none";
    return fmt::format("node {} with ref {}, state {}, payload {}", node.index, node.ref, node.state,
                       node.mark);
}

void require_shape(const model::PoolCase& shape, bool is_due, bool is_made) {
    const auto word = [](bool made) -> std::string_view { return made ? "a pool" : "a refusal"; };
    require_same("pool-shape", word(is_due), word(is_made), "{} nodes in {} buckets", shape.capacity,
                 shape.buckets);
}

/// A Detour has pools of one width only, and is checked at that one.
unsigned width_for(const model::PoolCase& shape, const subjects::Subject& subject) {
    return subject.has_width(shape.ref_bits) ? shape.ref_bits : 32 + 64 - shape.ref_bits;
}

}  // namespace

PoolCheck::PoolCheck(const model::PoolCase& shape, const subjects::Subject& subject)
    : ref_bits_(width_for(shape, subject)),
      buckets_(shape.buckets),
      has_other_hash_(hash::has_other_hash(subject)),
      pool_(subject.make_pool(ref_bits_, shape.capacity, shape.buckets)),
      model_(shape.capacity) {
    require_shape(shape, true, pool_ != nullptr);
}

void PoolCheck::expect(const char* check, const char* call, model::Ref ref, std::uint8_t state,
                       std::uint32_t index, const PoolNode& actual) const {
    const PoolNode expected = index == 0 ? PoolNode{} : taken_[index - 1];
    if (actual == expected) return;
    stop(check, fmt::format("{} for ref {}, state {}\nexpected: {}\ncame:     {}", call, ref, state,
                            describe(expected), describe(actual)));
}

void PoolCheck::get(model::Ref ref, std::uint8_t state) {
    const std::uint32_t index = model_.get(ref, state);
    const bool is_new = index > taken_.size();
    if (is_new) taken_.push_back({index, ref, state, 0});
    expect("pool-get", "get", ref, state, index, pool_->get(ref, state));
    if (!is_new) return;

    taken_.back().mark = 1000 + index;
    pool_->mark(index, taken_.back().mark);
    if (has_other_hash_) return;  // `check_all_keys` looks at its chains
    const auto bucket = static_cast<std::uint32_t>(hash::wang(ref, ref_bits_) % buckets_);
    const std::pair expected{index, std::exchange(newest_[bucket], index)};
    const std::pair actual{pool_->first_in(bucket), pool_->next_after(index)};
    require_same("pool-chain", expected, actual, "the first two nodes of bucket {}, after ref {} was added",
                 bucket, ref);
}

void PoolCheck::find_all(model::Ref ref) {
    std::vector<std::uint32_t> expected = model_.find_all(ref);
    for (const std::size_t room : {5U, 4U, 2U, 1U, 0U}) {
        expected.resize(std::min(expected.size(), room));
        require_same("pool-find-all", expected, pool_->find_all(ref, room),
                     "the nodes of ref {}, with room for {}", ref, room);
    }
}

void PoolCheck::run(const model::PoolStep& step) {
    using enum model::PoolStep::Kind;
    const model::Ref ref = key_of(step.ref);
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
    require_same("pool-size", model_.size(), pool_->size(), "the pool's size");
}

/// Whatever the hash, the chains hold each node once, newest first.
void PoolCheck::check_chains() {
    std::vector<bool> seen(model_.size() + 1);
    std::uint32_t count = 0;
    for (std::uint32_t bucket = 0; bucket < buckets_; ++bucket) {
        std::uint32_t newer = model_.size() + 1;
        for (std::uint32_t index = pool_->first_in(bucket); index != 0;
             index = pool_->next_after(index), ++count) {
            if (index >= std::exchange(newer, index) || seen[index])
                stop("pool-chain",
                     failure_text(fmt::format("bucket {}", bucket), "each node once, newest first",
                                  fmt::format("node {} out of turn", index)));
            seen[index] = true;
        }
    }
    require_same("pool-chain", model_.size(), count, "the nodes in all chains");
}

void PoolCheck::check_all_keys() {
    if (has_other_hash_) check_chains();
    for (const PoolNode& node : taken_) {
        expect("pool-find", "find", node.ref, node.state, node.index, pool_->find(node.ref, node.state));
        expect("pool-index", "the node at the index", node.ref, node.state, node.index,
               pool_->at(node.index));
    }
    for (const std::uint32_t index : {0U, model_.size() + 1})
        expect("pool-index", "an index not taken", 0, 0, 0, pool_->at(index));
}

namespace {

void check_case(const model::Body& body, check::Run& run) {
    const auto& steps = std::get<model::PoolCase>(body);
    const subjects::Subject& subject = run.subject;
    if (!PoolModel::possible(steps.capacity, steps.buckets)) {
        if (subject.refuses_bad_pools())
            require_shape(steps, false,
                          subject.make_pool(steps.ref_bits, steps.capacity, steps.buckets) != nullptr);
        return;
    }
    PoolCheck pool(steps, subject);
    for (const model::PoolStep& step : steps.steps) {
        pool.run(step);
        if (run.watcher) run.watcher({[&pool] { return pool.draw(); }});
    }
    pool.check_all_keys();
}

}  // namespace

check::Checks checks() {
    static constexpr std::array<std::string_view, 1> functions{"dtNodePool"};
    return {
        .kind = model::PoolCase{}, .generate = generate_case, .check = check_case, .functions = functions};
}

}  // namespace vicinity::node_pool
