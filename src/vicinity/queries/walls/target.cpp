#include <algorithm>

#include "vicinity/check/walk_target.hpp"
#include "vicinity/model/shapes.hpp"
#include "vicinity/queries/walls/oracle.hpp"
#include "vicinity/queries/walls/parts.hpp"

namespace vicinity::walls {
namespace {

using namespace check;
using namespace model::shapes;
using model::Question;
using oracle::Openings;

constexpr Cause coarse_portal{
    "coarse-portal",
    "An opening's ends are taken in 255ths of its edge, so walls are off by that, or stand in open ground.",
    cured_by_replacing};
constexpr Cause reversed_wall{
    "reversed-wall", "Where two openings of an edge overlap, a wall is listed backwards across open ground.",
    cured_by_replacing};
constexpr Cause lost_opening{"lost-opening",
                             "Only 14 openings of an edge are kept, and past those its walls are wrong.",
                             cured_by_replacing};

constexpr int stock_openings = 14;

class WallsJudge final : public WalkJudge {
public:
    using WalkJudge::WalkJudge;

private:
    oracle::Ruling rule(Terrain& terrain, Openings openings, const Question& question,
                        const model::WalkAnswer& answer, const oracle::Strictness& strictness) override {
        return rule_on_walls(terrain.ground(openings), question, answer, strictness);
    }

    const Cause* stock_cause(const Wrong& wrong) override {
        if (!rule_as_stock(wrong, Openings::stepped).complaint) return &coarse_portal;
        oracle::Ground& stepped = wrong.terrain.ground(Openings::stepped);
        const auto passages =
            stepped.open_passages(*stepped.graph().find(wrong.question.start), wrong.question);
        for (const oracle::Passage& one : passages) {
            const auto overlaps = [&one](const oracle::Passage& other) {
                return &other != &one && other.edge == one.edge && other.from < one.to && one.from < other.to;
            };
            if (std::ranges::any_of(passages, overlaps)) return &reversed_wall;
            if (std::ranges::count(passages, one.edge, &oracle::Passage::edge) > stock_openings)
                return &lost_opening;
        }
        return nullptr;
    }
};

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

}  // namespace
}  // namespace vicinity::walls

namespace vicinity::check {

const Target& walls_target() {
    using namespace walls;
    static const WalkQuery<WallsJudge> query(
        {{"getPolyWallSegments", "Agents steer round walls that are not there, or into ones that are."},
         {.arguments = {.filter = true, .max_results = true, .with_openings = true}, .has_segments = true},
         generate_question,
         choose_probes,
         make_walker,
         [](const Question&) -> std::string { return "a polygon's walls"; },
         {&coarse_portal, &reversed_wall, &lost_opening},
         fixed_cases});
    static const WalkTarget target(query);
    return target;
}

}  // namespace vicinity::check
