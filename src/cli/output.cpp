#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "cli/commands.hpp"

namespace vicinity::cli {
namespace {

char harmless(char c) {
    const auto code = static_cast<unsigned char>(c);
    return (code < 0x20 && c != '\n') || code == 0x7f ? '?' : c;
}

}  // namespace

double for_json(float value) {
    return std::strtod(fmt::format("{}", value).c_str(), nullptr);
}

Json for_json(const model::Point& point) {
    return {for_json(point.x), for_json(point.y), for_json(point.z)};
}

void print_json(const Json& json) {
    fmt::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

std::string printable(std::string_view text) {
    std::string safe(text);
    for (char& c : safe) c = harmless(c);
    return safe;
}

void complain(std::string_view message) noexcept {
    std::fflush(stdout);
    std::fputs("vicinity: ", stderr);
    for (const char c : message) std::fputc(harmless(c), stderr);
    std::fputc('\n', stderr);
}

std::string counted(std::uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

Progress::Progress(std::string label) : label_(std::move(label)), is_terminal_(isatty(STDERR_FILENO) != 0) {
    (*this)(0, 1);
}

Progress::~Progress() {
    if (is_terminal_) std::fputs("\r\033[K", stderr);
}

void Progress::operator()(std::uint64_t done, std::uint64_t all) const {
    if (!is_terminal_ || all == 0 || std::exchange(shown_, done * 100 / all) == done * 100 / all) return;
    fmt::print(stderr, "\r\033[K{}: {}%", label_, shown_);
}

}  // namespace vicinity::cli
