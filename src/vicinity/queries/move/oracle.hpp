#pragma once

#include "vicinity/oracle/ruling.hpp"

namespace vicinity::oracle {

/// Judges one move, whatever `question.moves` says. Fine print: an end in the region comes back bit for bit,
/// and a chain that just fits is not flagged.
Ruling rule_on_move(Ground& ground, const model::Question& question, const model::WalkAnswer& answer,
                    const Strictness& strictness);

}  // namespace vicinity::oracle
