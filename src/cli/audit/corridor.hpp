#pragma once

#include "harness/check/target.hpp"
#include "harness/subjects/loaded_level.hpp"

namespace vicinity::audit {

/// Ground ends an agent's radius short of each wall, and a goal in that strip is as good as reached.
float margin_of(const io::Level& level);

/// Gives a question that needs a corridor, and has none, one that leads to its end, however far; or else as
/// near as it can come. Says how it falls short. `mesh` has the file's refs, and the rest the subject's.
std::vector<std::string> find_corridor(const check::Query& query, const Mesh& mesh, float margin,
                                       const subjects::Numbering& numbering, const model::Graph& graph,
                                       model::Question& question);

}  // namespace vicinity::audit
