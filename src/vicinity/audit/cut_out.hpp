#pragma once

#include <string>

#include "vicinity/check/target.hpp"
#include "vicinity/subjects/loaded_level.hpp"

namespace vicinity::audit {

/// Cuts small text cases out of a level. Each is empty if no part of the level fails with that cause.
struct CaseCutter {
    /// `polygons` are those that the question's answers depend on.
    std::string around_question(const model::Question& question, const std::vector<model::Ref>& polygons,
                                const check::Cause& cause) const;

    /// For a fault in adding or linking `level.tiles[index]`.
    std::string around_tile(std::size_t index, const check::Cause& cause) const;

    const io::Level& level;
    const subjects::Numbering& numbering;
    const check::TargetRow& target;
    const subjects::Subject& subject;
};

}  // namespace vicinity::audit
