#pragma once

#include "vicinity/casefile/text_scanner.hpp"
#include "vicinity/casefile/text_writer.hpp"
#include "vicinity/generate/choices.hpp"
#include "vicinity/model/case.hpp"

namespace vicinity::parts {

model::HashCase generate_hash(generate::Choices& choices);
model::HashCase read_hash(casefile::TextScanner& in);
void write_hash(casefile::TextWriter& out, const model::HashCase& hash);

}  // namespace vicinity::parts
