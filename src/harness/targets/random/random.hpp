#pragma once

#include "harness/generate/questions.hpp"
#include "harness/oracle/ruling.hpp"

namespace vicinity::oracle {

/// A draw for which `is_excused` holds is left out.
Ruling rule_on_random(const Inquiry& inquiry,
                      const std::function<bool(const model::Waypoint&)>& is_excused = {});

}  // namespace vicinity::oracle

namespace vicinity::random {

model::Question generate_question(const generate::QuestionSite& site);

}  // namespace vicinity::random
