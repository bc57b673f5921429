#pragma once

#include "vicinity/generate/question_site.hpp"
#include "vicinity/model/case.hpp"

// Byte format 1. Users' crash files and corpora are read through it, so what it makes of given bytes is
// frozen: a change of meaning needs a new version beside this one.
namespace vicinity::generate::v1 {

model::WorldCase generate_world(Choices& choices, QuestionGenerator generate_question);

/// In the polygon, on a corner of it, or a few units from one.
model::Point point_near(Choices& choices, const model::Outline& corners, double scale);

}  // namespace vicinity::generate::v1
