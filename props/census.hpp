#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <iostream>
#include <map>
#include <string>
#include <utility>

#include "props/chance.hpp"

// A property is worth little on cases that never have the hard thing in them.
namespace vicinity::props {

/// Counts the cases that have each kind. A kind is named, with its least share, where it is looked for.
class Census {
public:
    static constexpr double common = 0.02;
    static constexpr double rare = 0.002;

    void note(const std::string& kind, bool seen, double least_share = common) {
        Count& count = counts_[kind];
        count.least_share = least_share;
        if (seen && std::exchange(count.latest_case, cases_) != cases_) ++count.cases;
    }

    void next_case() { ++cases_; }

    void expect_every_kind(std::size_t kinds) const {
        EXPECT_EQ(counts_.size(), kinds) << "FINDING census\nsome kinds were never looked for";
        for (const auto& [kind, count] : counts_) {
            std::cout << count.cases << " of " << cases_ << "\t" << kind << '\n';
            const int expected = static_cast<int>(count.least_share * cases_);
            EXPECT_GE(count.cases,
                      std::max(std::min(expected, 1), least_by_chance(count.least_share, cases_)))
                << "FINDING census\n"
                << kind;
        }
    }

private:
    struct Count {
        int cases = 0;
        int latest_case = 0;
        double least_share = 0;
    };
    std::map<std::string, Count> counts_;
    int cases_ = 0;
};

}  // namespace vicinity::props
