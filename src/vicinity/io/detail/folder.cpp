#include "vicinity/io/detail/folder.hpp"

#include <algorithm>
#include <cctype>
#include <set>
#include <string>
#include <string_view>

#include "vicinity/io/detail/file.hpp"
#include "vicinity/io/detail/file_kind.hpp"
#include "vicinity/io/detail/layouts.hpp"
#include "vicinity/io/detail/message.hpp"

namespace vicinity::io::detail {
namespace {

namespace fs = std::filesystem;

struct Sniffed {
    /// Missing if the file cannot be read.
    std::optional<FileKind> kind;
    std::optional<Error> lookalike;
    bool is_pointer = false;
    bool is_packed = false;
};

Sniffed sniff(const fs::path& path, bool (*can_unpack)(Bytes) = nullptr) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    if (error) return {};
    const auto text = read_file_if(path, max_file_bytes, [](std::string_view) { return false; });
    if (!text) return {};
    const Bytes start = std::as_bytes(std::span(*text));
    return {kind_of(start, size), explain_lookalike(start), is_lfs_pointer(start),
            can_unpack != nullptr && can_unpack(start)};
}

bool ends_with(const fs::path& path, std::string_view lower_case) {
    const std::string extension = path.extension().string();
    return std::equal(
        extension.begin(), extension.end(), lower_case.begin(), lower_case.end(),
        [](unsigned char given, unsigned char wanted) { return std::tolower(given) == wanted; });
}

/// Less a .gz that follows another extension.
fs::path unzipped(const fs::path& path) {
    return ends_with(path, ".gz") && path.stem().has_extension() ? fs::path(path).replace_extension() : path;
}

bool has_extension(const fs::path& path, std::string_view lower_case) {
    return ends_with(unzipped(path), lower_case);
}

/// In `pattern`, # stands for any digit.
bool ends_like(std::string_view name, std::string_view pattern) {
    return name.size() > pattern.size() &&
           std::equal(pattern.rbegin(), pattern.rend(), name.rbegin(), [](char wanted, char given) {
               return wanted == '#' ? given >= '0' && given <= '9' : given == wanted;
           });
}

/// The stem of the .mmap that a tile of this name would belong to: MMM for MMMXXYY and for MMM_XX_YY.
std::optional<std::string> map_named_by(const fs::path& tile) {
    const std::string stem = unzipped(tile).stem().string();
    for (const std::string_view cell : {"_##_##", "####"}) {
        if (ends_like(stem, cell)) return stem.substr(0, stem.size() - cell.size());
    }
    return std::nullopt;
}

bool is_tile_file(const fs::path& path) {
    return has_extension(path, ".mmtile") || sniff(path).kind == FileKind::mmtile;
}

/// The entries that `wanted` accepts, sorted. An empty path is the current folder.
template <class Predicate>
Result<Paths> list_folder(const fs::path& folder, Predicate wanted) {
    const fs::path listed = folder.empty() ? "." : folder;
    Paths paths;
    std::error_code error;
    for (fs::directory_iterator entry(listed, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        if (wanted(entry->path())) paths.push_back(folder / entry->path().filename());
    }
    if (error) return refusal(listed.string(), ": cannot list: ", error.message());
    std::sort(paths.begin(), paths.end());
    return paths;
}

}  // namespace

Result<Paths> tiles_of_map(const fs::path& map) {
    const std::string stem = unzipped(map).stem().string();
    return list_folder(map.parent_path(), [&](const fs::path& path) {
        std::error_code ignored;
        return map_named_by(path) == stem && is_tile_file(path) &&
               (unzipped(path) == path || !fs::exists(unzipped(path), ignored));
    });
}

Result<Paths> levels_in_folder(const fs::path& folder, bool (*can_unpack)(Bytes)) {
    // Reading a pipe could wait for ever. A broken link stays, to be reported if its name is a map's.
    const auto files = list_folder(folder, [](const fs::path& path) {
        std::error_code ignored;
        const fs::file_status status = fs::status(path, ignored);
        return fs::is_regular_file(status) || !fs::exists(status);
    });
    if (!files) return files.error();

    Paths levels;
    Paths others;
    std::set<std::string> maps;
    std::string hint;
    for (const fs::path& path : *files) {
        if (has_extension(path, ".mmtile") && map_named_by(path)) {
            levels.push_back(path);
            continue;
        }
        const auto [kind, lookalike, is_pointer, is_packed] = sniff(path, can_unpack);
        std::error_code ignored;
        const bool may_be_navmesh = kind ? *kind != FileKind::other || is_packed : fs::exists(path, ignored);
        const bool is_listed =
            may_be_navmesh || has_extension(path, ".mmap") || has_extension(path, ".mmtile");
        if (is_listed || !lookalike || is_pointer || unzipped(path) != path)
            (is_listed ? levels : others).push_back(path);
        if (kind == FileKind::mmap || (is_packed && has_extension(path, ".mmap")))
            maps.insert(unzipped(path).stem().string());
        if (lookalike && hint.empty()) hint = ". " + path.filename().string() + ": " + lookalike->message;
    }
    std::erase_if(levels, [&](const fs::path& path) {
        const auto map = map_named_by(path);
        return map && maps.contains(*map) && is_tile_file(path);
    });
    if (levels.empty()) return refusal(folder.string(), ": no navmesh in this folder", hint);

    // A file named like the levels beside it is a damaged one, or one that Git LFS has not fetched.
    std::set<fs::path> extensions;
    for (const fs::path& path : levels) extensions.insert(unzipped(path).extension());
    for (const fs::path& path : others) {
        if (path.has_extension() && extensions.contains(unzipped(path).extension())) levels.push_back(path);
    }
    std::sort(levels.begin(), levels.end());
    return levels;
}

}  // namespace vicinity::io::detail
