// Every fuzzer is this file, and a generated line that names its target.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <random>
#include <string>

#include "fuzz/run_input.hpp"
#include "harness/casefile/case_text.hpp"

extern const char* const fuzzed_target;

namespace {

const vicinity::check::Target& target() {
    static const vicinity::check::Target& row = vicinity::check::target_named(fuzzed_target);
    return row;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    return vicinity::fuzz::run_input(target(), {reinterpret_cast<const char*>(data), size}) ? 0 : -1;
}

// Weak, since only libFuzzer has it, and only libFuzzer calls the mutator.
extern "C" [[gnu::weak]] std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size,
                                                      std::size_t max_size);

/// Mutates the choices and keeps a header on them, so that any saved input tells which fuzzer it is for.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
    using vicinity::casefile::ByteHeader;
    if (max_size <= ByteHeader::size) return 0;
    // An input mostly keeps its version, and now and then tries another, so that every generator is used.
    const unsigned newest = target().newest_version();
    const auto old = ByteHeader::of({reinterpret_cast<const char*>(data), size});
    const bool keeps_version = old && old->version - 1U < newest && seed % 16 != 0;
    const auto version = static_cast<std::uint8_t>(keeps_version ? old->version : 1 + seed / 16 % newest);

    const std::size_t room = max_size - ByteHeader::size;
    const std::size_t choices = std::clamp(size, ByteHeader::size, max_size) - ByteHeader::size;
    std::ranges::copy(ByteHeader{version, target().number}.bytes(), data);
    // Small changes seldom reach a case that needs many choices at once, and an installed Detour gives no
    // coverage to lead there. So some inputs are drawn whole.
    if (std::mt19937_64 random(seed); target().property_cases > 0 && room >= 16 && random() % 8 == 0) {
        const std::string drawn = target().random_choices(random, room).substr(0, room);
        std::ranges::copy(drawn, data + ByteHeader::size);
        return ByteHeader::size + drawn.size();
    }
    return ByteHeader::size + LLVMFuzzerMutate(data + ByteHeader::size, choices, room);
}
