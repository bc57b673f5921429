#include "vicinity/io/detail/file.hpp"

#include <array>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <memory>
#include <system_error>

#include "vicinity/io/detail/message.hpp"

namespace vicinity::io::detail {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

File open(const fs::path& path, const char* mode) {
    return File(std::fopen(path.string().c_str(), mode));
}

std::error_code last_error() {
    return {errno != 0 ? errno : EIO, std::generic_category()};
}

/// A full disk may show only when the buffer is flushed, so closing is part of writing.
std::error_code write_and_close(File file, std::string_view bytes) {
    if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size()) {
        return last_error();
    }
    return std::fclose(file.release()) == 0 ? std::error_code{} : last_error();
}

/// /dev/stdout may lead to a regular file, which the shell holds open and so must not be replaced.
bool names_a_descriptor(const fs::path& path) {
    std::error_code ignored;
    const std::string folder = fs::canonical(path.parent_path(), ignored).generic_string();
    return folder == "/dev/fd" || (folder.starts_with("/proc/") && folder.ends_with("/fd"));
}

/// Where the symlinks lead, even if nothing is there yet. It stops at a descriptor, and gives up on a loop.
fs::path follow_links(fs::path path) {
    constexpr int max_hops = 40;
    for (int hop = 0; hop < max_hops && !names_a_descriptor(path); ++hop) {
        std::error_code not_a_link;
        const fs::path target = fs::read_symlink(path, not_a_link);
        if (not_a_link) break;
        path = path.parent_path() / target;
    }
    return path;
}

std::error_code write_in_place(const fs::path& path, std::string_view bytes) {
    File file = open(path, "ab");
    return file ? write_and_close(std::move(file), bytes) : last_error();
}

std::error_code write_by_rename(const fs::path& path, std::string_view bytes) {
    constexpr int max_attempts = 100;
    const auto stamp = std::chrono::steady_clock::now().time_since_epoch().count();
    fs::path temporary;
    File file;
    for (int attempt = 0; !file; ++attempt) {
        temporary = path.parent_path() / (".vicinity-" + std::to_string(stamp + attempt) + ".tmp");
        file = open(temporary, "wbx");
        if (!file && (errno != EEXIST || attempt == max_attempts)) return last_error();
    }

    std::error_code ignored;  // Some file systems have no permissions to keep.
    const fs::file_status old = fs::status(path, ignored);
    if (fs::exists(old)) fs::permissions(temporary, old.permissions() & fs::perms::all, ignored);
    std::error_code error = write_and_close(std::move(file), bytes);
    if (!error) fs::rename(temporary, path, error);
    if (error) fs::remove(temporary, ignored);
    return error;
}

}  // namespace

Result<std::string> read_file(const fs::path& path, std::size_t max_bytes) {
    return read_file_if(path, max_bytes, [](std::string_view) { return true; });
}

Result<std::string> read_file_if(const fs::path& path, std::size_t max_bytes,
                                 bool (*wants_rest)(std::string_view start)) {
    const auto cannot_read = [&](std::error_code error) {
        return refusal(path.string(), ": cannot read: ", error.message());
    };
    const auto too_long = [&] {
        return refusal(path.string(), ": longer than the limit of ", max_bytes, " bytes");
    };

    const File file = open(path, "rb");
    if (!file) return cannot_read(last_error());

    std::string bytes;
    std::array<char, 16384> block{};
    for (bool first = true;; first = false) {
        const std::size_t count = std::fread(block.data(), 1, block.size(), file.get());
        if (std::ferror(file.get()) != 0) return cannot_read(last_error());
        if (count > max_bytes - bytes.size()) return too_long();
        bytes.append(block.data(), count);
        if (count < block.size() || (first && !wants_rest(bytes))) return bytes;
        if (first) {
            std::error_code size_unknown;
            const std::uintmax_t size = fs::file_size(path, size_unknown);
            if (!size_unknown && size > max_bytes) return too_long();
            if (!size_unknown) bytes.reserve(static_cast<std::size_t>(size));
        }
    }
}

std::optional<fs::path> file_replaced_by(const fs::path& path) {
    fs::path target = follow_links(path);
    std::error_code ignored;  // Opening reports what is wrong with the path.
    const fs::file_status status = fs::symlink_status(target, ignored);
    if (names_a_descriptor(target) || (fs::exists(status) && !fs::is_regular_file(status)))
        return std::nullopt;
    return target;
}

std::optional<Error> write_file(const fs::path& path, std::string_view bytes) {
    const std::optional<fs::path> target = file_replaced_by(path);
    const std::error_code error = target ? write_by_rename(*target, bytes) : write_in_place(path, bytes);
    if (error) return refusal(path.string(), ": cannot write: ", error.message());
    return std::nullopt;
}

}  // namespace vicinity::io::detail
