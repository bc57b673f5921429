// Laws of the node pool.

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/state.h>

#include <algorithm>

#include "harness/targets/node_pool/pool_check.hpp"
#include "props/engine.hpp"
#include "vicinity/core/detail/flood.hpp"

namespace vicinity::props::node_pool_test {
namespace {

using model::PoolStep;

/// The refs that the pool has been given since it was last cleared.
using KnownRefs = std::vector<model::Ref>;

struct PoolUnderTest {
    model::PoolCase& history;
    std::optional<node_pool::PoolCheck> check;
};

struct PoolCommand final : rc::state::Command<KnownRefs, PoolUnderTest> {
    explicit PoolCommand(const KnownRefs& known) {
        using enum PoolStep::Kind;
        step.kind =
            *rc::gen::weightedElement<PoolStep::Kind>({{24, get}, {8, find}, {6, find_all}, {1, clear}});
        if (step.kind == clear) return;
        const bool is_new = known.empty() || *rc::gen::element(false, true);
        step.ref = is_new ? *rc::gen::arbitrary<model::Ref>() : *rc::gen::elementOf(known);
        if (step.kind != find_all) step.state = *rc::gen::element<std::uint8_t>(0, 1, 2, 3);
    }

    void apply(KnownRefs& known) const override {
        if (step.kind == PoolStep::Kind::get) known.push_back(step.ref);
        if (step.kind == PoolStep::Kind::clear) known.clear();
    }

    void run(const KnownRefs& /*known*/, PoolUnderTest& pool) const override {
        pool.history.steps.push_back(step);
        pool.check->run(step);
    }

    PoolStep step;
};

TEST(NodePool, FollowsAMapThroughAnyCalls) {
    for (const Trial& trial : trials_of("node_pool")) {
        expect_law_of_drawn(300, trial.subject, [&](model::Case& drawn) {
            drawn = {"node_pool", model::PoolCase{}};
            PoolUnderTest pool{std::get<model::PoolCase>(drawn.body)};
            pool.history.ref_bits = *rc::gen::element(32U, 64U);
            pool.history.capacity = *rc::gen::element(1U, 2U, 3U, 8U, 20U, 64U);
            pool.history.buckets = *rc::gen::element(1U, 2U, 8U, 32U);
            pool.check.emplace(pool.history, trial.subject);
            rc::state::check(KnownRefs{}, pool, [](const KnownRefs& known) {
                return rc::gen::exec([known]() -> std::shared_ptr<const PoolCommand::CommandType> {
                    return std::make_shared<PoolCommand>(known);
                });
            });
            pool.check->check_all_keys();
        });
    }
}

/// The pools that the cure keeps in place have their sizes in their types, which no case can choose.
template <class Ref, std::size_t Nodes>
void expect_fixed_pool_to_number_refs_in_order() {
    expect_law_of_drawn(200, chosen_trial().subject, [](model::Case& drawn) {
        typename detail::FloodScratch<Ref, int, Nodes>::Pool pool;
        drawn = {"node_pool", model::PoolCase{}};
        auto& history = std::get<model::PoolCase>(drawn.body);
        history.ref_bits = 8 * sizeof(Ref);
        history.capacity = Nodes;
        history.buckets = static_cast<std::uint32_t>(pool.bucket_count());
        const auto refs = rc::gen::oneOf(rc::gen::inRange<Ref>(0, 40), rc::gen::arbitrary<Ref>());
        for (int search = 0; search < 2; ++search) {
            std::vector<Ref> taken;
            for (const Ref ref : *rc::gen::container<std::vector<Ref>>(refs)) {
                history.steps.push_back({PoolStep::Kind::get, ref});
                const auto place = static_cast<std::size_t>(std::ranges::find(taken, ref) - taken.begin());
                const bool was_found = pool.find(ref) != nullptr;
                const std::size_t index = pool.index_of(pool.get(ref));
                check::require(
                    was_found == (place < taken.size()) && index == (place < Nodes ? place + 1 : 0),
                    "pool-get", "a node for each ref in turn, until the pool is full",
                    "node " + std::to_string(index));
                if (!was_found && place < Nodes) taken.push_back(ref);
            }
            pool.clear();
            history.steps.push_back({PoolStep::Kind::clear});
        }
    });
}

TEST(NodePool, OfAFixedSizeNumbersRefsInOrderUntilItIsFullOrCleared) {
    expect_fixed_pool_to_number_refs_in_order<std::uint32_t, 18>();
    expect_fixed_pool_to_number_refs_in_order<std::uint64_t, 30>();
    expect_fixed_pool_to_number_refs_in_order<std::uint32_t, 512>();
}

}  // namespace
}  // namespace vicinity::props::node_pool_test
