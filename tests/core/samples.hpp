#pragma once

#include <stdexcept>
#include <string>

#include "vicinity/io/level.hpp"

namespace vicinity::samples {

inline constexpr const char* names[] = {"keep", "harbour_far", "tower"};

inline std::string path_of(const std::string& name) {
    return VICINITY_SOURCE_DIR "/samples/" + name + ".navmesh";
}

/// The value, or an exception for GoogleTest to report.
template <class T>
T must(Result<T> result) {
    if (!result) throw std::runtime_error(result.error().message);
    return std::move(*result);
}

inline io::Level read(const std::string& name) {
    return must(io::read_level(path_of(name)));
}

}  // namespace vicinity::samples
