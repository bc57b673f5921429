#pragma once

#include "harness/check/runner.hpp"
#include "harness/model/shapes.hpp"

// The step after the oracle: which of stock's faults a violation is. A target's own causes are in its folder.
namespace vicinity::check {

using model::Node;
using model::Question;
using oracle::Opening;
using oracle::OpeningEnds;
using oracle::Spot;

inline constexpr Cause overflow{
    "overflow",
    "A radius or a coordinate past 10^18 overflows when it is squared, and the answer is not a number."};

inline constexpr Cause mirrored_polygon{
    "mirrored-polygon",
    "A polygon that is wound against Detour's way, or has no area, turns paths and rays inside out."};

inline constexpr Cause dented_polygon{
    "dented-polygon",
    "A polygon is concave, if only by rounding, so an edge's line cuts it. Rays stop at that line, and paths "
    "pass through walls."};

inline constexpr Cause rough_height{
    "rough-height", "On a sliver of the detail mesh, rounding gives the height of some other part of it."};

inline constexpr Cause old_height{"old-height",
                                  "Before upstream's 54bb0943, a height is far off on a thin triangle or "
                                  "beside a connection, and is given a little outside the polygon.",
                                  cured_by_updating};

inline constexpr Cause unflagged_rim{"unflagged-rim",
                                     "Edges on the rim of a detail mesh are not flagged so. The closest "
                                     "point lies on another, or with none flagged, Detour crashes.",
                                     "Pass the tile through vicinity::io::write_tile, which flags them where "
                                     "none is; or bake again with a current Recast."};

inline constexpr Cause just_full{"just-full",
                                 "A buffer that just holds the whole answer is flagged as too small.",
                                 "Give it room for one more."};

/// Not a cause: stock's rounding may have decided. It counts as an abstention, and only a Detour can have it.
inline constexpr Cause no_verdict{};

/// Stock takes a polygon for all that lies to the right of its edges' lines. Null if that is the polygon.
const Cause* cause_in_shape(const model::Node& node, double slack);

/// Whether it is wound against Detour's way, or has no area to tell by.
bool is_mirrored(const model::Node& node);

/// An answer of a Detour that is wrong on its own links too.
struct Wrong {
    Runner& runner;
    const model::Question& question;
    const model::Answer& answer;
    oracle::Ruling ruling;              ///< with the start and the floors as stock takes them
    double slack;                       ///< how far off a position may be, at the least
    std::vector<model::Ref>& involved;  ///< what a case that is cut out of a level keeps

    subjects::Era era() const { return runner.world.traits().era; }

    oracle::Inquiry inquiry_without(std::initializer_list<oracle::Rule> rules) const {
        oracle::Strictness strictness = runner.strictness;
        for (const oracle::Rule rule : rules) strictness = strictness.without(rule);
        return runner.inquiry(runner.link_sets().back(), question, answer, strictness);
    }
    oracle::Ruling rule_without(std::initializer_list<oracle::Rule> rules) const {
        return runner.query.oracle(inquiry_without(rules));
    }

    oracle::Ground& ground(oracle::OpeningEnds ends = oracle::OpeningEnds::shared) const {
        return runner.link_sets().back().ground(ends);
    }

    /// If links are read in one of stock's ways.
    oracle::Ruling rule_as_stock(oracle::OpeningEnds ends) const {
        const oracle::Strictness strictness =
            runner.strictness.without(oracle::Rule::moved_start).without(oracle::Rule::level_first);
        return runner.rule(runner.link_sets().back(), question, answer, strictness, ends);
    }
};

/// Whether a Detour from before 2019 cannot be trusted with the heights of this ground polygon.
bool is_too_thin_for_era(const Wrong& wrong, const model::Node& node);

/// Of a point on the polygon that breaks `Rule::height`.
const Cause* cause_of_height(const Wrong& wrong, const model::Node& node, const oracle::Violation& violation);

/// For the queries that find a closest point.
const Cause* cause_of_crash_on_rim(const Runner& runner, const Judgement& judged, bool hung);

/// Why an answer breaks a rule on the right links. It is held to the contract on the subject's own links, and
/// then, if it is a Detour's, to what stock's faults could make of it. Null if it is not wrong after all.
const Cause* explain_on_ground(Runner& runner, Judgement& judged);

}  // namespace vicinity::check
