// Meshes and answers from other hands, which are not part of the project. Skipped where they are absent.

#include <algorithm>
#include <map>

#include "tests/cli/command.hpp"
#include "tests/core/samples.hpp"
#include "vicinity/audit/stage.hpp"
#include "vicinity/scene/text.hpp"

namespace vicinity::cli {
namespace {

Words split(const std::string& text, char separator) {
    Words parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
    return parts;
}

class SharedMeshes : public CommandTest {
protected:
    void SetUp() override {
        if (!fs::exists(meshes)) GTEST_SKIP() << meshes << " is not there";
    }

    const std::string meshes = VICINITY_SOURCE_DIR "/../shared/meshes/";
};

/// The fields of a line of expected/.
enum Field : std::uint8_t { start, centre, radius, max_results, cut_short, refs, parents };

scene::Query query_in(const Words& line) {
    const Words xyz = split(line.at(centre), ',');
    return {.start = std::stoull(line.at(start)),
            .centre = {std::stof(xyz.at(0)), std::stof(xyz.at(1)), std::stof(xyz.at(2))},
            .radius = std::stof(line.at(radius)),
            .max_results = static_cast<std::uint32_t>(std::stoul(line.at(max_results)))};
}

scene::Answer answer_in(const Words& line) {
    scene::Answer answer{.buffer_too_small = line.at(cut_short) == "1"};
    const Words from = split(line.at(parents), ',');
    for (const std::string& ref : split(line.at(refs), ','))
        answer.polygons.push_back({std::stoull(ref), std::stoull(from.at(answer.polygons.size()))});
    return answer;
}

TEST_F(SharedMeshes, GiveEveryExpectedAnswer) {
    std::size_t count = 0;
    for (const fs::path& table : fs::directory_iterator(meshes + "expected")) {
        std::string mesh = meshes + "baked/" + table.stem().string() + ".bin";
        if (!fs::exists(mesh)) mesh = meshes + "peers/" + table.stem().string() + ".bin";
        SCOPED_TRACE(mesh);
        const Words lines = split(read(table), '\n');

        // The command's own path from a file to an answer, without loading the mesh for each line.
        const audit::Stage stage(samples::must(io::read_level(mesh)), check::subject_named("vicinity"));
        const std::unique_ptr<check::Asker> asker = stage.world->asker();
        for (const std::string& text : lines) {
            const Words line = split(text, '\t');
            for (std::size_t way = 0; way < asker->ways().size(); ++way)
                EXPECT_EQ(describe(asker->ask(query_in(line), way)), describe(answer_in(line))) << text;
            ++count;
        }

        const Words line = split(lines.at(0), '\t');
        const Json answer = json(0, {"query", mesh, "--start", line.at(start), "--centre", line.at(centre),
                                     "--radius", line.at(radius), "--max-results", line.at(max_results)});
        EXPECT_EQ(column(answer, "ref"), split(line.at(refs), ','));
        EXPECT_EQ(column(answer, "parent"), split(line.at(parents), ','));
    }
    EXPECT_GE(count, 640U);
}

TEST_F(SharedMeshes, GiveRecast4jsAnswers) {
    struct Known {
        const char* centre;
        std::vector<int> polygons;
        std::vector<int> parents;  ///< of all but the first
    };
    const auto as_refs = [](const std::vector<int>& indices) {
        Words words;
        for (const int index : indices) words.push_back(std::to_string(65536 + index));
        return words;
    };
    for (const Known& known :
         {Known{"22.60652,10.197294,-45.918674", {40, 39, 35, 41}, {40, 39, 39}},
          {"22.331268,10.197294,-1.0401875", {117, 113, 116}, {117, 117}},
          {"18.694363,15.803535,-73.090416", {24, 18, 23, 28, 27, 22, 21, 20}, {24, 24, 24, 24, 23, 27, 22}},
          {"0.7453353,10.197294,-5.94005", {97, 92, 94, 96}, {97, 97, 92}},
          {"-20.651257,5.904126,-13.712508", {77, 79, 80}, {77, 77}}}) {
        const Json answer = json(0, {"query", meshes + "baked/dungeon_solo.bin", "--centre", known.centre,
                                     "--radius", "3.5", "--start", as_refs(known.polygons)[0]});
        EXPECT_EQ(column(answer, "ref"), as_refs(known.polygons));
        EXPECT_EQ(column(answer, "parent"), Words{"0"} + as_refs(known.parents));
    }
}

struct SmallMesh {
    const char* name;
    const char* causes;  ///< that an audit of Detour names
    const char* start;
    const char* centre;
    const char* radius;
    std::size_t stock_count;
    std::size_t right_count;
    const char* first_refs;  ///< both answers begin with as many of these as they have
};

constexpr SmallMesh small_meshes[] = {
    {"pair_origin", "", "4096", "0.5,0,0.5", "1", 2, 2, "4096 4097"},
    {"pair_far", "false-overlap", "4096", "4096.5,0,4096.5", "1", 1, 2, "4096 4097"},
    {"grid_11x11", "silent-truncation", "4156", "5.5,0,5.5", "20", 64, 121, "4156"},
    {"ramp_over_floor", "unchecked-sibling", "4096", "7,0,4", "3", 3, 2, "4096 5121 5120"},
    // Going the other way, Detour links just one of the two edges.
    {"split_edge", "first-link-only missing-link", "4096", "7.5,0,7.5", "1", 1, 2, "4096 5120"},
    {"comb_border", "missing-link", "4096", "11,0,6", "10", 5, 7, "4096"},
};

TEST_F(SharedMeshes, ShowEachFaultOfDetourAndNoneOfOurs) {
    for (const SmallMesh& small : small_meshes) {
        const std::string mesh = meshes + "small/" + small.name + ".bin";
        for (const std::string subject : {"vicinity", "detour"}) {
            if (check::find_subject(subject) == nullptr) continue;
            SCOPED_TRACE(small.name + (" on " + subject));
            const Words options{mesh, "--subject", subject, "--radius", small.radius};
            const Json answer =
                json(0, Words{"query", "--start", small.start, "--centre", small.centre} + options);
            const Words found = column(answer, "ref");
            const Words first = split(small.first_refs, ' ');
            EXPECT_EQ(found.size(), subject == "detour" ? small.stock_count : small.right_count);
            for (std::size_t i = 0; i < std::min(found.size(), first.size()); ++i)
                EXPECT_EQ(found[i], first[i]);
            EXPECT_TRUE(answer.at("flags").empty());

            const Words named = split(subject == "detour" ? small.causes : "", ' ');
            const std::set<std::string> causes(named.begin(), named.end());
            EXPECT_EQ(causes_in(json(causes.empty() ? 0 : 1, Words{"audit"} + options)), causes);
        }
    }
}

TEST_F(SharedMeshes, AreAuditedAsWrongOnlyFarFromTheOrigin) {
    const Words near{"audit", meshes + "baked/dungeon_tiled.bin"};
    const Words far{"audit", meshes + "baked/undulating_tiled.bin", "--sample", "300"};
    EXPECT_EQ(json(0, near).at("failed"), 0);
    const Json report = json(1, far);
    EXPECT_GE(report.at("failed"), 285);
    EXPECT_TRUE(causes_in(report).contains("false-overlap"));
    EXPECT_FALSE(causes_in(report).contains("unexplained"));
    for (const Words& audit : {near, far})
        EXPECT_EQ(json(0, audit + Words{"--subject", "vicinity"}).at("failed"), 0);
}

TEST_F(SharedMeshes, FromOtherProjectsOpenOrSayWhatTheyAre) {
    for (const char* name :
         {"all_tiles_navmesh", "dungeon_all_tiles_navmesh", "dungeon_all_tiles_navmesh_32bit", "offmeshcons"})
        EXPECT_GT(json(0, {"info", meshes + "peers/" + name + ".bin"}).at("polygons"), 0);
    expect_refusal({"info", meshes + "peers/dungeon_all_tiles_tilecache.bin"}, "tile cache");
}

/// The answer from each polygon's first corner. The two files put their tiles in different slots, so each
/// ref is replaced by its tile's cell and its index there.
std::map<scene::Ref, std::string> answers_by_index(const std::string& file, unsigned ref_bits) {
    const io::Level level = samples::must(io::read_level(file));
    EXPECT_EQ(level.options.refs.width(), ref_bits);
    std::map<scene::Ref, scene::Ref> index_of{{0, 0}};
    for (const auto& [tile, ref] : level.tiles) {
        for (std::size_t i = 0; i < tile.polygons.size(); ++i)
            index_of[static_cast<scene::Ref>(ref) + i] = 1000000 * (tile.x + 1) + 1000 * tile.y + i;
    }

    const audit::Stage stage(level, check::subject_named("vicinity"));
    const std::unique_ptr<check::Asker> asker = stage.world->asker();
    std::map<scene::Ref, std::string> answers;
    for (const scene::Node& node : stage.world->graph().nodes) {
        scene::Answer answer = asker->ask({node.ref, node.corners[0], 7.2F}, 0);
        for (scene::Found& found : answer.polygons)
            found = {index_of.at(found.ref), index_of.at(found.parent)};
        answers[index_of.at(node.ref)] = describe(answer);
    }
    return answers;
}

TEST_F(SharedMeshes, AnswerAlikeAtBothWidthsOfRef) {
    const std::string stem = meshes + "peers/dungeon_all_tiles_navmesh";
    const auto wide = answers_by_index(stem + ".bin", 64);
    EXPECT_GT(wide.size(), 100U);
    EXPECT_EQ(answers_by_index(stem + "_32bit.bin", 32), wide);
    EXPECT_EQ(json(0, {"audit", stem + ".bin"}).at("queries"),
              json(0, {"audit", stem + "_32bit.bin"}).at("queries"));
}

}  // namespace
}  // namespace vicinity::cli
