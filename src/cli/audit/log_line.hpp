#pragma once

#include <variant>

#include "cli/audit/logged_answer.hpp"

// One line of a log, as docs/calls.md gives it. Refs are the game's.
namespace vicinity::audit {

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
    bool is_of_change = false;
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
