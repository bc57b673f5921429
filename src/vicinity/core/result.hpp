#pragma once

#include "vicinity/core/detail/language.hpp"
#ifdef VICINITY_HAS_CXX20

#include <optional>
#include <string>
#include <utility>

namespace vicinity {

/// Why input was refused, in words for a person: the place, the field and the value.
struct Error {
    std::string message;
};

/// A value, or the reason that there is none. Test it before using `*` or `->`.
template <class T>
class [[nodiscard]] Result {
public:
    Result(T value) : value_(std::move(value)) {}
    Result(Error error) : error_(std::move(error)) {}

    explicit operator bool() const noexcept { return value_.has_value(); }
    T& operator*() noexcept { return *value_; }
    const T& operator*() const noexcept { return *value_; }
    T* operator->() noexcept { return &*value_; }
    const T* operator->() const noexcept { return &*value_; }

    /// Its message is empty when there is a value.
    const Error& error() const noexcept { return error_; }

private:
    std::optional<T> value_;
    Error error_;
};

}  // namespace vicinity

#endif
