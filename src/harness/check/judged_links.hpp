#pragma once

#include "harness/check/verdict.hpp"
#include "harness/oracle/ground.hpp"
#include "harness/oracle/linker.hpp"
#include "harness/subjects/loaded_level.hpp"

namespace vicinity::check {

inline constexpr std::string_view cured_by_mending =
    "Where the audit lists links-exhausted, raise that tile's maxLinkCount: nothing else makes room.\n"
    "Take the cure (docs/cure.md), whose addTile mends links; or query a "
    "vicinity::Mesh.\nWithout code: bake with shorter edges or smaller tiles, and within 65,536 of the "
    "origin.";

inline constexpr Cause missing_link{"missing-link",
                                    "Detour's linker leaves out openings across a tile border: past the "
                                    "fourth on one edge, or once the tile's maxLinkCount runs out.",
                                    cured_by_mending,
                                    true,
                                    false,
                                    "addTile"};

inline constexpr Cause false_link{
    "false-link",
    "Far from the origin, Detour's linker joins polygons that touch only at a corner of their tiles' border.",
    cured_by_mending,
    true,
    false,
    "addTile"};

inline constexpr Cause doubled_link{
    "doubled-link",
    "Before upstream's 16bea738, a connection within one tile is linked twice at its end.",
    cured_by_updating,
    true,
    false,
    "addTile"};

inline constexpr Cause old_landing{
    "old-landing",
    "Before upstream's 54bb0943, a connection lands on a thin polygon that is far above or below it.",
    cured_by_updating,
    true,
    false,
    "addTile"};

/// Twice its area, as a share of its longest side's square.
double plumpness(const oracle::Triangle& triangle);

/// Whether a Detour from before 2019 cannot be trusted with its heights.
bool is_too_thin_for_old_heights(const model::Polygon& polygon);

/// The known causes that a sound subject of this kind has: Detour's linker's, or all of them, or none.
Accepted unavoidable_causes(const subjects::Traits& subject);

/// A subject's links beside the oracle's.
struct JudgedLinks {
    JudgedLinks(const subjects::World& world, std::shared_ptr<const oracle::Linker> model);
    JudgedLinks(const io::Level& level, const subjects::LoadedLevel& loaded);

    /// Takes the links on trust.
    explicit JudgedLinks(const model::Graph& graph) : claimed(graph), verdict{graph} {}

    /// Of a polygon that is present. No link depends on them.
    void set_flags(model::Ref polygon, std::uint16_t flags);

    std::shared_ptr<const oracle::Linker> linker;  ///< null if the links are taken on trust
    model::Graph claimed;
    std::optional<model::Graph> less_false_links;  ///< if it has any
    std::optional<model::Graph> with_twins;        ///< that, as the cure walks it, if it differs
    std::set<model::Ref> lacking_twins;            ///< the polygons where it does
    oracle::LinkVerdict verdict;
    std::vector<const Cause*> causes;  ///< one for each of the verdict's faults
};

}  // namespace vicinity::check
