#pragma once

#include "vicinity/casefile/world_text.hpp"
#include "vicinity/generate/question_site.hpp"

// How a question to the neighbourhood search is made, and written in a case.
namespace vicinity::neighbourhood {

model::Question generate_question(const generate::QuestionSite& site);

model::Ask read_ask(casefile::TextScanner& in, const casefile::TileIds& added);
void write_ask(casefile::TextWriter& out, const model::Ask& ask);

}  // namespace vicinity::neighbourhood
