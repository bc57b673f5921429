#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "vicinity/scene/case.hpp"

// Cases as text that people read, diff and edit. docs/cases.md defines the format.
namespace vicinity::scene {

/// Its message gives the line, the word or value, and what was expected there.
class TextError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The newest version of the format. Every release reads all the versions before its own.
inline constexpr unsigned text_version = 1;

/// What `from_text` accepts at most, so that a small file cannot ask for hours or gigabytes.
namespace text_limits {
inline constexpr std::size_t bytes = std::size_t{64} << 20;
inline constexpr std::size_t subject_length = 64;
inline constexpr std::size_t polygons_in_tile = 32'000;  ///< connections included
inline constexpr std::size_t polygon_corners = 12;
inline constexpr std::size_t outline_corners = 64;
inline constexpr std::uint32_t fill = 70'000;
inline constexpr std::uint32_t filled_in_all = 1'000'000;
inline constexpr std::uint32_t buffer = 1U << 20;  ///< `max_results` and `max_nodes`, unless `unlimited`
}  // namespace text_limits

/// `from_text` gives back a valid case bit for bit, but for a NaN's payload.
std::string to_text(const Case& written);

/// Throws `TextError` unless the text is a whole case that keeps the invariants of its types.
Case from_text(std::string_view text);

/// Whether the first word outside comments is the header's, in UTF-8 or UTF-16.
bool looks_like_text(std::string_view bytes);

inline constexpr std::array all_targets{Target::hash,      Target::node_pool,     Target::overlap,
                                        Target::portal,    Target::neighbourhood, Target::differential,
                                        Target::mesh_file, Target::case_text};

/// Names are spelt as the enumerators are.
std::string_view name_of(Target target);
std::string_view name_of(Outcome outcome);
std::optional<Target> target_named(std::string_view name);

/// One line, such as "2 polygons: 4096, 4097 (from 4096); buffer_too_small".
std::string describe(const Answer& answer);

}  // namespace vicinity::scene
