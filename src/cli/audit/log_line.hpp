#pragma once

#include <variant>

#include "harness/check/target.hpp"

// One line of a log, as docs/calls.md gives it. Refs are the game's.
namespace vicinity::audit {

/// A game may leave out the parts that it did not ask Detour for.
struct LoggedAnswer {
    enum Part : std::uint8_t {
        value,
        position,
        normal,
        edge,
        cost,
        polygon,
        polygons,
        parents,
        costs,
        points,
        kinds,
        entered,
        segments,
        partial,
        part_count
    };

    model::Answer given;
    std::array<bool, part_count> lacks{};

    /// With the parts that it lacks taken from another answer.
    model::Answer filled_from(const model::Answer& other) const;
};

/// In all that a log can hold, and to within `slack`.
bool are_alike(const model::Answer& a, const model::Answer& b, const check::AnswerParts& parts, double slack);

struct Call {
    const check::Target* target = nullptr;
    model::Question question;
    bool has_start = false;
    bool has_goal = false;
    bool has_own_filter = false;
    std::optional<LoggedAnswer> answer;
};

struct AddTile {
    Tile tile;
    model::Ref ref = 0;
};

struct RemoveTile {
    model::Ref ref = 0;
};

struct SetPolygon {
    model::Ref ref = 0;
    std::optional<std::uint16_t> flags;
    std::optional<std::uint8_t> area;
};

struct Stopped {
    std::string why;
};

struct BadLine {
    std::string why;
};

struct LogLine {
    /// The options are those of a new mesh.
    std::variant<std::monostate, Call, MeshOptions, AddTile, RemoveTile, SetPolygon, Stopped, BadLine> what;
    std::string mesh;
    std::vector<std::string> unread_keys;
};

/// What a line does not say of a call is as in `usual`, whose `max_nodes` is for paths.
LogLine read_log_line(std::string_view text, const model::Question& usual);

}  // namespace vicinity::audit
