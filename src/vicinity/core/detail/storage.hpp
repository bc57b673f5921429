#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <type_traits>
#include <vector>

namespace vicinity::detail {

/// Costs nothing to make: its plain elements hold no value until they are written.
template <class T, std::size_t Extent>
struct UnwrittenArray : std::array<T, Extent> {
    constexpr UnwrittenArray() noexcept {
        if (!std::is_constant_evaluated()) return;
        for (T& each : *this) each = {};
    }
};

/// An array on the heap or, given an extent, in place: for those who may not allocate even once.
template <class T, std::size_t Extent>
using Storage = std::conditional_t<Extent == std::dynamic_extent, std::vector<T>, std::array<T, Extent>>;

/// The same, for elements that are always written before they are read.
template <class T, std::size_t Extent>
using UnwrittenStorage =
    std::conditional_t<Extent == std::dynamic_extent, std::vector<T>, UnwrittenArray<T, Extent>>;

/// The extent of an array whose length follows from another's.
template <class Rule>
constexpr std::size_t derived_extent(std::size_t extent, Rule rule) {
    return extent == std::dynamic_extent ? extent : rule(extent);
}

template <class T>
void reserve(std::vector<T>& storage, std::size_t size) {
    storage.resize(size);
}

}  // namespace vicinity::detail
