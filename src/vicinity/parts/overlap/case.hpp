#pragma once

#include "vicinity/casefile/text_scanner.hpp"
#include "vicinity/casefile/text_writer.hpp"
#include "vicinity/generate/choices.hpp"
#include "vicinity/model/case.hpp"

namespace vicinity::parts {

model::OverlapCase generate_overlap(generate::Choices& choices);
model::OverlapCase read_overlap(casefile::TextScanner& in);
void write_overlap(casefile::TextWriter& out, const model::OverlapCase& pair);

}  // namespace vicinity::parts
