#pragma once

#include <string>

#include "harness/oracle/ground.hpp"
#include "harness/oracle/reference_search.hpp"

// What the queries' oracles have in common. They say what is right, and nothing of why a subject is wrong.
namespace vicinity::oracle {

using Nodes = std::span<const model::Node* const>;

/// The rules of the contract, by what they are about.
enum class Rule : std::uint8_t {
    well_formed,  ///< it holds on any ground, even where the contract is otherwise silent
    status,       ///< a refusal, a flag, or a count of results
    place,        ///< of a point or a wall, or a distance
    height,
    normal,
    cost,
    polygons,  ///< which they are, and in what order
    linked,    ///< each to the next, in a corridor
    chain_of_parents,
    even_spread,  ///< of random points

    // The rest can be waived. They change an answer within the tolerance, or only where it has a choice.
    exact_numbers,      ///< good to a few float steps, or bit for bit
    exact_walls,        ///< no wall is a sliver or reversed, and none is too short to list
    exact_order,        ///< among ties
    exact_flags,        ///< of a buffer that is just full, and of points that merge
    exact_normals,      ///< on a wall itself, and at its corner
    grazing,            ///< a ray may start on a wall, run along it, or brush its corner
    no_needless_point,  ///< none is repeated, and the line turns at each
    moved_start,        ///< one within the tolerance of its polygon is first moved onto it
    level_first,        ///< a ray leaves a steep opening for a level one

    // And of the queries that search.
    shortest,       ///< no other corridor is much cheaper
    no_repeat,      ///< of a polygon in a corridor
    no_stale_ref,   ///< in a corridor that was sought while tiles went
    just_full,      ///< a buffer that holds the whole answer is not too small
    every_link,     ///< of several to one neighbour, any may be in reach
    tiles_by_area,  ///< and not each as often as the others
};

/// How closely an answer is held to the contract.
struct Strictness {
    double noticeable = 0;  ///< an error up to this long is passed over, if that is more than the tolerance
    std::uint32_t waived = 0;

    static constexpr std::uint32_t bit_of(Rule rule) { return 1U << static_cast<unsigned>(rule); }
    constexpr bool keeps(Rule rule) const { return (waived & bit_of(rule)) == 0; }
    constexpr Strictness without(Rule rule) const { return {noticeable, waived | bit_of(rule)}; }

    /// From `exact_numbers` to `no_needless_point` are waived. An answer is then right if it holds for the
    /// ground grown or shrunk by the tolerance.
    constexpr Strictness by_bounds() const {
        return {noticeable, waived | (bit_of(Rule::moved_start) - bit_of(Rule::exact_numbers))};
    }
};

struct Violation {
    Rule rule;
    std::string complaint;  ///< one line
    double error = 0;       ///< roughly, the length by which the answer is off
    model::Point at;        ///< a point whose height is wrong
};

using Broken = std::optional<Violation>;

/// What an audit sums up of a path. Costs are 0 unless it reached its goal.
struct RouteFigures {
    bool is_reachable = false;
    std::size_t nodes = 0;
    double cost = 0;
    double least_cost = 0;
};

/// What an oracle makes of one answer.
struct Ruling {
    Broken violation;                  ///< none if the answer is right
    bool abstained = false;            ///< some rule was too close to call, and was not applied
    model::Answer expected;            ///< one right answer, to print and to draw
    std::vector<model::Ref> involved;  ///< the polygons that the right answer depends on, the start first
    /// Only `Rule::well_formed` binds here. The question and the ground decide that, and never the answer.
    bool is_past_contract = false;
    std::vector<model::Visit> visits;  ///< of a search
    std::optional<RouteFigures> route;
};

class Linker;

/// What else the oracles of the queries that search are told.
struct Context {
    const Linker* linker = nullptr;
    const model::Graph* claimed = nullptr;  ///< the subject's own links
    const model::Graph* before = nullptr;   ///< those when an interrupted search began
    const model::Answer* whole = nullptr;   ///< its answer with room for all, in one slice, if that was asked
};

/// What an oracle is asked: whether this answer is right.
struct Inquiry {
    Ground& ground;
    const model::Question& question;
    const model::Answer& answer;
    Strictness strictness;
    bool has_detours_arguments = false;  ///< where the contract differs by them
    ReferenceSearch* search = nullptr;   ///< on the same mesh
    Context context;
    const model::Node* start = ground.graph().find(question.start);

    bool keeps(Rule rule) const { return strictness.keeps(rule); }

    const model::Answer& whole() const { return context.whole != nullptr ? *context.whole : answer; }

    bool must_be_refused() const {
        return start == nullptr || !is_finite(question.centre) || !is_finite(question.end) ||
               !is_radius(question.radius);
    }

    Ruling rule_on_refusal() const;

    /// Of an answer to valid arguments: a refusal, or a number that is not finite.
    Broken malformed() const;
};

/// The point of its polygon that a start is taken for. None if it stays outside.
std::optional<Spot> start_on(const Ground& ground, const model::Node& start, const model::Point& asked,
                             const Strictness& strictness);

/// How far off an answer on these polygons may be: the tolerance or what is noticeable, and its own rounding.
double slack_on(const Ground& ground, Nodes nodes, const Strictness& strictness);

/// The least slack of whatever is measured from a point of the question.
inline double slack_at(const model::Point& point) {
    return 6 * float_step_at(point);
}

/// What is wrong with a point's height, if it is not that of the triangles within `leeway` of it.
Broken off_surface(const std::vector<Triangle>& triangles, const model::Point& point, double leeway);

/// A stretch that an answer may give as a wall.
struct Wall : Stretch {
    const model::Node* node = nullptr;
    bool whole = false;     ///< all of an edge that has a length
    bool real = false;      ///< the contract lists it
    bool required = false;  ///< no answer may overlook it
};

/// One longer than `leeway` is required. Without `Rule::exact_walls` there are also walls with `from` ==
/// `to`, at the ends of openings across a border, where rounded limits may leave a sliver.
std::vector<Wall> possible_walls(Ground& ground, const model::Node& node, const model::Question& question,
                                 const Strictness& strictness, double leeway);

/// Their refs, and then those of the polygons that they link to.
std::vector<model::Ref> with_neighbours(Nodes nodes);

}  // namespace vicinity::oracle
