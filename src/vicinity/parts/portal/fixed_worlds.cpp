#include "vicinity/parts/portal/fixed_worlds.hpp"

#include "vicinity/check/world_run.hpp"
#include "vicinity/model/shapes.hpp"

namespace vicinity::parts {
namespace {

using namespace model::shapes;

constexpr int stock_links_per_edge = 4;
constexpr int stock_layers = 32;
constexpr int most_measured = 60;

model::Tile roomy_square(float side) {
    return with_room_for_links(grid(1, 1, {}, side), most_measured);
}

/// The last tile's first polygon faces this many of one tile.
model::WorldCase edge_facing_polygons(int count) {
    const auto side = static_cast<float>(count);
    return world_of({placed(grid(1, count, {side, 0, 0}), 1, 0), roomy_square(side)}, side, 0, {}, 0);
}

/// It faces one polygon in each of this many layers.
model::WorldCase edge_facing_layers(int count) {
    std::vector<model::Tile> tiles;
    for (int layer = 0; layer < count; ++layer) {
        tiles.push_back(placed(grid(1, 1, {64, 0, static_cast<float>(layer)}), 1, 0, layer));
        tiles.back().polygons[0].edges = {border(low_x), {}, {}, {}};
    }
    tiles.push_back(roomy_square(64));
    return world_of(tiles, 64, 0, {}, 0);
}

model::WorldCase squares_that_touch_at_a_corner() {
    constexpr float far = 300'000;
    return world_of({grid(1, 1, {far, 0, far}, 4), placed(grid(1, 1, {far + 4, 0, far + 4}, 4), 1, 0)}, 8, 0,
                    {}, 0);
}

/// Stock's salt has at least 10 bits, and skips 0 when it wraps.
model::WorldCase tile_reloaded_past_its_salt() {
    model::WorldCase world{{.salt_bits = 10, .tile_bits = 2, .polygon_bits = 20},
                           {model::AddTile{0, placed(grid(1, 1, {1, 0, 0}), 1, 0)}}};
    for (std::uint32_t id = 1; id <= 1030; ++id) {
        world.steps.emplace_back(model::AddTile{id, grid(1, 1)});
        world.steps.emplace_back(model::RemoveTile{id});
    }
    return world;
}

std::uint32_t links_of_last_tile(const model::WorldCase& world, const subjects::Subject& subject) {
    check::Run unjudged{subject};
    check::WorldRun run(world, unjudged);
    for (const model::Step& step : world.steps) run.change(step);
    const model::Graph graph = run.world().graph();
    return static_cast<std::uint32_t>(graph.nodes.at(graph.nodes.size() - 1 - most_measured).links.size());
}

}  // namespace

std::vector<model::Body> fixed_link_worlds() {
    return {edge_facing_polygons(stock_links_per_edge), edge_facing_polygons(most_measured),
            edge_facing_layers(stock_layers),           edge_facing_layers(most_measured),
            squares_that_touch_at_a_corner(),           tile_reloaded_past_its_salt()};
}

std::vector<check::Capacity> measure_linker(const subjects::Subject& subject) {
    if (!subject.traits().stock_links) return {};
    const std::uint32_t links = links_of_last_tile(edge_facing_polygons(most_measured), subject);
    const std::uint32_t layers = links_of_last_tile(edge_facing_layers(most_measured), subject);
    return {{"links-per-edge", links, stock_links_per_edge, links == most_measured},
            {"layers", layers, stock_layers, layers == most_measured}};
}

}  // namespace vicinity::parts
