// Whole levels through the command: the samples, levels baked here by Recast, and a small one for each fault.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "harness/check/runner.hpp"
#include "harness/generate/questions.hpp"
#include "harness/model/shapes.hpp"
#include "harness/subjects/convert.hpp"
#include "harness/targets/neighbourhood/causes.hpp"
#include "tests/cli/command.hpp"
#include "tests/core/samples.hpp"
#include "tests/io/writers.hpp"

namespace vicinity::cli::levels_test {
namespace {

using namespace model::shapes;
using Levels = CommandTest;

/// FNV-1a over the answers at an audit's probes, with each polygon named by its place in the file.
std::uint64_t digest_of(const io::Level& level, const subjects::Subject& subject) {
    const subjects::LoadedLevel loaded(level, subject);
    const model::Graph graph = loaded.world->graph();
    const auto caller = loaded.world->caller("neighbourhood");
    std::uint64_t digest = 0xcbf29ce484222325;
    for (const generate::Probe& probe : generate::probe_everywhere(graph, {.radius = 7.2F})) {
        model::Answer answer = caller->ask({graph.nodes[probe.node].ref, probe.centre, 7.2F, 0xffff, 0, 16});
        check::renumber(
            answer, [&](model::Ref ref) { return ref == 0 ? 0 : graph.find(ref) - graph.nodes.data() + 1; });
        for (const char c : check::describe(answer, {.found = true}))
            digest = (digest ^ static_cast<std::uint8_t>(c)) * 0x100000001b3;
    }
    return digest;
}

const std::map<std::string, std::uint64_t> pinned_digests{
    {"keep", 0xb2d297d7420663f4}, {"harbour_far", 0xd446eae26577f52d}, {"tower", 0x863f411f721d2e1f}};

TEST_F(Levels, SamplesGiveTheirPinnedAnswersAtBothWidthsOfRef) {
    for (const auto& [name, pinned] : pinned_digests) {
        io::Level level = samples::read(name);
        for (io::StoredTile& stored : level.tiles) stored.ref = {};
        for (const unsigned ref_bits : {32U, 64U}) {
            const io::Level read = samples::must(
                io::parse_level(io::writers::set_file(level, {.tile = {.ref_bits = ref_bits}})));
            ASSERT_EQ(read.options.refs.width(), ref_bits);
            for (const subjects::Subject* subject : subjects::all_subjects()) {
                // Near the origin, stock Detour vouches for the pins too.
                const bool is_right = !subject->traits().stock_queries() || name != "harbour_far";
                EXPECT_EQ(digest_of(read, *subject) == pinned, is_right)
                    << name << " on " << subject->traits().name << ": " << std::hex
                    << digest_of(read, *subject);
            }
        }
    }
}

#ifdef VICINITY_BAKER
class BakedLevels : public CommandTest {
protected:
    void SetUp() override {
        const std::string line = draw::shell_word(VICINITY_BAKER) + " " + draw::shell_word(folder.string());
        ASSERT_EQ(std::system(line.c_str()), 0);
    }
};

TEST_F(BakedLevels, OpenAndAreWrittenBackUnchanged) {
    for (const std::string name : samples::names) {
        const fs::path path = folder / (name + ".navmesh");
        const io::Level level = samples::must(io::read_level(path));
        const std::vector<std::byte> bytes = samples::must(io::write_level(level));
        EXPECT_EQ(bytes.size(), fs::file_size(path)) << name;
        const auto is_same = [](const io::StoredTile& a, const io::StoredTile& b) {
            return a.ref == b.ref && a.tile == b.tile;
        };
        EXPECT_TRUE(std::ranges::equal(samples::must(io::parse_level(bytes)).tiles, level.tiles, is_same))
            << name;
    }
}

TEST_F(BakedLevels, AreAuditedAsWrongOnlyFarFromTheOrigin) {
    const Words near{"audit", "--query", "neighbourhood", "keep.navmesh"};
    const Words far{"audit", "--query", "neighbourhood", "harbour_far.navmesh", "--sample", "300"};
    EXPECT_EQ(json(0, near).at("failed"), 0);
    const Json report = json(1, far);
    EXPECT_GE(report.at("failed"), 285);
    EXPECT_EQ(causes_in(report), std::set<std::string>{"false-overlap"});
    for (const Words& audit : {near, far})
        EXPECT_EQ(json(0, audit + Words{"--subject", "vicinity"}).at("failed"), 0);
}
#endif

struct SmallLevel {
    std::string cause;  ///< that an audit of Detour names
    model::WorldCase world;
    std::size_t stock_count;
    std::size_t right_count;
};

std::vector<SmallLevel> small_levels() {
    const model::Outline square = rectangle(0, 0, 1, 1).corners;
    return {
        {"", world_of({grid(2, 1)}, 2, 0, {0.5F, 0, 0.5F}, 1), 2, 2},
        {"false-overlap", world_of({grid(2, 1, {4096, 0, 4096})}, 2, 0, {4096.5F, 0, 4096.5F}, 1), 1, 2},
        {"silent-truncation", world_of({grid(11, 11)}, 11, 60, {5.5F, 0, 5.5F}, 20), 64, 121},
        {"unchecked-sibling", neighbourhood::pair_of_siblings(square, square), 3, 2},
        {"first-link-only", neighbourhood::two_links_to_one_neighbour(), 1, 2},
        {"missing-link",
         world_of({grid(1, 1, {}, 6), placed(grid(1, 6, {6, 0, 0}), 1, 0)}, 6, 0, {5, 0, 5.5F}, 1.1F), 1, 2}};
}

TEST_F(Levels, SmallOnesShowEachFaultOfDetourAndNoneOfOurs) {
    for (const SmallLevel& small : small_levels()) {
        io::Level level{.options = {.max_tiles = 4, .refs = RefLayout::narrow(4, 1024)}};
        level.options.tile_width = level.options.tile_depth = small.world.settings.tile_width;
        for (const model::Step& step : small.world.steps) {
            if (const auto* add = std::get_if<model::AddTile>(&step))
                level.tiles.push_back({subjects::to_library(add->tile)});
        }
        const std::string file = write("level", samples::must(io::write_level(level)));
        const auto& ask = std::get<model::Ask>(small.world.steps.back());
        const model::Question& question = ask.question;
        const Words where{"--start", std::to_string(4096 + ask.place.polygon), "--centre",
                          fmt::format("{},0,{}", question.centre.x, question.centre.z)};

        for (const std::string subject : {"vicinity", "detour"}) {
            if (subjects::find_subject(subject) == nullptr) continue;
            SCOPED_TRACE(small.cause + " on " + subject);
            const Words options{file, "--subject", subject, "--radius", std::to_string(question.radius)};
            const Json answer = json(0, Words{"query"} + where + options);
            EXPECT_EQ(answer.at("polygons").size(),
                      subject == "detour" ? small.stock_count : small.right_count);
            EXPECT_TRUE(answer.at("flags").empty());

            std::set<std::string> causes;
            if (subject == "detour" && !small.cause.empty()) causes.insert(small.cause);
            EXPECT_EQ(
                causes_in(json(causes.empty() ? 0 : 1, Words{"audit", "--query", "neighbourhood"} + options)),
                causes);
        }
    }
}

}  // namespace
}  // namespace vicinity::cli::levels_test
