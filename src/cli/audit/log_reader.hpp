#pragma once

#include <zlib.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

namespace vicinity::audit {

/// Reads a log line by line, as it is or through gzip. Only names may hold more than ASCII, and those bytes
/// are spelt as in a URL, so that a file in a code page is JSON too.
class LogReader {
public:
    /// A tile of 48 MB just fits.
    static constexpr std::size_t longest_line = std::size_t{64} << 20;

    /// Throws a std::runtime_error that names the file. "-" is standard input.
    explicit LogReader(const std::filesystem::path& file);

    /// Without its end, and cut just past `longest_line`. None after the last.
    std::optional<std::string> next();

    /// Why the file could not be read to its end, if it could not.
    const std::string& trouble() const { return trouble_; }

private:
    bool refill();

    std::unique_ptr<gzFile_s, int (*)(gzFile)> file_;
    std::string text_;
    std::size_t done_ = 0;
    std::optional<std::size_t> low_byte_;  ///< of each pair, in UTF-16
    bool is_at_start_ = true;
    bool follows_return_ = false;
    std::string trouble_;
};

}  // namespace vicinity::audit
