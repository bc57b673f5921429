#include "vicinity/io/detail/fastlz.hpp"

#include "tests/io/refusal.hpp"

namespace vicinity::io::detail::fastlz_test {
namespace {

using namespace std::string_literals;

Result<std::string> decoded(const std::string& block, std::size_t size) {
    const auto bytes = decode_fastlz(std::as_bytes(std::span(block)), size);
    if (!bytes) return bytes.error();
    return std::string(bytes->begin(), bytes->end());
}

void expect_decoded(const std::string& block, const std::string& text) {
    const Result<std::string> came = decoded(block, text.size());
    ASSERT_TRUE(accepted(came));
    EXPECT_EQ(*came, text);
}

TEST(FastLz, CopiesAndRepeats) {
    expect_decoded("\002abc", "abc");
    expect_decoded("\002abc\x40\1\0!"s, "abcbcbc!");
    expect_decoded("\0z\xe0\xff\0\0!"s, std::string(265, 'z') + '!');
}

TEST(FastLz, Level2HasLongerRunsAndReach) {
    // 9 + 33 x 255 + 4 repeats, and then 3 bytes from 8,192 + 239 back.
    expect_decoded("\x22xyz\xe0" + std::string(33, '\xff') + "\4\0\x3f\xff\0\xef"s,
                   "xy" + std::string(8429, 'z') + "xyz");
}

TEST(FastLz, RefusesWhatDoesNotAddUp) {
    EXPECT_TRUE(refused(decoded("\002abc", 2), "more than 2 bytes"));
    EXPECT_TRUE(refused(decoded("\002abc", 4), "3 bytes, not 4"));
    EXPECT_TRUE(refused(decoded("\002ab", 3), "middle of a run"));
    EXPECT_TRUE(refused(decoded("\000a\x20\1"s, 4), "2 bytes back"));
    EXPECT_TRUE(refused(decoded("\x40z", 1), "level 3"));
}

}  // namespace
}  // namespace vicinity::io::detail::fastlz_test
