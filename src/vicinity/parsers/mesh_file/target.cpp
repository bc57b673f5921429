#include <algorithm>
#include <nlohmann/json.hpp>

#include "vicinity/check/query.hpp"
#include "vicinity/io/tile_data.hpp"
#include "vicinity/parsers/mesh_file/subject_detour.hpp"
#include "vicinity/parsers/parser_target.hpp"
#include "vicinity/subjects/convert.hpp"
#include "vicinity/subjects/own.hpp"

namespace vicinity::parsers {
namespace {

using namespace check;

using subjects::World;

std::unique_ptr<World> link(const io::Level& level) {
    std::unique_ptr<World> world = subjects::own_subject().make_world(level.options);
    for (const io::StoredTile& stored : level.tiles) {
        require(world->add(stored.tile, static_cast<model::Ref>(stored.ref)).has_value(), "file-links",
                "a mesh takes every tile that was read", "a refusal");
    }
    return world;
}

void query_and_draw(const World& world, const model::Graph& graph) {
    constexpr std::size_t starts = 4;
    const JudgedLinks links(graph);
    for (const TargetRow* target : all_queries()) {
        if (!target->code.runs_on(subjects::subject_named(world.traits().name))) continue;
        const Query& query = *target->code.query();
        const std::unique_ptr<Asker> asker = query.asker(world);
        const std::unique_ptr<Judge> judge =
            target == &default_query() ? query.judge(*asker, world, links, 0) : nullptr;
        for (std::size_t i = 0; i < graph.nodes.size(); i += graph.nodes.size() / starts + 1) {
            const model::Node& start = graph.nodes[i];
            model::Question question{.start = start.ref,
                                     .centre = start.corners[0],
                                     .radius = 7.2F,
                                     .max_results = 32,
                                     .end = graph.nodes[(i + 1) % graph.nodes.size()].corners[1]};
            // The others' contracts are for polygons that are convex. On these they must only end, and do no
            // harm.
            if (!judge) {
                query.complete(graph, question);
                check::Json unread;
                asker->reply(question, [](model::Ref ref) { return ref; }, unread);
                continue;
            }
            const Judgement judged = judge->judge(question, true);
            if (judged.failure) stop("file-query", judged.failure->message);
            if (i == 0)
                check_picture("file-picture", judged.answers->draw(graph, Comparison::Side::expected),
                              !start.off_mesh);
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

void check_mesh_file(const std::string& bytes, [[maybe_unused]] const subjects::Subject& subject) {
    // A copy of the exact size, so that a sanitizer sees a read past the end.
    const std::span<const std::byte> view = std::as_bytes(std::span(bytes));
    const std::vector<std::byte> data(view.begin(), view.end());
    const Result<io::ParsedTile> tile = io::parse_tile(data);
    for (const unsigned ref_bits : {32U, 64U}) {
        require(io::check_tile_data(data, ref_bits) || tile, "file-guard",
                "what passes the guard can be read", tile.error().message);
    }
#ifdef VICINITY_WITH_DETOUR
    if (subject.traits().stock_links) hand_over_guarded_tiles(data);
#endif
    const Result<io::Level> level = io::parse_level(data);
    if (!level)
        return require(!level.error().message.empty(), "file-message", "a reason for the refusal", "none");

    const std::unique_ptr<World> world = link(*level);
    const model::Graph graph = world->graph();
    query_and_draw(*world, graph);
    write_back(*level, graph);
#ifdef VICINITY_WITH_DETOUR
    if (subject.traits().stock_links) hand_over_written_tiles(*level);
#endif
}

class MeshFileTarget final : public ParserTarget {
    std::string valid_input(std::mt19937_64& random) const override {
        const model::Case world = random_world(random);
        const model::Step& first = std::get<model::WorldCase>(world.body).steps.at(0);
        const Tile tile = subjects::to_library(std::get<model::AddTile>(first).tile);
        const auto bytes = io::write_tile(tile, tile.polygons.size() % 2 == 0 ? 32 : 64);
        return {reinterpret_cast<const char*>(bytes->data()), bytes->size()};
    }

    void check(const model::Body& body, Run& run) const override {
        check_mesh_file(std::get<model::BytesCase>(body).bytes, run.subject);
    }
};

}  // namespace
}  // namespace vicinity::parsers

namespace vicinity::check {

const Target& mesh_file_target() {
    static const parsers::MeshFileTarget target;
    return target;
}

}  // namespace vicinity::check
