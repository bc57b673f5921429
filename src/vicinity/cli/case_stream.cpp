#include "vicinity/cli/case_stream.hpp"

#include <algorithm>
#include <random>

#include "vicinity/check/cases.hpp"

namespace vicinity::cli {

CaseStream::CaseStream(std::uint64_t seed, const subjects::Subject& subject) : seed_(seed) {
    constexpr int cases_for_a_turn = 1000;
    for (const check::TargetRow& target : check::all_targets()) {
        if (target.subjects.empty() || !target.code.runs_on(subject)) continue;
        for (model::Body& body : target.code.fixed_cases())
            fixed_.push_back({std::string(target.name), std::move(body)});
        turns_.insert(turns_.end(), std::max(1, target.property_cases / cases_for_a_turn), &target);
    }
}

model::Case CaseStream::at(std::uint64_t number) const {
    if (number < fixed_.size()) return fixed_[number];
    std::mt19937_64 random(seed_ * 0x9e3779b97f4a7c15 + number);
    const check::TargetRow& target = *turns_[number % turns_.size()];
    const auto version = static_cast<unsigned>(1 + random() % target.code.newest_version());
    return check::generate_case(target, target.code.random_choices(random, target.max_bytes), version);
}

}  // namespace vicinity::cli
