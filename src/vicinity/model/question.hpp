#pragma once

#include <algorithm>
#include <cstdint>

#include "vicinity/model/point.hpp"

namespace vicinity::model {

/// As a buffer's or a pool's size: room for the whole answer.
inline constexpr std::uint32_t unlimited = 0xffffffff;

/// The arguments of one call of a query. Each query reads those that it takes.
struct Question {
    Ref start = 0;
    Point centre;
    float radius = 0;
    std::uint16_t include = 0xffff;
    std::uint16_t exclude = 0;
    std::uint32_t max_results = unlimited;
    std::uint32_t max_nodes = unlimited;  ///< at least 1
    Point end;                            ///< of a move, which starts at `centre`
    bool with_openings = false;           ///< whether they are listed beside the walls
    std::uint32_t moves = 1;              ///< more make a walk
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
    std::uint32_t least_results = 0;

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
                (moves ? all : none).moves};
    }
};

}  // namespace vicinity::model
