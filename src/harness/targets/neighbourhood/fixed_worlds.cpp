#include "harness/check/world_run.hpp"
#include "harness/subjects/convert.hpp"
#include "harness/targets/neighbourhood/causes.hpp"
#include "harness/targets/overlap/causes.hpp"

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

namespace {

/// For a world of one tile and one question.
std::uint32_t count_returned(const model::WorldCase& world, const subjects::Subject& subject) {
    const auto mesh = subject.make_world(check::options_for(world, subject));
    model::Question question = std::get<model::Ask>(world.steps.back()).question;
    question.start =
        mesh->add(subjects::to_library(std::get<model::AddTile>(world.steps.front()).tile), 0).value_or(0);
    return static_cast<std::uint32_t>(mesh->caller("neighbourhood")->ask(question).found.size());
}

std::size_t polygons_in(const model::WorldCase& world) {
    return std::get<model::AddTile>(world.steps.front()).tile.polygons.size();
}

void measure_queue(SearchProfile& profile, const subjects::Subject& subject) {
    profile.queue = 0;
    for (std::uint32_t too_many = profile.nodes + 1; too_many - profile.queue > 1;) {
        const std::uint32_t tried = profile.queue + (too_many - profile.queue) / 2;
        const model::WorldCase tree = tree_that_queues(static_cast<int>(tried));
        const bool lacks_nodes = polygons_in(tree) > profile.nodes;
        if (!lacks_nodes && count_returned(tree, subject) == polygons_in(tree)) {
            profile.queue = tried;
        } else {
            too_many = tried;
            profile.queue_or_more = lacks_nodes;
        }
    }
}

SearchProfile measure(const subjects::Subject& subject) {
    SearchProfile profile;
    profile.nodes = count_returned(row_of(SearchProfile::most_nodes), subject);
    measure_queue(profile, subject);
    profile.first_link_only = count_returned(two_links_to_one_neighbour(), subject) == 1;
    const model::Outline square = model::shapes::rectangle(0, 0, 1, 1).corners;
    profile.unchecked_sibling = count_returned(pair_of_siblings(square, square), subject) == 3;
    profile.false_overlap = count_returned(far_pair(), subject) == 1;
    profile.tolerance =
        overlap::measure_tolerance([&subject](const model::Outline& a, const model::Outline& b) {
            return count_returned(pair_of_cousins(a, b), subject) < 3;
        });
    return profile;
}

}  // namespace

const SearchProfile& profile_of(const subjects::Subject& subject) {
    static const SearchProfile stock;
    if (subject.traits().implementation != subjects::Implementation::detour) return stock;
    static const SearchProfile linked = measure(subject);
    return linked;
}

}  // namespace vicinity::neighbourhood
