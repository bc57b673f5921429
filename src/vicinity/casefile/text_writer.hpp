#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <string_view>

#include "vicinity/model/point.hpp"

namespace vicinity::casefile {

/// fmt prints a float as the shortest decimal that reads back the same, in any locale.
inline std::string spelt(const model::Point& point) {
    return fmt::format("{} {} {}", point.x, point.y, point.z);
}

/// Gathers a case's lines, and the oldest version of the format that has them all.
class TextWriter {
public:
    template <class... Values>
    void put(fmt::format_string<Values...> format, Values&&... values) {
        text_ += fmt::format(format, std::forward<Values>(values)...);
    }

    void put_flags(std::string_view key, std::uint64_t bits, std::uint64_t default_bits) {
        if (bits != default_bits) put(" {} {:#x}", key, bits);
    }

    void require_version(unsigned version) { version_ = std::max(version_, version); }
    unsigned version() const { return version_; }
    const std::string& text() const { return text_; }

private:
    std::string text_;
    unsigned version_ = 1;
};

}  // namespace vicinity::casefile
