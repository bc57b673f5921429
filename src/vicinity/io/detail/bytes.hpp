#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include "vicinity/core/detail/floats.hpp"

namespace vicinity::io::detail {

using Bytes = std::span<const std::byte>;

/// Reads unaligned values in one byte order. Past the end it gives zeros, so no slip of a caller overreads.
class ByteReader {
public:
    ByteReader(Bytes data, std::endian order, std::size_t offset = 0)
        : rest_(data), swapped_(order != std::endian::native) {
        skip(offset);
    }

    template <class T>
        requires std::is_arithmetic_v<T>
    T read() {
        std::array<std::byte, sizeof(T)> bytes{};
        if (rest_.size() >= sizeof(T)) std::memcpy(bytes.data(), rest_.data(), sizeof(T));
        skip(sizeof(T));
        if (swapped_) std::reverse(bytes.begin(), bytes.end());
        return vicinity::detail::bits_as<T>(bytes);
    }

    /// Reads each field in turn, at the width of its type.
    template <class... T>
    void read_into(T&... fields) {
        ((fields = read<T>()), ...);
    }

    void skip(std::size_t count) { rest_ = rest_.subspan(std::min(count, rest_.size())); }
    Bytes rest() const { return rest_; }

private:
    Bytes rest_;
    bool swapped_;
};

/// The byte order in which `magic` stands at `offset`, if it does.
inline std::optional<std::endian> find_magic(Bytes data, std::uint32_t magic, std::size_t offset = 0) {
    for (const std::endian order : {std::endian::little, std::endian::big}) {
        if (ByteReader(data, order, offset).read<std::uint32_t>() == magic) return order;
    }
    return std::nullopt;
}

/// Appends each field in native byte order, at the width of its type.
template <class... T>
    requires(std::is_arithmetic_v<T> && ...)
void append(std::vector<std::byte>& out, T... fields) {
    std::size_t at = out.size();
    out.resize(at + (sizeof(T) + ...));
    ((std::memcpy(out.data() + at, &fields, sizeof(T)), at += sizeof(T)), ...);
}

}  // namespace vicinity::io::detail
