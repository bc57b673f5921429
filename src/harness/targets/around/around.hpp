#pragma once

#include "harness/generate/questions.hpp"
#include "harness/oracle/ruling.hpp"

namespace vicinity::oracle {

Ruling rule_on_around(const Inquiry& inquiry);

/// What rounding leaves open about the rim of a disc or a shape.
enum class Reach : std::uint8_t { surely, perhaps };

/// The polygons whose portals the disc reaches, from the start, connections too. With a `shape`, that
/// instead.
std::vector<model::Found> flood_of(const Inquiry& inquiry, Reach reach, const model::Outline& shape = {});

}  // namespace vicinity::oracle

namespace vicinity::around {

model::Question generate_question(const generate::QuestionSite& site);

}  // namespace vicinity::around
