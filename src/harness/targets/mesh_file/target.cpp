#include <cstring>

#include <nlohmann/json.hpp>

#include "harness/check/cases.hpp"
#include "harness/check/runner.hpp"
#include "harness/subjects/convert.hpp"
#include "harness/targets/mesh_file/guard.hpp"
#include "vicinity/io/detail/layouts.hpp"
#include "vicinity/io/tile_data.hpp"

namespace vicinity::mesh_file {
namespace {

using namespace check;

using subjects::World;
using Data = std::vector<std::byte>;

std::unique_ptr<World> link(const io::Level& level) {
    std::unique_ptr<World> world = subjects::subject_named("vicinity").make_world(level.options);
    for (const io::StoredTile& stored : level.tiles) {
        require(world->add(stored.tile, static_cast<model::Ref>(stored.ref)).has_value(), "file-links",
                "a mesh takes every tile that was read", "a refusal");
    }
    return world;
}

std::size_t hand_over(const std::vector<Data>& tiles, MeshOptions options, const subjects::Subject& subject) {
    options.max_tiles = static_cast<std::uint32_t>(tiles.size()) + 1;
    options.refs = {10, 6, 16};
    return tiles.empty() ? 0 : subject.load_and_query(tiles, options);
}

/// The promise of `write_tile`.
void hand_over_written_tiles(const io::Level& level, const subjects::Subject& subject) {
    std::vector<Data> tiles;
    for (const io::StoredTile& stored : level.tiles)
        if (Result<Data> written = io::write_tile(stored.tile, subject.fit({}).refs.width()))
            tiles.push_back(std::move(*written));
    hand_over(tiles, level.options, subject);
}

void query_and_draw(const World& world, const model::Graph& graph) {
    constexpr std::size_t starts = 4;
    const JudgedLinks links(graph);
    for (const Target* target : all_queries()) {
        if (!target->runs_on(subjects::subject_named("vicinity"))) continue;
        Runner runner(*target, world);
        runner.use_links(links);
        for (std::size_t i = 0; i < graph.nodes.size(); i += graph.nodes.size() / starts + 1) {
            const model::Node& start = graph.nodes[i];
            model::Question question{.start = start.ref,
                                     .centre = start.corners[0],
                                     .radius = 7.2F,
                                     .max_results = 32,
                                     .end = graph.nodes[(i + 1) % graph.nodes.size()].corners[1]};
            // The others' contracts are for convex polygons. On these they must only end, and do no
            // harm.
            if (!runner.query.search) {
                runner.query.complete(graph, question);
                runner.caller->ask(question);
                continue;
            }
            const Judgement judged = runner.judge(question, true);
            if (judged.failure) stop("file-query", judged.failure->message);
            if (i == 0) check_picture("file-picture", judged.draw(graph, false), !start.off_mesh);
        }
    }
}

void write_back(const io::Level& level, const model::Graph& graph) {
    const Result<std::vector<std::byte>> written = io::write_level(level);
    if (!written) {
        const auto is_beyond_detour = [](const io::StoredTile& stored) {
            return !io::write_tile(stored.tile, 32);
        };
        return require(std::ranges::any_of(level.tiles, is_beyond_detour), "file-write", "a file",
                       written.error().message);
    }
    const Result<io::Level> again = io::parse_level(*written);
    require(static_cast<bool>(again), "file-write", "what was written can be read", again.error().message);
    const model::Graph relinked = link(*again)->graph();
    const auto is_same = [](const model::Node& a, const model::Node& b) {
        return a.corners == b.corners && a.flags == b.flags && a.links.size() == b.links.size();
    };
    require(std::ranges::equal(graph.nodes, relinked.nodes, is_same), "file-write",
            "the same mesh when read again", "another");
}

void check_case(const model::Body& body, Run& run) {
    const subjects::Subject& subject = run.subject;
    // A copy of the exact size, so that a sanitizer sees a read past the end.
    const std::span<const std::byte> view = std::as_bytes(std::span(std::get<model::BytesCase>(body).bytes));
    const std::vector<std::byte> data(view.begin(), view.end());
    const Result<io::ParsedTile> tile = io::parse_tile(data);
    for (const unsigned ref_bits : {32U, 64U}) {
        require(io::check_tile_data(data, ref_bits) || tile, "file-guard",
                "what passes the guard can be read", tile.error().message);
    }
    if (subject.traits().stock_links) hand_over_guarded_tiles(data, subject);
    const Result<io::Level> level = io::parse_level(data);
    if (!level)
        return require(!level.error().message.empty(), "file-message", "a reason for the refusal", "none");

    const std::unique_ptr<World> world = link(*level);
    const model::Graph graph = world->graph();
    query_and_draw(*world, graph);
    write_back(*level, graph);
    if (subject.traits().stock_links) hand_over_written_tiles(*level, subject);
}

std::string valid_input(std::mt19937_64& random) {
    const model::Case world = random_world(random);
    const model::Step& first = std::get<model::WorldCase>(world.body).steps.at(0);
    const Tile tile = subjects::to_library(std::get<model::AddTile>(first).tile);
    const auto bytes = io::write_tile(tile, tile.polygons.size() % 2 == 0 ? 32 : 64);
    return {reinterpret_cast<const char*>(bytes->data()), bytes->size()};
}

}  // namespace

std::size_t hand_over_guarded_tiles(std::span<const std::byte> file, const subjects::Subject& subject) {
    std::vector<Data> tiles;
    const auto offer = [&](std::span<const std::byte> data) {
        const bool passes = !io::check_tile_data(data, subject.fit({}).refs.width());
        if (passes) tiles.emplace_back(data.begin(), data.end());
        return passes;
    };
    // In a set a tile follows its size, or its size and 4 bytes of padding. Elsewhere it ends with the file.
    for (std::size_t at = 0; at + sizeof(io::detail::tile_magic) <= file.size(); ++at) {
        if (std::memcmp(&file[at], &io::detail::tile_magic, sizeof(io::detail::tile_magic)) != 0 ||
            offer(file.subspan(at)))
            continue;
        for (const std::size_t back : {4U, 8U}) {
            std::uint32_t size = 0;
            if (at >= back) std::memcpy(&size, &file[at - back], sizeof(size));
            if (size < file.size() - at && offer(file.subspan(at, size))) break;
        }
    }
    return hand_over(tiles, {}, subject);
}

Checks checks() {
    return {.kind = model::BytesCase{}, .valid_input = valid_input, .check = check_case};
}

}  // namespace vicinity::mesh_file
