#pragma once

#include <cstdint>
#include <optional>

#include "vicinity/generate/choices.hpp"
#include "vicinity/model/question.hpp"
#include "vicinity/model/tile.hpp"

namespace vicinity::generate {

/// A point, and how far from it something of the mesh lies, to within a float step.
struct NearTie {
    model::Point centre;
    float distance = 0;
};

/// Where a world's generator wants a question asked. The query makes the question.
struct QuestionSite {
    Choices& choices;
    const model::Tile& tile;
    std::uint32_t polygon;  ///< the start: ground, a connection, or past both
    double scale;           ///< a cell of the tile grid is 8 times this wide
    bool with_flags;
    bool with_ties = true;       ///< whether to look for values at which rounding would decide
    std::optional<NearTie> tie;  ///< to ask from, if the world has made one; never in version 1
};

using QuestionGenerator = model::Question (*)(const QuestionSite& site);

}  // namespace vicinity::generate
