#include "vicinity/check/verdict.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace vicinity::check {

Failure failure_of(const subjects::SubjectCrash& crashed) {
    const Cause& cause = crashed.hung() ? hang : crash;
    return {std::string(cause.name), &cause, crashed.what()};
}

void require(bool holds, const char* check, std::string_view expected, std::string_view came) {
    if (!holds) stop(check, fmt::format("expected: {}\ncame:     {}", expected, came));
}

void Verdict::add(Failure failure) {
    if (find(failure.name()) == nullptr) failures.push_back(std::move(failure));
}

const Failure* Verdict::first_not(const Accepted& accepted) const {
    // A new fault matters more than a known one that came before it.
    if (!failures.empty() && !failures.back().cause->known) return &failures.back();
    const auto found = std::ranges::find_if(
        failures, [&](const Failure& failure) { return !accepted.contains(failure.cause); });
    return found == failures.end() ? nullptr : &*found;
}

const Failure* Verdict::find(std::string_view name) const {
    const auto found = std::ranges::find(failures, name, &Failure::name);
    return found == failures.end() ? nullptr : &*found;
}

}  // namespace vicinity::check
