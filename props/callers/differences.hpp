#pragma once

#include "props/callers/calls.hpp"

namespace vicinity::callers {

dtStatus status_of(const Outputs& outputs);
int count_of(const Outputs& outputs);

/// The outputs that a player could tell apart.
Names differences(const Both& both, const Call& call, const Site& site);

/// What Detour's rules make of an answer that had ample room and every output, if it is asked for as in
/// `call`.
Outputs as_asked(Outputs whole, const Call& call);

bool crosses_part_open_edge(const std::vector<double>& visited, const Site& site);

inline constexpr const char* close_call = "tie: stock's own answer from within the tolerance";

/// Why they differ. Empty unless the cure's answer is right, and the reason covers every output that differs.
std::string explain(const Both& both, const Call& call, Site& site);

}  // namespace vicinity::callers
