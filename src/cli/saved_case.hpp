#pragma once

#include "cli/child.hpp"
#include "cli/commands.hpp"

// Opening a saved case, and running it where it can do no harm.
namespace vicinity::cli {

struct SavedCase {
    std::string bytes;
    model::Case read;
    const subjects::Subject& subject;  ///< the one asked for, or else the case's own
};

/// Throws a std::runtime_error that names the file.
SavedCase open_case(const std::filesystem::path& file, const Arguments& arguments);

/// Runs `work` in a child process. If that dies or outlasts the timeout, the verdict is a failure named
/// `hang`, `crash`, or after the sanitizer's finding, whose report is then the message. If the machine is to
/// blame, as when memory runs out, it throws a std::runtime_error.
check::Verdict run_isolated(const std::function<check::Verdict()>& work, unsigned timeout_seconds);

/// For a child that gave no result.
check::Failure cause_of_death(const Child::Ending& ending, unsigned timeout_seconds);

/// For the way between processes.
inline std::string encode(const nlohmann::json& sent) {
    return sent.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace vicinity::cli

namespace vicinity::check {

inline void to_json(nlohmann::json& sent, const Failure& failure) {
    sent = {failure.check, failure.cause->name, failure.message, failure.function};
}

inline void from_json(const nlohmann::json& sent, Failure& failure) {
    failure = {sent[0], find_cause(sent[1].get<std::string>()), sent[2], sent[3]};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Verdict, failures, abstained, notes, past_contract, target)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Capacity, name, measured, stock, or_more)

}  // namespace vicinity::check
