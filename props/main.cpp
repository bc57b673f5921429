// The property that every target has: its generated cases pass its checks, on each of its subjects.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <iostream>

#include "harness/check/finding.hpp"
#include "harness/check/target.hpp"
#include "props/chance.hpp"
#include "props/engine.hpp"

namespace vicinity::props {
namespace {

class Generated : public testing::Test {
public:
    Generated(std::string_view target, int count, Trial trial)
        : target_(target), count_(count), trial_(std::move(trial)) {}

private:
    void TestBody() override {
        const Tally tally = expect_passes(target_, count_, trial_);
        if (HasFailure()) return;
        std::cout << "the oracles abstained on " << tally.abstained << " of " << tally.cases << " cases\n";
        if (tally.past_contract > 0)
            std::cout << tally.past_contract << " had a question past the contract, and in "
                      << tally.past_contract_and_rules << " its answer is not what the rules would give\n";
        // Detour works in floats, so more of what it does is too close to call.
        double most = trial_.subject.traits().stock_links ? 0.05 : 0.01;
        const check::Query* const query = check::target_named(target_).query;
        if (trial_.subject.traits().stock_links && query != nullptr && query->searching)
            most += 0.03;  // these worlds have BV trees, whose coarse boxes decide where connections land
        if (trial_.subject.assumes_finite_numbers())
            most += 0.05;  // the cases that hold a NaN or an infinity
        EXPECT_LE(tally.in_doubt, most_by_chance(most, tally.cases)) << "FINDING oracle-abstains";
        EXPECT_LE(tally.past_contract, most_by_chance(0.2, tally.cases)) << "FINDING past-contract";
        if (trial_.subject.traits().stock_queries()) return;
        EXPECT_LE(tally.past_contract_and_rules, most_by_chance(0.01, tally.cases))
            << "FINDING past-contract";
    }

    std::string_view target_;
    int count_;
    Trial trial_;
};

void register_generated(const check::Target& target) {
    int count = target.property_cases;
    for (const Trial& trial : trials_of(target.name)) {
        std::string name = std::string(target.name) + "_on_" + std::string(trial.subject.traits().name);
        std::ranges::replace(name, '-', '_');
        testing::RegisterTest("Generated", name.c_str(), nullptr, nullptr, __FILE__, __LINE__,
                              [=] { return new Generated(target.name, count, trial); });
        count = target.property_cases / 8;  // the first subject gets the most
    }
}

}  // namespace
}  // namespace vicinity::props

int main(int count, char** words) try {
    vicinity::check::prepare_process();
    testing::InitGoogleTest(&count, words);
    for (const vicinity::check::Target& target : vicinity::check::all_targets()) {
        if (target.property_cases > 0) vicinity::props::register_generated(target);
    }
    return RUN_ALL_TESTS();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
