#pragma once

#include <gtest/gtest.h>

#include <optional>
#include <string_view>

#include "vicinity/core/result.hpp"

namespace vicinity {

/// Succeeds if there is an error, and its message has these words in it.
inline testing::AssertionResult refused(const std::optional<Error>& error, std::string_view words) {
    if (!error) return testing::AssertionFailure() << "accepted, where \"" << words << "\" was expected";
    if (error->message.find(words) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << '"' << error->message << "\" lacks \"" << words << '"';
}

template <class T>
testing::AssertionResult refused(const Result<T>& result, std::string_view words) {
    return refused(result ? std::nullopt : std::optional(result.error()), words);
}

inline testing::AssertionResult accepted(const std::optional<Error>& error) {
    return error ? testing::AssertionFailure() << error->message : testing::AssertionSuccess();
}

template <class T>
testing::AssertionResult accepted(const Result<T>& result) {
    return accepted(result ? std::nullopt : std::optional(result.error()));
}

}  // namespace vicinity
