#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "vicinity/check/walk_target.hpp"
#include "vicinity/model/shapes.hpp"
#include "vicinity/queries/distance/oracle.hpp"
#include "vicinity/queries/distance/parts.hpp"

namespace vicinity::distance {
namespace {

using namespace check;
using namespace model::shapes;
using model::Question;
using oracle::Openings;

constexpr Cause unseen_wall{
    "unseen-wall", "An edge with one opening counts as all open, so the wall beside that is not seen.",
    cured_by_replacing};
constexpr Cause false_wall{
    "false-wall", "An edge counts as all wall if the filter refuses its first link, or if it has no length.",
    cured_by_replacing};
constexpr Cause roundabout_wall{
    "roundabout-wall", "A wall is taken from ground that only a longer way leads to, such as another floor.",
    cured_by_replacing};
constexpr Cause bad_normal{"bad-normal", "On the wall itself the normal is not a number, or points anywhere.",
                           cured_by_replacing};

class DistanceJudge final : public WalkJudge {
public:
    using WalkJudge::WalkJudge;

private:
    oracle::Ruling rule(Terrain& terrain, Openings openings, const Question& question,
                        const model::WalkAnswer& answer, const oracle::Strictness& strictness) override {
        return rule_on_distance(terrain.ground(openings), question, answer, strictness);
    }

    const Cause* stock_cause(const Wrong& wrong) override {
        const model::WalkAnswer& answer = wrong.answer;
        if (!answer.value) return nullptr;
        const float right = wrong.ruling.expected.value.value();
        // None of stock's faults makes it pass over an edge that has no opening.
        if (!(*answer.value <=
              rule_as_stock(wrong, Openings::whole_edges).expected.value.value() + wrong.slack))
            return nullptr;
        if (!answer.position)
            return *answer.value >= wrong.question.radius * 0.99999F - wrong.slack ? &unseen_wall : nullptr;

        const Cause* const found = cause_of_edge_hit(wrong);
        if (found == nullptr) return nullptr;
        if (*answer.value > right + wrong.slack) return &unseen_wall;
        if (std::max(*answer.value, right) <= wrong.slack) return &bad_normal;
        // Nothing but the normal is wrong, if it is not even that of the position.
        return has_its_normal(wrong) ? found : nullptr;
    }

    static bool has_its_normal(const Wrong& wrong) {
        const model::Point& from = *wrong.answer.position;
        const model::Point& to = wrong.question.centre;
        const model::Point& normal = wrong.answer.normal.value();
        const double length = std::hypot(double{to.x} - from.x, double{to.y} - from.y, double{to.z} - from.z);
        const double along = normal.x * (double{to.x} - from.x) + normal.y * (double{to.y} - from.y) +
                             normal.z * (double{to.z} - from.z);
        return length <= wrong.slack || std::abs(along / length - 1) < 1e-4;
    }

    /// Null unless the answer is the nearest point of an edge that stock could reach, and could take for a
    /// wall.
    static const Cause* cause_of_edge_hit(const Wrong& wrong) {
        oracle::Ground& whole = wrong.terrain.ground(Openings::whole_edges);
        const oracle::Spot centre = oracle::spot_of(wrong.question.centre);
        const Cause* cause = nullptr;
        for (const model::Node* node :
             whole.flood(wrong.question, centre, wrong.question.radius + wrong.slack)) {
            const std::vector<oracle::Passage> open = whole.open_passages(*node, wrong.question);
            for (std::size_t index = 0; index < node->corners.size(); ++index) {
                const oracle::Stretch edge{static_cast<std::uint8_t>(index)};
                const oracle::Spot nearest = oracle::nearest(centre, *node, edge);
                if (!(oracle::distance(nearest, oracle::spot_of(*wrong.answer.position)) <= wrong.slack &&
                      std::abs(oracle::distance(nearest, centre) - *wrong.answer.value) <= wrong.slack))
                    continue;
                const auto openings = std::ranges::count(open, edge.edge, &oracle::Passage::edge);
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
};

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

}  // namespace
}  // namespace vicinity::distance

namespace vicinity::check {

const Target& distance_target() {
    using namespace distance;
    static const WalkQuery<DistanceJudge> query(
        {{"findDistanceToWall", "Characters are placed too near a wall, or keep away from open ground."},
         {.arguments = {.centre = true, .radius = true, .filter = true, .max_nodes = true},
          .value = "distance",
          .has_position = true,
          .has_normal = true},
         generate_question,
         choose_probes,
         make_walker,
         [](const Question& question) {
             return fmt::format("the distance to a wall within {}", question.radius);
         },
         {&unseen_wall, &false_wall, &roundabout_wall, &bad_normal, &overflow},
         fixed_cases});
    static const WalkTarget target(query);
    return target;
}

}  // namespace vicinity::check
