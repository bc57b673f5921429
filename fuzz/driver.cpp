// Every fuzzer is this file, told its target when it is compiled.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>

#include "fuzz/session.hpp"
#include "vicinity/scene/case_file.hpp"

namespace {
constexpr vicinity::scene::Target target = vicinity::scene::Target::VICINITY_TARGET;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    return vicinity::fuzz::run_input(target, {reinterpret_cast<const char*>(data), size}) ? 0 : -1;
}

// Weak, since only libFuzzer has it, and only libFuzzer calls the mutator.
extern "C" [[gnu::weak]] std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size,
                                                      std::size_t max_size);

/// Mutates the choices and keeps a header on them, so that any saved input tells which fuzzer it is for.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned /*seed*/) {
    using vicinity::scene::header_size;
    if (max_size <= header_size) return 0;
    const std::size_t choices = std::clamp(size, header_size, max_size) - header_size;
    std::ranges::copy(header_for(target), data);
    return header_size + LLVMFuzzerMutate(data + header_size, choices, max_size - header_size);
}
