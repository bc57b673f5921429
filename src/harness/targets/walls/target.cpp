#include "harness/check/stock.hpp"
#include "harness/targets/walls/walls.hpp"

namespace vicinity::walls {
namespace {

using namespace check;
using namespace model::shapes;

constexpr Cause coarse_portal{
    "coarse-portal",
    "An opening's ends are taken in 255ths of its edge, so walls are off by that, or stand in open ground."};
constexpr Cause reversed_wall{
    "reversed-wall", "Where two openings of an edge overlap, a wall is listed backwards across open ground."};
constexpr Cause lost_opening{"lost-opening",
                             "Only 14 openings of an edge are kept, and past those its walls are wrong."};

constexpr int stock_openings = 14;

const Cause* stock_cause(const Wrong& wrong) {
    if (!wrong.rule_as_stock(OpeningEnds::stepped).violation) return &coarse_portal;
    oracle::Ground& stepped = wrong.ground(OpeningEnds::stepped);
    const auto openings = stepped.open_ones(*stepped.graph().find(wrong.question.start), wrong.question);
    for (const Opening& one : openings) {
        const auto overlaps = [&one](const Opening& other) {
            return &other != &one && other.edge == one.edge && other.from < one.to && one.from < other.to;
        };
        if (std::ranges::any_of(openings, overlaps)) return &reversed_wall;
        if (std::ranges::count(openings, one.edge, &Opening::edge) > stock_openings) return &lost_opening;
    }
    return nullptr;
}

model::WorldCase facing(std::vector<model::Tile> strips) {
    strips.insert(strips.begin(), with_room_for_links(grid(1, 1, {}, 8), 8));
    return world_of(strips, 8, 0, {}, 0);
}

model::WorldCase facing_layers(int count) {
    std::vector<model::Tile> strips;
    strips.reserve(static_cast<std::size_t>(count));
    for (int i = 0; i < count; ++i)
        strips.push_back(east_strip(static_cast<float>(i * 8) / 17, static_cast<float>(i * 8 + 8) / 17, i));
    return facing(strips);
}

std::vector<model::Body> fixed_cases() {
    return {facing({east_strip(0, 3.027F)}), facing({east_strip(0, 8), east_strip(0, 8, 1)}),
            facing_layers(stock_openings), facing_layers(stock_openings + 2)};
}

constexpr Query query{.method = "getPolyWallSegments",
                      .symptom = "Agents steer round walls that are not there, or into ones that are.",
                      .asked_for = "a polygon's walls",
                      .arguments = {.filter = true, .max_results = true, .with_openings = true},
                      .gives = {.segments = true},
                      .generate = generate_question,
                      .probes = choose_probes,
                      .oracle = oracle::rule_on_walls,
                      .stock_cause = stock_cause};

}  // namespace

Checks checks() {
    return {.query = &query,
            .causes = {&coarse_portal, &reversed_wall, &lost_opening},
            .fixed_cases = fixed_cases};
}

}  // namespace vicinity::walls
