#pragma once

#include <atomic>
#include <cerrno>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <string_view>

#if __has_include(<sys/resource.h>)
#include <sys/resource.h>
#include <sys/stat.h>
#endif

#include "vicinity/core/hash.hpp"

// The file that a game's calls are recorded in. docs/calls.md has its format.
namespace vicinity::detail {

class CallLog {
public:
    /// Null unless it is recording. It is never destroyed, since a game may ask until its very end.
    static CallLog* get() noexcept {
        static CallLog log;
        return log.is_open_.load(std::memory_order_relaxed) ? &log : nullptr;
    }

    /// By the golden ratio, which keeps in step with no cycle of a game's calls.
    bool takes_next_call() noexcept {
        return every_ == 1 || calls_++ * 0x9e3779b97f4a7c15 <= ~std::uint64_t{0} / every_;
    }

    /// Tells this process's meshes from those of others in the same file.
    std::uint32_t run() const noexcept { return run_; }

    /// One write for each line, so threads do not mix theirs, and a crash loses none.
    void write(std::string_view line) noexcept {
        const int error = errno;
        if (size_.fetch_add(line.size()) + line.size() + last_line.size() > limit_) {
            if (is_open_.exchange(false)) put(last_line);
        } else if (!put(line) && is_open_.exchange(false)) {
            complain("has stopped", std::strerror(errno));
        }
        errno = error;
    }

private:
    static constexpr std::string_view last_line = "{\"stopped\":\"the log reached its size limit\"}\n";

    CallLog() noexcept {
        const int error = errno;
        const char* const name = std::getenv("VICINITY_RECORD");
        if (const char* const why = name != nullptr && *name != '\0' ? open(name) : nullptr)
            complain("is off", why);
        errno = error;
    }

    static void complain(const char* state, const char* why) noexcept {
        std::fprintf(stderr, "vicinity: the recording to VICINITY_RECORD %s: %s\n", state, why);
    }

    /// 0 if it is not a whole number.
    static std::uint32_t setting(const char* name, std::uint32_t usual) noexcept {
        const char* const text = std::getenv(name);
        if (text == nullptr || *text == '\0') return usual;
        std::uint32_t number = 0;
        return *std::from_chars(text, text + std::strlen(text), number).ptr == '\0' ? number : 0;
    }

    /// Gives why it could not.
    const char* open(const char* name) noexcept {
        every_ = setting("VICINITY_RECORD_EVERY", 1);
        limit_ = std::uint64_t{setting("VICINITY_RECORD_MEGABYTES", 1000)} * 1'000'000;
        if (every_ == 0 || limit_ == 0)
            return "VICINITY_RECORD_EVERY and VICINITY_RECORD_MEGABYTES must be whole numbers, from 1";
#if __has_include(<sys/resource.h>)
        // A write past this limit, or to a pipe that nobody reads, would end the game with a signal.
        if (rlimit most{}; getrlimit(RLIMIT_FSIZE, &most) == 0 && most.rlim_cur < limit_)
            limit_ = most.rlim_cur;
        if (struct stat kind{}; stat(name, &kind) == 0 && (S_ISFIFO(kind.st_mode) || S_ISSOCK(kind.st_mode)))
            return "it names a pipe, and not a file";
#endif
        file_ = std::fopen(name, "a+b");
        if (file_ == nullptr) return std::strerror(errno);
        std::setvbuf(file_, nullptr, _IONBF, 0);
        // It adds to an earlier log, which may end in a cut line, and to no other file.
        std::fseek(file_, 0, SEEK_END);
        const long size = std::ftell(file_);
        const auto byte_at = [this](long place) {
            return std::fseek(file_, place, SEEK_SET) == 0 ? std::fgetc(file_) : EOF;
        };
        constexpr std::string_view beginning = R"({"mesh":")";
        for (std::size_t i = 0; size > 0 && i < beginning.size(); ++i)
            if (byte_at(static_cast<long>(i)) != beginning[i])
                return "it names a file that is not a log of the recorder's";
        const bool is_cut = size > 0 && byte_at(size - 1) != '\n';
        std::fseek(file_, 0, SEEK_END);
        size_ = size > 0 ? static_cast<std::uint64_t>(size) + 1 : 0;
        if (size_ + last_line.size() > limit_) return "the log has reached its size limit";
        if (is_cut) put("\n");
        run_ = vicinity::hash_ref(
            static_cast<std::uint64_t>(std::chrono::system_clock::now().time_since_epoch().count()));
        is_open_ = true;
        return nullptr;
    }

    bool put(std::string_view text) noexcept {
        return std::fwrite(text.data(), 1, text.size(), file_) == text.size();
    }

    std::FILE* file_ = nullptr;
    std::atomic<bool> is_open_ = false;
    std::atomic<std::uint64_t> size_ = 0;
    std::atomic<std::uint64_t> calls_ = 0;
    std::uint64_t limit_ = 0;
    std::uint32_t every_ = 1;
    std::uint32_t run_ = 0;
};

/// One line of JSON, as it grows. Each value is followed by a comma, which the end of its list takes back.
class JsonLine {
public:
    JsonLine& key(std::string_view name) { return raw("\"").raw(name).raw("\":"); }
    JsonLine& word(std::string_view text) { return raw("\"").raw(text).raw("\","); }
    JsonLine& ref(std::uint64_t ref) { return raw("\"").digits(ref).raw("\","); }
    JsonLine& whole(long long number) { return digits(number).raw(","); }
    JsonLine& real(float number) { return (std::isfinite(number) ? digits(number) : raw("null")).raw(","); }
    JsonLine& point(const float* xyz) { return raw("[").real(xyz[0]).real(xyz[1]).real(xyz[2]).close(']'); }

    JsonLine& close(char bracket) {
        if (text_.back() == ',') text_.pop_back();
        (text_ += bracket) += ',';
        return *this;
    }

    /// `item(i)` writes each.
    template <class Item>
    JsonLine& list(int count, Item item) {
        raw("[");
        for (int i = 0; i < count; ++i) item(i);
        return close(']');
    }

    JsonLine& base64(const unsigned char* bytes, std::size_t size) {
        constexpr std::string_view alphabet =
            "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        raw("\"");
        for (std::size_t i = 0; i < size; i += 3) {
            unsigned group = 0;
            for (std::size_t k = i; k < i + 3; ++k) group = group << 8 | (k < size ? bytes[k] : 0U);
            for (std::size_t k = 0; k < 4; ++k)
                text_ += i + k <= size ? alphabet[group >> (18 - 6 * k) & 63] : '=';
        }
        return raw("\",");
    }

    JsonLine& raw(std::string_view text) {
        text_ += text;
        return *this;
    }

    template <class Number, class... Base>
    JsonLine& digits(Number number, Base... base) {
        char room[32];
        return raw({room, static_cast<std::size_t>(
                              std::to_chars(room, room + sizeof room, number, base...).ptr - room)});
    }

    std::string_view finish() {
        close('}').text_.back() = '\n';
        return text_;
    }

private:
    std::string text_;
};

}  // namespace vicinity::detail
