#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace vicinity::check {

/// Why an answer is wrong. All but the last two are known faults of stock Detour.
enum class Cause : std::uint8_t {
    false_overlap,
    silent_truncation,
    unchecked_sibling,
    first_link_only,
    missing_link,
    missed_overlap,
    crash,
    unexplained,
};

struct CauseText {
    std::string_view name;
    std::string_view meaning;
    std::string_view cure;
};

const CauseText& text_of(Cause cause);

constexpr bool is_known(Cause cause) {
    return cause < Cause::crash;
}

/// The known causes that a user puts up with, so that a run fails only on new ones.
using Accepted = std::set<Cause>;

/// From names, each of which may be a list with commas; `known` stands for them all.
/// Throws a std::runtime_error for any other word.
Accepted parse_accepted(const std::vector<std::string>& names);

/// Those that VICINITY_ACCEPT names: for the properties and the fuzzers.
Accepted accepted_from_environment();

}  // namespace vicinity::check
