#pragma once

#include "vicinity/oracle/ruling.hpp"

namespace vicinity::oracle {

/// With Detour's arguments, a list that is just full is flagged, and a move may stop where its list does.
enum class VisitedList : std::uint8_t { own, detours };

/// Judges one move, whatever `question.moves` says. Fine print: an end in the region comes back bit for bit,
/// and a list that is just full must have the flag that it may have.
Ruling rule_on_move(Ground& ground, const model::Question& question, const model::WalkAnswer& answer,
                    const Strictness& strictness, VisitedList list);

}  // namespace vicinity::oracle
