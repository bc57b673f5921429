#pragma once

#include "vicinity/generate/question_site.hpp"
#include "vicinity/model/case.hpp"

// Byte format 2. Users' crash files and corpora are read through this folder, so what it makes of given bytes
// is frozen: a change of meaning needs a new version beside this one.
namespace vicinity::generate::v2 {

model::WorldCase generate_world(Choices& choices, QuestionGenerator generate_question);

}  // namespace vicinity::generate::v2
