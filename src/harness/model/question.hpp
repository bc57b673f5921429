#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <numbers>
#include <numeric>
#include <optional>
#include <span>
#include <string_view>

#include "harness/model/point.hpp"

namespace vicinity::model {

/// As a buffer's or a pool's size: room for the whole answer.
inline constexpr std::uint32_t unlimited = 0xffffffff;

/// With fewer, Detour's pool has no bucket, and crashes.
inline constexpr std::uint32_t least_detour_nodes = 4;
inline constexpr std::uint32_t most_detour_nodes = 65535;

/// An argument that one query declares for itself. Text cases and the command take it by its name.
struct Option {
    enum class Kind : std::uint8_t { flag, whole, word, point };
    struct Value {
        std::uint32_t number = 0;  ///< of a word, its index
        Point point;
        friend bool operator==(const Value&, const Value&) = default;
    };

    std::string_view name;
    std::string_view help;
    Kind kind = Kind::flag;
    std::span<const std::string_view> words;
    bool needs_no_place = false;  ///< with it, the query has no centre
};

/// The arguments of one call of a query. Each query reads those that it takes.
struct Question {
    Ref start = 0;
    Point centre;
    float radius = 0;
    std::uint16_t include = 0xffff;
    std::uint16_t exclude = 0;
    std::uint32_t max_results = unlimited;
    std::uint32_t max_nodes = unlimited;  ///< at least 1
    Point end;                            ///< of a move, a ray or a path, which starts at `centre`
    bool with_openings = false;           ///< whether they are listed beside the walls
    std::uint32_t moves = 1;              ///< more make a walk
    /// In the order of `Arguments::options`.
    std::array<std::optional<Option::Value>, 5> options;
    /// It begins with the start. No case stores it: `check::Query::complete` works it out.
    std::vector<Ref> corridor;
    /// Nor this: an audit seeks the corridor no farther from the centre, along x or z.
    float corridor_reach = std::numeric_limits<float>::infinity();

    Ref goal = 0;
    Point extents;             ///< half the sides of a box around the centre
    bool interrupted = false;  ///< a sliced search goes on after the changes that follow it
    /// A game's own, for all 64 areas, in place of those that `costs` gives. No case stores them.
    std::vector<float> area_costs;

    bool passes(std::uint16_t flags) const { return (flags & include) != 0 && (flags & exclude) == 0; }
    friend bool operator==(const Question&, const Question&) = default;
};

/// Which of a question's arguments a query takes, beside its start.
struct Arguments {
    bool centre = false;
    bool radius = false;
    bool end = false;
    bool filter = false;
    bool max_results = false;
    bool max_nodes = false;
    bool with_openings = false;
    bool moves = false;
    bool corridor = false;
    std::uint32_t least_results = 0;
    std::span<const Option> options;
    bool goal = false;
    bool needs_goal = false;
    bool extents = false;

    /// The question with its other arguments at their defaults.
    Question only(const Question& all) const {
        const Question none;
        return {all.start,
                (centre ? all : none).centre,
                (radius ? all : none).radius,
                (filter ? all : none).include,
                (filter ? all : none).exclude,
                std::max((max_results ? all : none).max_results, least_results),
                (max_nodes ? all : none).max_nodes,
                (end ? all : none).end,
                (with_openings ? all : none).with_openings,
                (moves ? all : none).moves,
                all.options,
                {},
                none.corridor_reach,
                (goal ? all : none).goal,
                (extents ? all : none).extents,
                needs_goal && all.interrupted};
    }
};

/// It comes first in each query that has it.
enum CostOption : std::uint8_t { costs };
inline constexpr Option costs_option{"costs", "Count costs, with each area costing 1 more than its number"};
inline constexpr std::array ray_options{costs_option};

inline bool takes_costs(const Arguments& taken) {
    return !taken.options.empty() && taken.options[costs].name == costs_option.name;
}

/// Those that are not given are 1.
inline void set_area_costs(Question& question, std::vector<float> given) {
    given.resize(64, 1);
    question.area_costs = std::move(given);
    question.options[costs] = Option::Value{};
}

/// By area. Empty if none are asked for.
inline std::span<const float> costs_of(const Question& asked) {
    static constexpr auto all = [] {
        std::array<float, 64> made{};
        std::iota(made.begin(), made.end(), 1.0F);
        return made;
    }();
    if (!asked.options[costs]) return {};
    return asked.area_costs.empty() ? std::span(all) : std::span<const float>(asked.area_costs);
}

/// Numbered as in Detour.
enum class Crossings : std::uint8_t { none, areas, all };
inline constexpr std::array<std::string_view, 2> crossing_words{"areas", "all"};

enum StraightOption : std::uint8_t { crossings, via, stale };
inline constexpr std::array<Option, 3> straight_options{{
    {"crossings", "Add points at these openings", Option::Kind::word, crossing_words},
    {"via", "Lead the corridor past this point", Option::Kind::point},
    {"stale", "Make the corridor's Nth ref stale, counting from 0", Option::Kind::whole},
}};

inline Crossings crossings_of(const Question& path) {
    return static_cast<Crossings>(path.options[crossings] ? path.options[crossings]->number + 1 : 0);
}

enum NearestOption : std::uint8_t { list, closest };
inline constexpr std::array<std::string_view, 2> closest_words{"detail", "outline"};
inline constexpr std::array<Option, 2> nearest_options{{
    {"list", "List every polygon in the box"},
    {"closest", "Give the start polygon's closest point, on its detail mesh or its outline",
     Option::Kind::word, closest_words},
}};

inline bool is_on_outline(const Question& nearest) {
    return !nearest.options[list] && nearest.options[closest] && nearest.options[closest]->number == 1;
}

enum PathOption : std::uint8_t { slice = 1, any_angle, stop, prepared };
inline constexpr std::array<std::string_view, 2> stop_words{"nearest", "along"};
inline constexpr std::array<Option, 5> path_options{{
    costs_option,
    {"slice", "Search in slices of N iterations", Option::Kind::whole},
    {"any-angle", "Search in slices, and take shortcuts by rays"},
    {"stop", "Finish after one slice: nearest the goal, or farthest along an older corridor",
     Option::Kind::word, stop_words},
    {"prepared", "Search by landmarks, on our own mesh"},
}};

inline bool is_sliced(const Question& path) {
    return path.options[slice] || path.options[any_angle] || path.options[stop] || path.interrupted;
}

/// Our own searches have no slices, and no closest point of a given polygon.
inline bool only_detour_has(std::string_view query, const Question& asked) {
    return query == "path" ? is_sliced(asked)
                           : query == "nearest" && !asked.options[list] && asked.options[closest];
}

enum AroundOption : std::uint8_t { corners = 1 };
inline constexpr std::uint32_t most_shape_corners = 12;
inline constexpr std::array<Option, 2> around_options{
    {costs_option,
     {"corners", "Flood a regular shape of 3 to 12 corners, and not a disc", Option::Kind::whole}}};

/// In Detour's winding, with its corners on the circle and one side along z.
inline Outline shape_of(const Question& around) {
    Outline shape(std::clamp(around.options[corners]->number, 3U, most_shape_corners));
    for (std::size_t i = 0; i < shape.size(); ++i) {
        const double angle =
            std::numbers::pi * static_cast<double>(2 * i + 1) / static_cast<double>(shape.size());
        shape[i] = {around.centre.x + around.radius * static_cast<float>(std::cos(angle)), around.centre.y,
                    around.centre.z - around.radius * static_cast<float>(std::sin(angle))};
    }
    return shape;
}

enum RandomOption : std::uint8_t { anywhere, seed, draws, extremes };
inline constexpr std::array<Option, 4> random_options{{
    {"anywhere", "Draw from the whole level, and not around a circle", Option::Kind::flag, {}, true},
    {"seed", "Of the random numbers [1]", Option::Kind::whole},
    {"draws", "How many points, up to 10000 [1]", Option::Kind::whole},
    {"extremes", "Make half of the random numbers 0, or the last below 1"},
}};

inline std::uint32_t draws_of(const Question& random) {
    return random.options[draws] ? std::clamp(random.options[draws]->number, 1U, 10000U) : 1;
}

}  // namespace vicinity::model
