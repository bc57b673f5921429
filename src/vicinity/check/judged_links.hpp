#pragma once

#include <vector>

#include "vicinity/check/verdict.hpp"
#include "vicinity/oracle/linker.hpp"
#include "vicinity/subjects/loaded_level.hpp"

namespace vicinity::check {

inline constexpr Cause missing_link{
    "missing-link",
    "Detour's linker leaves out openings across a tile border, as past the fourth on one edge.",
    "Query a vicinity::Mesh, which links every opening; or bake with a shorter maximum edge or smaller "
    "tiles."};

inline constexpr Cause false_link{
    "false-link",
    "Far from the origin, Detour's linker joins polygons that touch only at a corner of their tiles' border.",
    "Query a vicinity::Mesh, which makes no such link; or keep the level within 65,536 of the origin."};

/// The known causes that a sound subject of this kind has: Detour's linker's, or all of them, or none.
Accepted unavoidable_causes(const subjects::Traits& subject);

/// A subject's links beside the oracle's.
struct JudgedLinks {
    JudgedLinks(const subjects::World& world, const oracle::Linker& model);
    JudgedLinks(const io::Level& level, const subjects::LoadedLevel& loaded);

    /// Takes the links on trust.
    explicit JudgedLinks(const model::Graph& graph) : claimed(graph), verdict{graph} {}

    model::Graph claimed;
    oracle::LinkVerdict verdict;
    std::vector<const Cause*> causes;  ///< one for each of the verdict's faults
};

}  // namespace vicinity::check
