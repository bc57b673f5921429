#pragma once

#include <cstdint>

#include "vicinity/generate/choices.hpp"
#include "vicinity/model/question.hpp"
#include "vicinity/model/tile.hpp"

namespace vicinity::generate {

/// Where a world's generator wants a question asked. The query makes the question.
struct QuestionSite {
    Choices& choices;
    unsigned version;  ///< of the byte format
    const model::Tile& tile;
    std::uint32_t polygon;  ///< the start: ground, a connection, or past both
    double scale;           ///< a cell of the tile grid is 8 times this wide
    bool with_flags;
};

using QuestionGenerator = model::Question (*)(const QuestionSite& site);

}  // namespace vicinity::generate
