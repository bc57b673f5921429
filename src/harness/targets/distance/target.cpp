#include "harness/check/stock.hpp"
#include "harness/targets/distance/distance.hpp"

namespace vicinity::distance {
namespace {

using namespace check;
using namespace model::shapes;

constexpr Cause unseen_wall{
    "unseen-wall", "An edge with one opening counts as all open, so the wall beside that is not seen."};
constexpr Cause false_wall{
    "false-wall", "An edge counts as all wall if the filter refuses its first link, or if it has no length."};
constexpr Cause roundabout_wall{
    "roundabout-wall", "A wall is taken from ground that only a longer way leads to, such as another floor."};
constexpr Cause bad_normal{"bad-normal",
                           "On the wall itself the normal is not a number, or points anywhere."};

/// Null unless the answer is the nearest point of an edge that stock could reach and take for a wall.
const Cause* cause_of_edge_hit(const Wrong& wrong) {
    oracle::Ground& whole = wrong.ground(OpeningEnds::whole_edges);
    const Spot centre = oracle::spot_of(wrong.question.centre);
    const Cause* cause = nullptr;
    for (const Node* node : whole.flood(wrong.question, centre, wrong.question.radius + wrong.slack)) {
        const std::vector<Opening> open = whole.open_ones(*node, wrong.question);
        for (const std::uint8_t index : node->edges()) {
            const oracle::Stretch edge{index};
            const Spot nearest = oracle::nearest(centre, *node, edge);
            if (!(oracle::distance(nearest, oracle::spot_of(*wrong.answer.position)) <= wrong.slack &&
                  std::abs(oracle::distance(nearest, centre) - *wrong.answer.value) <= wrong.slack))
                continue;
            const auto openings = std::ranges::count(open, edge.edge, &Opening::edge);
            const bool has_length = oracle::distance(oracle::spot_on(*node, edge.edge, 0),
                                                     oracle::spot_on(*node, edge.edge, 1)) > 0;
            if (openings == 0 && has_length)
                cause = &roundabout_wall;
            else if (openings == 0 ||
                     openings < std::ranges::count(node->links, edge.edge, &model::Link::edge))
                return &false_wall;
        }
    }
    return cause;
}

/// None of stock's faults makes it pass over an edge with no opening, on ground that its disc floods.
bool passes_whole_wall(const Wrong& wrong) {
    oracle::Ground& whole = wrong.ground(OpeningEnds::whole_edges);
    const Spot centre = oracle::spot_of(wrong.question.centre);
    const double radius = *wrong.answer.value - wrong.slack;
    if (radius <= 0) return false;
    return radius > wrong.question.radius ||
           std::ranges::any_of(whole.flood(wrong.question, centre, radius), [&](const Node* node) {
               const std::vector<Opening> open = whole.open_ones(*node, wrong.question);
               return std::ranges::any_of(node->edges(), [&](std::uint8_t edge) {
                   return std::ranges::count(open, edge, &Opening::edge) == 0 &&
                          oracle::distance(centre, *node, {edge}) < radius;
               });
           });
}

bool has_its_normal(const Wrong& wrong) {
    const model::Point& from = *wrong.answer.position;
    const model::Point& to = wrong.question.centre;
    const model::Point& normal = wrong.answer.normal.value();
    const double length = std::hypot(double{to.x} - from.x, double{to.y} - from.y, double{to.z} - from.z);
    const double along = normal.x * (double{to.x} - from.x) + normal.y * (double{to.y} - from.y) +
                         normal.z * (double{to.z} - from.z);
    return length <= wrong.slack || std::abs(along / length - 1) < 1e-4;
}

const Cause* stock_cause(const Wrong& wrong) {
    const model::Answer& answer = wrong.answer;
    if (!answer.value) return nullptr;
    const float right = wrong.ruling.expected.value.value();
    if (!std::isfinite(*answer.value) || passes_whole_wall(wrong)) return nullptr;
    if (!answer.position)
        return *answer.value >= wrong.question.radius * 0.99999F - wrong.slack ? &unseen_wall : nullptr;

    const Cause* const found = cause_of_edge_hit(wrong);
    if (found == nullptr) return nullptr;
    if (*answer.value > right + wrong.slack) return &unseen_wall;
    if (std::max(*answer.value, right) <= wrong.slack) return &bad_normal;
    // Nothing but the normal is wrong, if it is not even that of the position.
    return has_its_normal(wrong) ? found : nullptr;
}

std::vector<model::Body> fixed_cases() {
    const model::Tile square = grid(1, 1, {}, 8);
    model::Tile two_strips = east_strip(0, 3);
    two_strips.polygons.push_back(east_strip(3, 8).polygons[0]);
    two_strips.polygons[1].flags = 0;

    // The start is open all round, and one of its openings leads to a small roof over its middle.
    model::Tile roofed = grid(3, 3, {}, 8);
    roofed.polygons[5].edges[high_x] = inner(9);
    roofed.polygons.push_back(rectangle(11, 11, 14, 14, 5));
    roofed.polygons[3].edges[low_x] = roofed.polygons[1].edges[low_z] = roofed.polygons[7].edges[high_z] =
        inner(9);

    return {world_of({square, east_strip(0, 2)}, 8, 0, {7.5F, 0, 5}, 10),
            world_of({square, two_strips}, 8, 0, {7.9F, 0, 1.5F}, 10),
            world_of({roofed}, 24, 4, {12, 0, 12}, 20),
            world_of({square}, 8, 0, {0, 0, 4}, 10),
            world_of({square}, 8, 0, {4, 0, 3}, 1e30F),
            world_of({square}, 8, 0, {1e30F, 0, 3}, 1e30F)};
}

constexpr Query query{.method = "findDistanceToWall",
                      .symptom = "Characters are placed too near a wall, or keep away from open ground.",
                      .asked_for = "the distance to a wall within {}",
                      .arguments = {.centre = true, .radius = true, .filter = true, .max_nodes = true},
                      .gives = {.value = "distance", .position = true, .normal = true},
                      .generate = generate_question,
                      .probes = choose_probes,
                      .oracle = oracle::rule_on_distance,
                      .stock_cause = stock_cause};

}  // namespace

Checks checks() {
    return {.query = &query,
            .causes = {&unseen_wall, &false_wall, &roundabout_wall, &bad_normal, &overflow},
            .fixed_cases = fixed_cases};
}

}  // namespace vicinity::distance
