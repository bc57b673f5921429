#include "vicinity/scene/case_file.hpp"

#include <stdexcept>

#include "vicinity/scene/generate.hpp"
#include "vicinity/scene/text.hpp"

namespace vicinity::scene {
namespace {

/// No UTF-8 text starts like this.
constexpr std::string_view magic = "\x89V";
constexpr char version = 1;

}  // namespace

std::string header_for(Target target) {
    return std::string(magic) + version + static_cast<char>(target);
}

bool has_header(std::string_view bytes) {
    return bytes.size() >= header_size && bytes.starts_with(magic);
}

Case generate(Target target, std::string_view choices) {
    Choices source(choices);
    switch (target) {
        case Target::hash: return {target, generate_hash(source)};
        case Target::node_pool: return {target, generate_pool(source)};
        case Target::overlap: return {target, generate_overlap(source)};
        case Target::portal:
        case Target::neighbourhood:
        case Target::differential: return {target, generate_world(source)};
        case Target::mesh_file:
        case Target::case_text: break;
    }
    return {target, BytesCase{std::string(choices)}};
}

Case read_case(std::string_view bytes, std::optional<Target> fallback) {
    if (has_header(bytes)) {
        const auto target = static_cast<std::uint8_t>(bytes[3]);
        if (bytes[2] != version || target >= all_targets.size()) {
            throw std::runtime_error("byte format " + std::to_string(static_cast<std::uint8_t>(bytes[2])) +
                                     ", target " + std::to_string(target) +
                                     ": the file is damaged, or from a later release");
        }
        return generate(static_cast<Target>(target), bytes.substr(header_size));
    }
    if (looks_like_text(bytes) && fallback != Target::case_text) return from_text(bytes);
    if (fallback) return generate(*fallback, bytes);
    throw std::runtime_error(
        "not a case: it starts with neither 'vicinity-case' nor a fuzzer's header "
        "(for bare bytes, name their fuzzer with --target)");
}

}  // namespace vicinity::scene
