#pragma once

#include <cmath>

// Bounds on a count of random cases. A run makes fewer than 500 such comparisons, and chance breaks each less
// than once in 500,000 runs. So if every share is as stated, a false alarm is rarer than one run in a
// thousand.
namespace vicinity::props {

/// If each case has no more than that chance. It sums the binomial's tail, from its far end.
inline int most_by_chance(double share, int cases) {
    double tail = 0;
    for (int count = cases; count > 0; --count) {
        tail += std::exp(std::lgamma(cases + 1) - std::lgamma(count + 1) - std::lgamma(cases - count + 1) +
                         count * std::log(share) + (cases - count) * std::log1p(-share));
        if (tail >= 2e-6) return count;
    }
    return 0;
}

/// If each has at least that chance.
inline int least_by_chance(double share, int cases) {
    return cases - most_by_chance(1 - share, cases);
}

}  // namespace vicinity::props
