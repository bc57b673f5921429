#include <fmt/core.h>

#include "harness/targets/neighbourhood/neighbourhood.hpp"

// The search has one right answer, which oracle/reference_search.cpp works out.
namespace vicinity::neighbourhood {
namespace {

using namespace model;

/// The first place where the answers part, with the reference search's reason. It may have none to give.
std::string first_difference(const Trace& expected, const Answer& actual) {
    const auto [right, came] = std::ranges::mismatch(expected.answer.found, actual.found);
    for (const Visit& visit : expected.visits) {
        if (came == actual.found.end() || visit.target != came->ref || visit.outcome == Outcome::accepted ||
            visit.outcome == Outcome::closed ||
            (visit.from != came->parent && visit.outcome != Outcome::overlaps))
            continue;
        return fmt::format("{} is to be passed over from {}: {}{}", visit.target, visit.from,
                           outcome_names.at(static_cast<std::size_t>(visit.outcome)),
                           visit.under == 0 ? "" : fmt::format(" {}", visit.under));
    }
    if (right == expected.answer.found.end() || right->parent == 0) return {};
    return fmt::format("there is no reason to pass over {} from {}", right->ref, right->parent);
}

double count_lacking_or_extra(const Answer& expected, const Answer& actual) {
    std::vector<Ref> refs;
    for (const Answer* answer : {&expected, &actual})
        for (const Found& found : answer->found) refs.push_back(found.ref);
    std::ranges::sort(refs);
    const auto in_both = static_cast<std::size_t>(refs.end() - std::unique(refs.begin(), refs.end()));
    return static_cast<double>(refs.size() - 2 * in_both);
}

}  // namespace

oracle::Ruling rule_on_neighbourhood(const oracle::Inquiry& asked) {
    Trace right = asked.search->run(asked.question);
    oracle::Broken violation;
    if (asked.answer != right.answer)
        violation = {oracle::Rule::polygons, first_difference(right, asked.answer),
                     count_lacking_or_extra(right.answer, asked.answer)};
    std::vector<Ref> involved{asked.question.start};
    for (const Visit& visit : right.visits) involved.push_back(visit.target);
    return {violation, false, std::move(right.answer), std::move(involved), false, std::move(right.visits)};
}

}  // namespace vicinity::neighbourhood
