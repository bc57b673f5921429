#pragma once

#include "vicinity/casefile/text_scanner.hpp"
#include "vicinity/casefile/text_writer.hpp"
#include "vicinity/generate/choices.hpp"
#include "vicinity/model/case.hpp"

namespace vicinity::parts {

model::PoolCase generate_pool(generate::Choices& choices);
model::PoolCase read_pool(casefile::TextScanner& in);
void write_pool(casefile::TextWriter& out, const model::PoolCase& pool);

}  // namespace vicinity::parts
