#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <optional>
#include <span>
#include <string_view>

#include "harness/model/point.hpp"

namespace vicinity::model {

/// As a buffer's or a pool's size: room for the whole answer.
inline constexpr std::uint32_t unlimited = 0xffffffff;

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
    std::array<std::optional<Option::Value>, 4> options;
    /// It begins with the start. No case stores it: `check::Query::complete` works it out.
    std::vector<Ref> corridor;
    /// Nor this: an audit seeks the corridor no farther from the centre, along x or z.
    float corridor_reach = std::numeric_limits<float>::infinity();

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
                all.options};
    }
};

enum RayOption : std::uint8_t { costs };
inline constexpr std::array<Option, 1> ray_options{
    {{"costs", "Sum its cost, with each area costing 1 more than its number"}}};

/// By area. Empty if none are asked for.
inline std::span<const float> costs_of(const Question& ray) {
    static constexpr auto all = [] {
        std::array<float, 64> made{};
        std::iota(made.begin(), made.end(), 1.0F);
        return made;
    }();
    return std::span(all).first(ray.options[costs] ? all.size() : 0);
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

}  // namespace vicinity::model
