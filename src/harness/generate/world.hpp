#pragma once

#include "harness/generate/questions.hpp"

// A generator for each version of the byte format. Users' crash files and corpora are read through them, so
// what each makes of given bytes is frozen: a change of meaning needs a new version.
namespace vicinity::generate {

inline constexpr unsigned newest_world_version = 3;

namespace v1 {
model::WorldCase generate_world(Choices& choices, QuestionGenerator generate_question);

/// In the polygon, on a corner of it, or a few units from one.
model::Point point_near(Choices& choices, const model::Outline& corners, double scale);
}  // namespace v1

namespace v2 {
model::WorldCase generate_world(Choices& choices, QuestionGenerator generate_question);
}

/// A world of version 2, asked as games ask.
namespace v3 {
/// Its choices come before the world's, which may use up all the rest.
std::string take_habits(Choices& choices);

/// Starts beside the mesh and on connections, goals above and below, tiny buffers, and floors under ledges.
void apply_habits(const std::string& habits, const model::Arguments& arguments, model::WorldCase& world);

/// For the queries that search, whose own version 1 it is: a maze, or a world of version 2. Either has hills,
/// BV trees, areas and goals.
model::WorldCase generate_search_world(Choices& choices, const model::Arguments& arguments,
                                       QuestionGenerator generate_question);
}  // namespace v3

}  // namespace vicinity::generate
