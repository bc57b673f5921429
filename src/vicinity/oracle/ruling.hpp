#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "vicinity/oracle/ground.hpp"

// What the oracles of the queries that walk have in common.
namespace vicinity::oracle {

using Nodes = std::span<const model::Node* const>;

/// How closely a subject is held to the contract.
struct Strictness {
    /// An error up to this long is passed over, if that is more than the tolerance.
    double noticeable = 0;
    /// Our subjects keep the fine print, which stock Detour does not and no player would miss. Each ruling
    /// says what.
    bool fine_print = true;
    /// Whether a start within the tolerance of its polygon is first moved to the nearest point of it.
    bool moves_start = true;
    /// Whether a ray leaves a steep opening for a level one.
    bool level_first = true;
};

/// The point of its polygon that a start is taken for. None if it stays outside.
std::optional<Spot> start_on(const Ground& ground, const model::Node& start, const model::Point& asked,
                             const Strictness& strictness);

/// What an oracle makes of one answer.
struct Ruling {
    std::optional<std::string> complaint;  ///< one line; none if the answer is right
    double error = 0;                      ///< with a complaint: roughly, the length by which it is off
    bool abstained = false;                ///< some rule was too close to call, and was not applied
    model::WalkAnswer expected;            ///< one right answer, to print and to draw
    std::vector<model::Ref> involved;      ///< the polygons that the right answer depends on, the start first
};

/// How far off an answer on these polygons may be: the tolerance or what is noticeable, and its own rounding.
double slack_on(const Ground& ground, Nodes nodes, const Strictness& strictness);

/// The least slack of whatever is measured from a point of the question.
inline double slack_at(const model::Point& point) {
    return 6 * float_step_at(point);
}

/// A stretch that an answer may give as a wall.
struct Wall : Stretch {
    const model::Node* node = nullptr;
    bool whole = false;     ///< all of an edge that has a length
    bool real = false;      ///< the contract lists it
    bool required = false;  ///< no answer may overlook it
};

/// One longer than `leeway` is required. Without fine print there are also walls with `from` == `to`, at the
/// ends of openings across a border, where rounded limits may leave a sliver.
std::vector<Wall> possible_walls(Ground& ground, const model::Node& node, const model::Question& question,
                                 const Strictness& strictness, double leeway);

/// Their refs, and then those of the polygons that they link to.
std::vector<model::Ref> with_neighbours(Nodes nodes);

struct Fault {
    std::string complaint;
    double error = 0;
};

/// Of an answer to valid arguments: a refusal, or a number that is not finite.
std::optional<Fault> malformed(const model::WalkAnswer& answer);

Ruling with_fault(Ruling ruling, std::optional<Fault> fault);

/// For arguments that must be refused. `start` is null if it is stale.
Ruling rule_on_refusal(const model::Node* start, const model::WalkAnswer& answer);

}  // namespace vicinity::oracle
