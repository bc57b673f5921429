#include "harness/casefile/shrink.hpp"
#include "harness/check/cases.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace vicinity::check::case_file_test {
namespace {

using namespace model;
using namespace std::string_literals;

/// FNV-1a over the text of 2,000 inputs of rising length.
std::uint64_t digest_of(const std::string& header) {
    std::mt19937 random(1);
    std::uint64_t digest = 0xcbf29ce484222325;
    for (std::size_t i = 0; i < 2000; ++i) {
        std::string bytes = header;
        while (bytes.size() < header.size() + i / 4) bytes += static_cast<char>(random());
        // By pointer: unoptimised, iterators would take a third of the time.
        const std::string text = to_text(read_case(bytes));
        for (const char *c = text.data(), *end = c + text.size(); c != end; ++c)
            digest = (digest ^ static_cast<std::uint8_t>(*c)) * 0x100000001b3;
    }
    return digest;
}

// Users' crash files and corpora depend on these. If one changes, restore the generator and add a version.
TEST(ByteFormat, Version1KeepsItsMeaning) {
    EXPECT_EQ(digest_of("\x89V\x01\x00"s), 0x5b87663a8e2c841bU);
    EXPECT_EQ(digest_of("\x89V\x01\x01"s), 0xf160870b6a6c701cU);
    EXPECT_EQ(digest_of("\x89V\x01\x02"s), 0x9916f2c4063504fbU);
    EXPECT_EQ(digest_of("\x89V\x01\x03"s), 0xd968d635c3bbb08eU);
    EXPECT_EQ(digest_of("\x89V\x01\x04"s), 0x4e2077865a054cc6U);
    EXPECT_EQ(digest_of("\x89V\x01\x05"s), 0x0f4591cab3452a5cU);
    EXPECT_EQ(digest_of("\x89V\x01\x06"s), 0x6bccfb6eb73da5f4U);
    EXPECT_EQ(digest_of("\x89V\x01\x07"s), 0xc918fb8801c4ceacU);
}

TEST(ByteFormat, Version2KeepsItsMeaning) {
    EXPECT_EQ(digest_of("\x89V\x02\x03"s), 0xd1899fdc8ba95a17U);
    EXPECT_EQ(digest_of("\x89V\x02\x04"s), 0xb860f9419c2ce08dU);
    EXPECT_EQ(digest_of("\x89V\x02\x05"s), 0x16efc2c8a229158bU);
}

TEST(ByteFormat, KeepsItsMeaningForTheQueriesThatWalk) {
    std::uint64_t digest = 0;
    for (char target = 8; target <= 14; ++target) {
        for (const char version : {'\1', '\2'}) digest = 31 * digest + digest_of("\x89V"s + version + target);
    }
    EXPECT_EQ(digest, 6933375282211101692U);
}

TEST(ByteFormat, Version3KeepsItsMeaning) {
    std::uint64_t digest = 0;
    for (const char target : {'\4', '\11', '\13', '\16'})
        digest = 31 * digest + digest_of("\x89V\3"s + target);
    EXPECT_EQ(digest, 3049674363853869264U);
}

TEST(ByteFormat, KeepsItsMeaningForTheQueriesThatSearch) {
    std::uint64_t digest = 0;
    for (char target = 16; target <= 21; ++target) digest = 31 * digest + digest_of("\x89V\1"s + target);
    EXPECT_EQ(digest, 14366845466835807002U);
}

TEST(ByteFormat, MissingChoicesAreZeros) {
    EXPECT_EQ(generate_case(target_named("neighbourhood"), "", 1),
              generate_case(target_named("neighbourhood"), std::string(500, '\0'), 1));
    EXPECT_EQ(generate_case(target_named("overlap"), "", 1),
              generate_case(target_named("overlap"), std::string(500, '\0'), 1));
}

TEST(ByteFormat, RefusesWhatItCannotKnow) {
    EXPECT_THROW(read_case("\x89V\x02\x00"s), std::runtime_error);
    EXPECT_THROW(read_case("\x89V\x01\xff"s), std::runtime_error);
    EXPECT_THROW(read_case("bare bytes"), std::runtime_error);
    EXPECT_EQ(read_case("bare bytes", &target_named("portal")),
              generate_case(target_named("portal"), "bare bytes", 1));
}

TEST(Shrink, LeavesOnlyWhatTheFailureNeedsAndAlwaysAValidCase) {
    const auto inner_edges = [](const Case& candidate) {
        std::size_t count = 0;
        const Case read = from_text(to_text(candidate));
        for (const Step& step : std::get<WorldCase>(read.body).steps) {
            const auto* add = std::get_if<AddTile>(&step);
            for (std::size_t i = 0; add != nullptr && i < add->tile.polygons.size(); ++i) {
                count += std::ranges::count(add->tile.polygons[i].edges, Edge::Kind::inner, &Edge::kind);
            }
        }
        return count;
    };
    std::mt19937 random(1);
    std::string choices(400, '\0');
    for (char& choice : choices) choice = static_cast<char>(random());
    const Case large = generate_case(target_named("neighbourhood"), choices, 1);
    ASSERT_GT(inner_edges(large), 10U);

    const Case small =
        casefile::shrink(large, [&](const Case& candidate) { return inner_edges(candidate) > 0; });
    const std::vector<Step>& steps = std::get<WorldCase>(small.body).steps;
    ASSERT_EQ(steps.size(), 1U);
    EXPECT_EQ(std::get<AddTile>(steps[0]).tile.polygons.size(), 2U);
}

}  // namespace
}  // namespace vicinity::check::case_file_test
