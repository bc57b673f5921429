#pragma once

#include <string_view>

namespace vicinity::check {

inline constexpr std::string_view out_of_memory = "there is too little memory to go on";

/// Call it first, so that the machine's trouble is not taken for the subject's. Running out of memory then
/// prints `out_of_memory` and exits with 2, a file that grows too large is a write that fails, and floats
/// keep their denormals, which a Detour built with fast maths may have turned off as it loaded.
void prepare_process();

}  // namespace vicinity::check
