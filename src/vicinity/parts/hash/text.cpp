#include "vicinity/parts/hash/case.hpp"

namespace vicinity::parts {

using namespace casefile;
using namespace model;

HashCase read_hash(TextScanner& in) {
    HashCase hash;
    for (; in.accept("value"); in.next_line()) hash.values.push_back(in.whole<std::uint64_t>("a value"));
    if (in.peek() != "end") in.expected("'value' or 'end'");
    return hash;
}

void write_hash(TextWriter& out, const HashCase& hash) {
    for (const std::uint64_t value : hash.values) out.put("value {:#x}\n", value);
}

}  // namespace vicinity::parts
