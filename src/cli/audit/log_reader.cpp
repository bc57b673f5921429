#include "cli/audit/log_reader.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include <fmt/core.h>
#include <boost/locale/encoding_utf.hpp>

namespace vicinity::audit {

LogReader::LogReader(const std::filesystem::path& file)
    : file_(file == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(file.c_str(), "rb"), gzclose) {
    if (!file_) throw std::runtime_error(file.string() + ": cannot be read: " + std::strerror(errno));
}

bool LogReader::refill() {
    text_.resize(std::size_t{1} << 16);
    const int size = gzread(file_.get(), text_.data(), static_cast<unsigned>(text_.size()));
    int error = Z_OK;
    const char* const why = gzerror(file_.get(), &error);
    if (error != Z_OK) trouble_ = why;
    text_.resize(static_cast<std::size_t>(std::max(size, 0)));
    done_ = 0;
    if (std::exchange(is_at_start_, false) && size >= 2) {
        if (text_.starts_with("\xff\xfe") || (text_[0] == '{' && text_[1] == 0)) low_byte_ = 0;
        if (text_.starts_with("\xfe\xff") || (text_[0] == 0 && text_[1] == '{')) low_byte_ = 1;
    }
    if (low_byte_) {
        std::u16string wide(text_.size() / 2, 0);
        for (std::size_t i = 0; i < wide.size(); ++i)
            wide[i] = static_cast<char16_t>((text_[2 * i + *low_byte_] & 0xff) |
                                            (text_[2 * i + 1 - *low_byte_] & 0xff) << 8);
        text_ = boost::locale::conv::utf_to_utf<char>(wide);
    }
    return done_ < text_.size();
}

std::optional<std::string> LogReader::next() {
    std::optional<std::string> line;
    while (done_ < text_.size() || refill()) {
        if (std::exchange(follows_return_, false) && text_[done_] == '\n') {
            ++done_;
            continue;
        }
        const auto first = text_.begin() + static_cast<std::ptrdiff_t>(done_);
        const auto end = std::find_if(first, text_.end(), [](char c) { return c == '\n' || c == '\r'; });
        if (!line) line.emplace();
        if (line->size() <= longest_line) line->append(first, end);
        done_ = static_cast<std::size_t>(end - text_.begin());
        if (end == text_.end()) continue;
        follows_return_ = text_[done_++] == '\r';
        break;
    }
    if (!line) return line;
    // Logs that were joined have a mark of UTF-8 on a later line too.
    if (line->starts_with("\xef\xbb\xbf")) line->erase(0, 3);
    if (std::ranges::none_of(*line, [](char c) { return (c & 0x80) != 0; })) return line;
    std::string ascii;
    for (const char c : *line)
        ascii += (c & 0x80) != 0 ? fmt::format("%{:02X}", c & 0xff) : std::string(1, c);
    return ascii;
}

}  // namespace vicinity::audit
