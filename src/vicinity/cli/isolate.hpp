#pragma once

#include <functional>

#include "vicinity/check/verdict.hpp"
#include "vicinity/cli/child.hpp"
#include "vicinity/cli/output.hpp"

namespace vicinity::cli {

/// Runs `work` in a child process. If that dies or outlasts the timeout, the verdict is a failure named
/// `hang`, `crash`, or after the sanitizer's finding, whose report is then the message. If the machine is to
/// blame, as when memory runs out, it throws a std::runtime_error.
check::Verdict run_isolated(const std::function<check::Verdict()>& work, unsigned timeout_seconds);

/// For a child that gave no result.
check::Failure cause_of_death(const Child::Ending& ending, unsigned timeout_seconds);

/// For the way between processes.
Json encode(const check::Failure& failure);
check::Failure decode_failure(const Json& sent);

}  // namespace vicinity::cli
