#pragma once

#include "vicinity/casefile/text_scanner.hpp"
#include "vicinity/casefile/text_writer.hpp"
#include "vicinity/model/case.hpp"

// The text of a parser's input: its bytes in hexadecimal.
namespace vicinity::casefile {

model::BytesCase read_bytes(TextScanner& in);
void write_bytes(TextWriter& out, const model::BytesCase& body);

}  // namespace vicinity::casefile
