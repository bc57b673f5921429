#include "vicinity/check/walk_target.hpp"
#include "vicinity/model/shapes.hpp"
#include "vicinity/queries/height/oracle.hpp"
#include "vicinity/queries/height/parts.hpp"

namespace vicinity::height {
namespace {

using namespace check;
using namespace model::shapes;
using model::Question;
using oracle::Openings;

constexpr Cause rim_refused{
    "rim-refused",
    "A point on a polygon's rim, or a rounding outside it, has no height, though a move leaves agents there.",
    cured_by_replacing};

class HeightJudge final : public WalkJudge {
public:
    using WalkJudge::WalkJudge;

private:
    oracle::Ruling rule(Terrain& terrain, Openings openings, const Question& question,
                        const model::WalkAnswer& answer, const oracle::Strictness& strictness) override {
        return rule_on_height(terrain.ground(openings), question, answer, strictness);
    }

    const Cause* stock_cause(const Wrong& wrong) override {
        const model::Node& node = *wrong.terrain.walked().find(wrong.question.start);
        for (std::size_t edge = 0; wrong.answer.invalid_param && !node.off_mesh && edge < node.corners.size();
             ++edge) {
            const double away = oracle::distance(oracle::spot_of(wrong.question.centre), node,
                                                 {static_cast<std::uint8_t>(edge)});
            if (away <= wrong.terrain.ground().tolerance(node)) return &rim_refused;
        }
        return nullptr;
    }
};

std::vector<model::Body> fixed_cases() {
    const model::Tile ramp = sloped(grid(1, 1, {}, 8), 0, 0.75F);
    return {world_of({ramp}, 8, 0, {4.5F, 0, 4}, 0), world_of({ramp}, 8, 0, {4.5F, 0, 8}, 0)};
}

}  // namespace
}  // namespace vicinity::height

namespace vicinity::check {

const Target& height_target() {
    using namespace height;
    static const WalkQuery<HeightJudge> query(
        {{.arguments = {.centre = true}, .value = "height"},
         generate_question,
         choose_probes,
         make_walker,
         [](const Question&) -> std::string { return "the height of the ground"; },
         {&rim_refused},
         fixed_cases});
    static const WalkTarget target(query);
    return target;
}

}  // namespace vicinity::check
