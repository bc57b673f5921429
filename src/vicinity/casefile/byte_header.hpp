#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace vicinity::casefile {

/// What a fuzzer's input starts with. The rest of it is choices for that target's generator.
struct ByteHeader {
    static constexpr std::size_t size = 4;
    static constexpr std::string_view magic = "\x89V";  ///< no UTF-8 text starts like this

    std::uint8_t version = 1;
    std::uint8_t target = 0;  ///< its number in the table

    static std::optional<ByteHeader> of(std::string_view bytes) {
        if (bytes.size() < size || !bytes.starts_with(magic)) return std::nullopt;
        return ByteHeader{static_cast<std::uint8_t>(bytes[2]), static_cast<std::uint8_t>(bytes[3])};
    }

    std::string bytes() const {
        return std::string(magic) + static_cast<char>(version) + static_cast<char>(target);
    }
};

}  // namespace vicinity::casefile
