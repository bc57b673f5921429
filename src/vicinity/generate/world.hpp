#pragma once

#include "vicinity/generate/v1/world.hpp"
#include "vicinity/generate/v2/world.hpp"

namespace vicinity::generate {

inline constexpr unsigned newest_world_version = 3;

/// Version 3 goes on from the world of version 2.
inline model::WorldCase generate_world(Choices& choices, unsigned version,
                                       QuestionGenerator generate_question) {
    return version == 1 ? v1::generate_world(choices, generate_question)
                        : v2::generate_world(choices, generate_question);
}

}  // namespace vicinity::generate
