#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "vicinity/check/walk_target.hpp"
#include "vicinity/model/shapes.hpp"
#include "vicinity/queries/straight/oracle.hpp"
#include "vicinity/queries/straight/parts.hpp"

namespace vicinity::straight {
namespace {

using namespace check;
using namespace model::shapes;
using model::Node;
using model::Question;
using oracle::Openings;
using oracle::Spot;

constexpr Cause wrong_end{
    "wrong-end",
    "At a corner that two tiles round apart, or that a later opening is in line with, the "
    "path runs to the wrong end of an opening and back.",
    cured_by_replacing};
constexpr Cause rounded_corner{"rounded-corner",
                               "8 bits misplace the end of an opening, so the path turns beside its corner.",
                               cured_by_replacing};
constexpr Cause partial_shortcut{
    "partial-shortcut", "A path that stops at a stale ref goes straight to its last point, through any wall.",
    cured_by_replacing};
constexpr Cause lost_connection{"lost-connection",
                                "A path that starts at an off-mesh connection loses its point, and its flag.",
                                cured_by_replacing};

class StraightJudge final : public WalkJudge {
public:
    using WalkJudge::WalkJudge;

    Judgement judge(const Question& asked, bool every_way) override {
        Question question = asked;
        find_corridor(links_.verdict.right, question);
        return WalkJudge::judge(question, every_way);
    }

private:
    oracle::Ruling rule(Terrain& terrain, Openings openings, const Question& question,
                        const model::WalkAnswer& answer, const oracle::Strictness& strictness) override {
        return rule_on_straight_path(terrain.ground(openings), question,
                                     static_cast<oracle::Crossings>(crossings_of(question)), answer,
                                     strictness);
    }

    const Cause* stock_cause(const Wrong& wrong) override {
        if (!rule_as_stock(wrong, Openings::stepped).complaint) return &rounded_corner;
        for (const model::Ref ref : wrong.question.corridor) {
            const Node* const node = wrong.terrain.walked().find(ref);
            if (node != nullptr && is_mirrored(*node)) return &mirrored_polygon;
        }
        return nullptr;
    }
};

std::vector<model::Body> fixed_cases() {
    return {};
}

}  // namespace
}  // namespace vicinity::straight

namespace vicinity::check {

const Target& straight_target() {
    using namespace straight;
    static const WalkQuery<StraightJudge> query(
        {.words = {.arguments = {.centre = true,
                                 .end = true,
                                 .filter = true,
                                 .max_results = true,
                                 .corridor = true,
                                 .least_results = 1,
                                 .options = options},
                   .has_points = true},
         .generate = generate_question,
         .probes = choose_probes,
         .make_walker = make_walker,
         .describe =
             [](const Question& question) {
                 return fmt::format("straight paths of about {:.3g}", question.radius * reach);
             },
         .causes = {&wrong_end, &rounded_corner, &partial_shortcut, &lost_connection, &mirrored_polygon},
         .fixed_cases = fixed_cases,
         .reach = reach,
         .with_areas = true,
         .complete = find_corridor});
    static const WalkTarget target(query);
    return target;
}

}  // namespace vicinity::check
