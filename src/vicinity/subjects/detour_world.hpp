#pragma once

#include "vicinity/subjects/subject.hpp"

namespace vicinity::subjects {

std::unique_ptr<World> make_detour_world(const Traits& traits, const MeshOptions& fitted);

}  // namespace vicinity::subjects
