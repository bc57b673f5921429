#pragma once

#include <set>

#include <fmt/core.h>

#include "harness/subjects/subject.hpp"

namespace vicinity::check {

inline constexpr std::string_view cured_by_replacing =
    "Replace Detour's method, in the way that fits how you hold Detour (docs/cure.md):\n"
    "  a target in your CMake tree, static or DLL:  vicinity_cure_detour(Detour)\n"
    "  a shared library on Linux:                   target_link_libraries(game PRIVATE vicinity::cure)\n"
    "  a build without CMake:                       compile vicinity_cure.cpp, from the package";

inline constexpr std::string_view cured_by_updating = "Update Detour, which has mended it.";

/// Why an answer is wrong. Each is one constant, in the folder of the target that finds it.
struct Cause {
    std::string_view name;
    std::string_view meaning;
    std::string_view cure = cured_by_replacing;
    bool known = true;          ///< stock Detour has it
    bool is_tuning = false;     ///< forks trade it for speed, so to have it more often is no fault
    std::string_view function;  ///< Detour's, if it lies in another than the one that answered
};

inline constexpr Cause crash{"crash", "The subject crashed, asserted or broke its own interface.",
                             "Replay the saved case under a debugger.", false};
inline constexpr Cause hang{"hang", "The subject never answered.", "Replay the saved case under a debugger.",
                            false};
inline constexpr Cause unexplained{
    "unexplained",
    "The answer is wrong in a way that stock Detour's is not: a regression in the code under test.",
    "Replay the saved case, and look at what has changed in that code.", false};

inline constexpr Cause worse_than_baseline{
    "worse-than-baseline",
    "A known cause spoils cases that the baseline gets right, and many more than it mends.",
    "Replay the saved case, and look at what has changed in that code.", false};

/// Those of every target.
const std::vector<const Cause*>& known_causes();

/// Known or not. Null if there is none of that name.
const Cause* find_cause(std::string_view name);

/// The known causes that a user puts up with, so that a run fails only on new ones.
struct Accepted {
    std::set<const Cause*> causes;
    std::set<std::string_view> targets;  ///< in whose cases every known cause is accepted

    bool contains(const Cause* cause, std::string_view target = {}) const {
        return causes.contains(cause) || (targets.contains(target) && cause->known);
    }
};

/// From names of causes and targets, each of which may be a list with commas; `known` stands for all.
/// Throws a std::runtime_error for any other word.
Accepted parse_accepted(const std::vector<std::string>& names);

/// Those that VICINITY_ACCEPT names: for the properties and the fuzzers.
Accepted accepted_from_environment();

struct Failure {
    std::string check;  ///< a stable name, such as "query-answer"
    const Cause* cause = &unexplained;
    std::string message;   ///< what was expected and what came
    std::string function;  ///< the one of Detour that is at fault, or that the subject has in its place

    /// The message, and the function.
    std::string text() const;

    /// What findings are grouped by: the check, and the cause if it is a known one.
    std::string name() const { return cause->known ? check + "." + std::string(cause->name) : check; }
};

Failure failure_of(const subjects::SubjectCrash& crashed);

/// Thrown by a check at a failure that the case cannot go on from.
struct Stop {
    Failure failure;
};

[[noreturn]] inline void stop(std::string check, std::string message, std::string_view function = {}) {
    throw Stop{{std::move(check), &unexplained, std::move(message), std::string(function)}};
}

/// A failure's message.
std::string failure_text(std::string_view what, const auto& expected, const auto& came) {
    return fmt::format("{}\nexpected: {}\ncame:     {}", what, expected, came);
}

/// Stops unless the two are the same. `what` is only then put into words, with its values.
template <class Value>
void require_same(const char* check, const Value& expected, const Value& came, std::string_view what,
                  const auto&... values) {
    if (came != expected)
        stop(check, failure_text(fmt::format(fmt::runtime(what), values...), expected, came));
}

/// Stops unless it holds.
void require(bool holds, const char* check, std::string_view expected, std::string_view came);

/// Stops unless a viewer can show it. `has_ground` if there is a polygon that it must show.
void check_picture(const char* check, const std::string& svg, bool has_ground);

/// Whether a question lies past the contract, which its answer has no say in; and if so, whether that answer
/// keeps the rules all the same.
enum class PastContract : std::uint8_t { no, keeps_rules, breaks_rules };

struct Verdict {
    /// The first of each name. A case goes on past a known cause, and stops at any other.
    std::vector<Failure> failures;
    /// Something was too close for the oracle to call. It took the subject's word there, and judged the rest.
    bool abstained = false;
    /// Ways in which the subject differs from stock Detour and breaks no promise.
    std::set<std::string> notes;
    PastContract past_contract = PastContract::no;
    std::string target;

    bool is_in_doubt() const { return abstained || past_contract == PastContract::breaks_rules; }
    bool is_partly_judged() const { return abstained || past_contract != PastContract::no; }

    void add(Failure failure);

    /// These two give null if there is none.
    const Failure* first_not(const Accepted& accepted) const;
    const Failure* find(std::string_view name) const;
};

}  // namespace vicinity::check
