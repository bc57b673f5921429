#pragma once

#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <string_view>

namespace vicinity::generate {

/// Decisions read from bytes, one byte each where that is enough, so that mutating or dropping a byte makes
/// a small change. A zero or missing byte is the simplest choice.
///
/// Saved cases depend on every draw and on their order. Never put two draws in one expression, except between
/// braces: compilers differ on which comes first.
class Choices {
public:
    explicit Choices(std::string_view bytes) : bytes_(bytes) {}

    std::uint64_t bits(unsigned byte_count) {
        std::uint64_t value = 0;
        for (unsigned i = 0; i < byte_count && next_ < bytes_.size(); ++i)
            value |= std::uint64_t{static_cast<std::uint8_t>(bytes_[next_++])} << 8 * i;
        return value;
    }

    /// 0 to `count` - 1.
    unsigned below(std::size_t count) { return static_cast<unsigned>(bits(count > 256 ? 2 : 1) % count); }

    /// 0, -1, 1, -2 and so on, out to `reach` either way.
    int around_zero(unsigned reach) {
        const auto value = static_cast<int>(below(2 * reach + 1));
        return value % 2 == 0 ? value / 2 : -(value + 1) / 2;
    }

    bool one_in(unsigned count) { return below(count) == count - 1; }

    template <class T>
    T pick(std::initializer_list<T> options) {
        return options.begin()[below(options.size())];
    }

    bool used_up() const { return next_ == bytes_.size(); }

private:
    std::string_view bytes_;
    std::size_t next_ = 0;
};

/// The float that lies `steps` floats from `value`, or the nearest finite one.
inline float nudged(float value, int steps) {
    constexpr float largest = std::numeric_limits<float>::max();
    for (int i = 0; i < std::abs(steps); ++i) value = std::nextafter(value, steps < 0 ? -largest : largest);
    return value;
}

}  // namespace vicinity::generate
