#pragma once

#include <string>

#include "vicinity/generate/choices.hpp"
#include "vicinity/model/case.hpp"

// Byte format 3: a world of version 2, asked as games ask. What it makes of given bytes is frozen.
namespace vicinity::generate::v3 {

/// Its choices come before the world's, which may use up all the rest.
std::string take_habits(Choices& choices);

/// Starts beside the mesh and on connections, goals above and below, tiny buffers, and floors under ledges.
void apply_habits(const std::string& habits, const model::Arguments& arguments, model::WorldCase& world);

}  // namespace vicinity::generate::v3
