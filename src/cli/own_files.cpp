#include "cli/own_files.hpp"

#include <unistd.h>

#include <cstdio>

#include <zlib.h>

#include "cli/commands.hpp"
#include "harness/check/finding.hpp"
#include "vicinity/io/detail/file.hpp"

namespace vicinity::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_text_bytes = std::size_t{1} << 30;
constexpr std::string_view seal_words = "vicinity may replace this file until it is edited: ";

/// What writing there would replace: nothing, if the file is new or a stream. None if it cannot be read.
std::optional<std::string> text_at_stake(const fs::path& path) {
    const std::optional<fs::path> file = io::detail::file_replaced_by(path);
    std::error_code absent;
    if (fs::is_directory(path, absent) || fs::is_block_file(path, absent)) return std::nullopt;
    if (!file || !fs::exists(*file, absent)) return "";
    const auto is_text = [](std::string_view start) { return start.find('\0') == std::string_view::npos; };
    Result<std::string> text = io::detail::read_file_if(*file, most_text_bytes, is_text);
    return text ? std::optional(std::move(*text)) : std::nullopt;
}

std::size_t start_of_last_line(std::string_view text) {
    return text.size() < 2 ? 0 : text.rfind('\n', text.size() - 2) + 1;
}

/// The seal is the last line but one, so a text still ends with its closing line.
std::string without_seal(std::string text) {
    const std::size_t end = start_of_last_line(text);
    const std::size_t start = start_of_last_line(std::string_view(text).substr(0, end));
    return text.erase(start, end - start);
}

bool is_from_before_seals(const std::string& old, std::string_view text) {
    const auto both_have = [&](std::string_view sign) {
        return old.find(sign) != std::string::npos && text.find(sign) != std::string_view::npos;
    };
    return old.find(seal_words) == std::string::npos && old.starts_with(text.substr(0, 4)) &&
           (both_have(" - Vicinity audit</title>") || both_have(R"(font-size="12" fill="#1c2530">)"));
}

void write_or_throw(const fs::path& path, std::string_view bytes) {
    std::fflush(stdout);
    if (const std::optional<Error> error = io::detail::write_file(path, bytes))
        throw std::runtime_error(error->message);
}

}  // namespace

std::string OwnFile::sealed(std::string_view text) const {
    uLong sum = 0;
    for (const std::string_view part : {std::string_view(identity_), text})
        sum = crc32_z(sum, reinterpret_cast<const Bytef*>(part.data()), part.size());
    const std::string seal = fmt::format("{}{:08x}", seal_words, sum);
    return std::string(text).insert(start_of_last_line(text),
                                    text.starts_with('<') ? "<!-- " + seal + " -->\n" : "# " + seal + "\n");
}

bool OwnFile::is_intact() const {
    const std::optional<std::string> old = text_at_stake(path_);
    return old && *old == sealed(without_seal(*old)) && access(path_.c_str(), W_OK) == 0;
}

bool OwnFile::has_room_for(std::string_view text) const {
    const std::optional<std::string> old = text_at_stake(path_);
    return old && (old->empty() || *old == text || is_intact());
}

void OwnFile::prepare_for(std::string_view text) const {
    // First, since a path through a new folder and `..` leads nowhere until then.
    std::error_code error;
    if (path_.has_parent_path()) fs::create_directories(path_.parent_path(), error);
    if (error) throw std::runtime_error(path_.string() + ": cannot make its folder: " + error.message());
    if (has_room_for(text)) return;
    const std::string old = text_at_stake(path_).value_or("");
    if (!is_from_before_seals(old, text)) {
        throw std::runtime_error(
            path_.string() + ": it is in the way, and is not ours to replace. Move it, or name another path");
    }
    const fs::path copy =
        check::name_for_new_file(fs::path(path_).replace_extension(".old" + path_.extension().string()), old);
    if (fs::exists(copy)) return;
    write_or_throw(copy, old);
    complain(fmt::format("{} may have been edited, so it is kept as {}", path_.string(), copy.string()));
}

void OwnFile::save(std::string_view text) const {
    prepare_for(text);
    write_or_throw(path_, io::detail::file_replaced_by(path_) ? sealed(text) : std::string(text));
}

void OwnFile::move_from(const OwnFile& draft) const {
    const std::optional<fs::path> file = io::detail::file_replaced_by(path_);
    // A link may lead to another disk.
    if (file && std::rename(draft.path_.c_str(), file->c_str()) == 0) return;
    const Result<std::string> text = io::detail::read_file(draft.path_, most_text_bytes);
    if (!text) throw std::runtime_error(text.error().message);
    write_or_throw(path_, *text);
}

}  // namespace vicinity::cli
