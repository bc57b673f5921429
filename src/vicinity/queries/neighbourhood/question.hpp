#pragma once

#include "vicinity/generate/question_site.hpp"

namespace vicinity::neighbourhood {

model::Question generate_question(const generate::QuestionSite& site);

}  // namespace vicinity::neighbourhood
