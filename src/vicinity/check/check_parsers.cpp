#include <fmt/core.h>

#include <algorithm>

#include "vicinity/check/checks.hpp"
#include "vicinity/check/subjects/own.hpp"
#include "vicinity/io/level.hpp"
#include "vicinity/io/tile_data.hpp"
#include "vicinity/oracle/search.hpp"
#include "vicinity/scene/picture.hpp"
#include "vicinity/scene/text.hpp"

// Whatever a parser accepts must be safe to link, query, draw and write back.
namespace vicinity::check {
namespace {

void require(bool holds, const char* check, std::string_view expected, std::string_view came) {
    if (!holds) stop(check, fmt::format("expected: {}\ncame:     {}", expected, came));
}

std::unique_ptr<World> link(const io::Level& level) {
    std::unique_ptr<World> world = own_subject().make_world(level.options);
    for (const io::StoredTile& stored : level.tiles) {
        require(world->add(stored.tile, static_cast<scene::Ref>(stored.ref)).has_value(), "file-links",
                "a mesh takes every tile that was read", "a refusal");
    }
    return world;
}

void query_and_draw(const World& world, const scene::Graph& graph, float tolerance) {
    constexpr std::size_t starts = 4;
    const std::unique_ptr<Asker> asker = world.asker();
    oracle::ReferenceSearch reference(graph, tolerance);
    for (std::size_t i = 0; i < graph.nodes.size(); i += graph.nodes.size() / starts + 1) {
        const scene::Query query{graph.nodes[i].ref, graph.nodes[i].corners[0], 7.2F, 0xffff, 0, 32};
        const scene::Trace expected = reference.run(query);
        for (std::size_t way = 0; way < 2; ++way) {
            const scene::Answer actual = asker->ask(query, way);
            require(actual == expected.answer, "file-query", describe(expected.answer), describe(actual));
        }
        if (i == 0)
            require(scene::draw_query(graph, query, expected).starts_with("<svg"), "file-picture", "an SVG",
                    "something else");
    }
}

void write_back(const io::Level& level, const scene::Graph& graph) {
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
    const scene::Graph relinked = link(*again)->graph();
    const auto is_same = [](const scene::Node& a, const scene::Node& b) {
        return a.corners == b.corners && a.flags == b.flags && a.links.size() == b.links.size();
    };
    require(std::ranges::equal(graph.nodes, relinked.nodes, is_same), "file-write",
            "the same mesh when read again", "another");
}

/// The guard's promise: a tile that passes it is safe in Detour.
void hand_to_detour(const io::Level& level, const Subject& subject) {
    MeshOptions options = level.options;
    options.max_tiles = static_cast<std::uint32_t>(level.tiles.size()) + 1;
    options.refs = {10, 6, 16};
    const std::unique_ptr<World> world = subject.make_world(subject.fit(options));
    for (const io::StoredTile& stored : level.tiles) {
        if (io::write_tile(stored.tile, 32)) world->add(stored.tile, 0);
    }
    const std::unique_ptr<Asker> asker = world->asker();
    for (const scene::Node& node : world->graph().nodes)
        asker->ask({node.ref, node.corners[0], 7.2F, 0xffff, 0, 16}, 0);
}

}  // namespace

void check_mesh_file(const std::string& bytes, const Subject& subject) {
    // A copy of the exact size, so that a sanitizer sees a read past the end.
    const std::span<const std::byte> view = std::as_bytes(std::span(bytes));
    const std::vector<std::byte> data(view.begin(), view.end());
    const Result<io::ParsedTile> tile = io::parse_tile(data);
    for (const unsigned ref_bits : {32U, 64U}) {
        require(io::check_tile_data(data, ref_bits) || tile, "file-guard",
                "what passes the guard can be read", tile.error().message);
    }
    const Result<io::Level> level = io::parse_level(data);
    if (!level)
        return require(!level.error().message.empty(), "file-message", "a reason for the refusal", "none");

    const std::unique_ptr<World> world = link(*level);
    const scene::Graph graph = world->graph();
    query_and_draw(*world, graph, level->options.tolerance);
    write_back(*level, graph);
    if (subject.traits().stock_links) hand_to_detour(*level, subject);
}

void check_case_text(const std::string& text, const Subject& subject, Verdict& verdict) {
    scene::Case read;
    try {
        read = scene::from_text(text);
    } catch (const scene::TextError& error) {
        return require(*error.what() != '\0', "text-message", "a reason for the refusal", "none");
    }
    // Compared as text, since a query may hold NaN.
    const std::string written = to_text(read);
    try {
        const std::string again = to_text(scene::from_text(written));
        require(again == written, "text-write", written, again);
    } catch (const scene::TextError& error) {
        require(false, "text-write", "what was written can be read", error.what());
    }

    // The `differential` target has a fuzzer of its own, and needs a Detour that can hold the case.
    if (read.target == scene::Target::differential) read.target = scene::Target::neighbourhood;
    const Watcher draw = [](const Moment& moment) {
        const std::string svg = moment.query != nullptr
                                    ? draw_query(moment.graph, *moment.query, *moment.expected, moment.actual)
                                    : draw_graph(moment.graph);
        require(svg.starts_with("<svg"), "text-picture", "an SVG", "something else");
    };
    if (const auto* pair = std::get_if<scene::OverlapCase>(&read.body)) {
        require(draw_overlap(*pair).starts_with("<svg"), "text-picture", "an SVG", "something else");
    }
    verdict = run_case(read, subject.traits().stock_links ? own_subject() : subject, draw);
}

}  // namespace vicinity::check
