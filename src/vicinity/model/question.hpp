#pragma once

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

}  // namespace vicinity::model
