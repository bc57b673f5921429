#pragma once

#include <string_view>

#include "harness/check/target.hpp"

namespace vicinity::fuzz {

/// Checks one input. At a finding it saves a text case, says what was expected and what came, and aborts.
/// False if the input should stay out of the corpus: it is no case for this target, or the oracle abstained.
///
///   VICINITY_SUBJECT   whom to check; `vicinity` by default
///   VICINITY_ACCEPT    known causes to pass over
///   VICINITY_FINDINGS  the folder for text cases; the current one by default
bool run_input(const check::Target& target, std::string_view bytes);

}  // namespace vicinity::fuzz
