#include "vicinity/queries/neighbourhood/fixed_worlds.hpp"

#include "vicinity/model/shapes.hpp"

namespace vicinity::neighbourhood {
namespace {

using namespace model::shapes;

/// The query is the same whether or not linked polygons share their edge, so these need not.
model::Polygon linked(const model::Outline& corners, std::initializer_list<int> neighbours) {
    model::Polygon polygon{corners};
    for (const int neighbour : neighbours) polygon.edges.push_back(inner(neighbour));
    polygon.edges.resize(corners.size());
    return polygon;
}

model::WorldCase asked_from_first(std::vector<model::Polygon> polygons) {
    return world_of({{.polygons = std::move(polygons)}}, 256, 0, {}, 1000);
}

const model::Outline aside = rectangle(0, -3, 1, -2).corners;

}  // namespace

model::WorldCase row_of(int polygons) {
    // Small, so that a long row stays where floats are fine.
    return asked_from_first(grid(polygons, 1, {}, 1.0F / 16).polygons);
}

model::WorldCase tree_that_queues(int polygons) {
    // Polygon i has the children 6 i + 1 to 6 i + 6. Each that is expanded leaves the queue.
    const auto queued_with = [](int last) { return last - (last - 1) / 6; };
    int last = polygons;
    while (queued_with(last) < polygons) ++last;

    std::vector<model::Polygon> tree;
    for (int i = 0; i <= last + 1; ++i) {
        const float x = static_cast<float>(i) / 16;
        constexpr float unit = 1.0F / 64;
        tree.push_back(linked({{x, 0, unit},
                               {x + unit, 0, 2 * unit},
                               {x + 2 * unit, 0, 2 * unit},
                               {x + 3 * unit, 0, unit},
                               {x + 2 * unit, 0, 0},
                               {x + unit, 0, 0}},
                              {}));
        if (i > 0) tree[i > last ? last : (i - 1) / 6].edges[(i - 1) % 6] = inner(i);
    }
    return asked_from_first(std::move(tree));
}

model::WorldCase pair_of_cousins(const model::Outline& first, const model::Outline& second) {
    return asked_from_first({linked(first, {1}), linked(aside, {2}), linked(second, {})});
}

model::WorldCase pair_of_siblings(const model::Outline& first, const model::Outline& second) {
    return asked_from_first({linked(aside, {1, 2}), linked(first, {}), linked(second, {})});
}

model::WorldCase two_links_to_one_neighbour() {
    const model::Tile tile{
        .polygons = {linked({{4, 0, 8}, {4, 0, 4}, {4, 0, 0}, {0, 0, 0}, {0, 0, 8}}, {1, 1}),
                     linked(rectangle(4, 0, 8, 8).corners, {0})}};
    return world_of({tile}, 8, 0, {3.5F, 0, 0.5F}, 1);
}

model::WorldCase far_pair() {
    return world_of({grid(2, 1, {4096, 0, 4096})}, 8192, 0, {4096, 0, 4096}, 2);
}

}  // namespace vicinity::neighbourhood
