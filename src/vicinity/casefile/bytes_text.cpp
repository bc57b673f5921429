#include "vicinity/casefile/bytes_text.hpp"

#include <charconv>

namespace vicinity::casefile {

using model::BytesCase;

namespace {

void read_hex_word(TextScanner& in, std::string& bytes) {
    const std::string_view word = in.peek();
    if (word.size() % 2 != 0 || word.find_first_not_of("0123456789abcdefABCDEF") != std::string_view::npos) {
        in.expected("pairs of hexadecimal digits");
    }
    for (std::size_t i = 0; i < word.size(); i += 2) {
        unsigned char byte = 0;
        std::from_chars(word.data() + i, word.data() + i + 2, byte, 16);
        bytes += static_cast<char>(byte);
    }
    in.take();
}

}  // namespace

BytesCase read_bytes(TextScanner& in) {
    BytesCase body;
    for (; in.accept("hex"); in.next_line()) {
        while (!in.peek().empty()) read_hex_word(in, body.bytes);
    }
    if (in.peek() != "end") in.expected("'hex' or 'end'");
    return body;
}

void write_bytes(TextWriter& out, const BytesCase& body) {
    constexpr std::size_t bytes_in_line = 32;
    constexpr std::size_t bytes_in_word = 4;
    for (std::size_t first = 0; first < body.bytes.size(); first += bytes_in_line) {
        out.put("hex");
        for (std::size_t i = first; i < std::min(first + bytes_in_line, body.bytes.size()); ++i) {
            out.put("{}{:02x}", i % bytes_in_word == 0 ? " " : "", static_cast<unsigned char>(body.bytes[i]));
        }
        out.put("\n");
    }
}

}  // namespace vicinity::casefile
