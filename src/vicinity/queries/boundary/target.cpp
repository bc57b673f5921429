#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "vicinity/check/walk_target.hpp"
#include "vicinity/model/shapes.hpp"
#include "vicinity/queries/boundary/oracle.hpp"
#include "vicinity/queries/boundary/parts.hpp"
#include "vicinity/queries/neighbourhood/comparison.hpp"
#include "vicinity/queries/neighbourhood/oracle.hpp"

namespace vicinity::boundary {
namespace {

using namespace check;
using namespace model::shapes;
using model::Question;
using oracle::Openings;

constexpr Cause boundary_cut_short{
    "boundary-cut-short",
    "Only the first 16 polygons are looked at, and 18 walls of each, so a nearer wall is missed.",
    cured_by_replacing};

constexpr std::size_t stock_polygons = 16;
constexpr std::size_t stock_walls_of_polygon = 18;

class BoundaryJudge final : public WalkJudge {
public:
    using WalkJudge::WalkJudge;

private:
    /// Another query of the same subject, and its judge.
    struct Part {
        Part(std::string_view name, const subjects::World& world, const JudgedLinks& links)
            : asker(target_named(name).code.query()->asker(world)),
              judge(target_named(name).code.query()->judge(*asker, world, links, 0)) {}

        std::unique_ptr<Asker> asker;
        std::unique_ptr<Judge> judge;
    };

    neighbourhood::Answer right_neighbourhood(Terrain& terrain, const Question& question) {
        return searches_.try_emplace(&terrain.searched(), terrain.searched(), terrain.tolerance())
            .first->second.run(question)
            .answer;
    }

    oracle::Ruling rule(Terrain& terrain, Openings openings, const Question& question,
                        const model::WalkAnswer& answer, const oracle::Strictness& strictness) override {
        const neighbourhood::Answer around = right_neighbourhood(terrain, question);
        std::vector<model::Ref> refs;
        refs.reserve(around.polygons.size());
        for (const neighbourhood::Found& found : around.polygons) refs.push_back(found.ref);
        oracle::Ruling ruling =
            rule_on_boundary(terrain.ground(openings), question, answer, strictness, refs);
        ruling.expected.out_of_nodes = around.out_of_nodes;
        if (answer.out_of_nodes != around.out_of_nodes)
            ruling.complaint = "out_of_nodes is not as the neighbourhood's";
        return ruling;
    }

    /// It is made of two other queries, and has their faults.
    const Cause* stock_cause(const Wrong& wrong) override {
        const std::vector<model::Ref>& seen = wrong.answer.polygons;
        const auto is_there = [&](model::Ref ref) { return wrong.terrain.walked().find(ref) != nullptr; };
        if (seen.empty() || !std::ranges::all_of(seen, is_there)) return nullptr;
        const auto is_wrong_by = [&](double length) {
            return rule_on_boundary(wrong.terrain.ground(), wrong.question, wrong.answer, {length, false},
                                    seen)
                .complaint.has_value();
        };
        if (is_wrong_by(strictness_.noticeable)) {
            // Walls that are each right to within the slack may be out of order by twice that.
            if (const Cause* const cause = cause_in_walls(wrong);
                cause != nullptr || is_wrong_by(2 * wrong.slack))
                return cause;
        }

        if (!search_) search_.emplace("neighbourhood", world_, links_);
        Question question = wrong.question;
        question.max_results = static_cast<std::uint32_t>(std::max(seen.size(), stock_polygons));
        const Judgement judged = search_->judge->judge(question, false);
        const neighbourhood::Answer& found =
            static_cast<const neighbourhood::Comparison&>(*judged.answers).actual;
        if (!std::ranges::equal(seen, found.polygons, {}, {}, &neighbourhood::Found::ref)) return nullptr;
        if (judged.failure) return judged.failure->cause;
        // Otherwise it has other polygons only by a rounding or a tolerance that the search is allowed.
        return found.buffer_too_small ? &boundary_cut_short : &no_verdict;
    }

    const Cause* cause_in_walls(const Wrong& wrong) {
        if (!walls_) walls_.emplace("walls", world_, links_);
        for (const model::Ref ref : wrong.answer.polygons) {
            const Judgement judged = walls_->judge->judge(
                {.start = ref, .include = wrong.question.include, .exclude = wrong.question.exclude}, false);
            if (judged.failure) return judged.failure->cause;
            if (static_cast<const WalkComparison&>(*judged.answers).actual.segments.size() >
                stock_walls_of_polygon)
                return &boundary_cut_short;
        }
        // A wall that stock's links call for may be lost by another of its faults, which leaves the walls
        // right.
        for (std::size_t i = 0; i < links_.causes.size(); ++i) {
            if (std::ranges::count(wrong.answer.polygons, links_.verdict.faults[i].from) != 0)
                return links_.causes[i];
        }
        return nullptr;
    }

    std::map<const model::Graph*, neighbourhood::ReferenceSearch> searches_;
    std::optional<Part> search_;
    std::optional<Part> walls_;
};

std::vector<model::Body> fixed_cases() {
    // The wall is that of the 16th polygon, and then of the 17th.
    const auto row_ending_at = [](int count) {
        model::Tile tile = grid(count, 1);
        for (model::Polygon& polygon : tile.polygons) polygon.edges[low_z] = polygon.edges[high_z] = inner(0);
        return world_of({tile}, 32, 0, {0.5F, 0, 0.5F}, 20);
    };
    return {row_ending_at(stock_polygons), row_ending_at(stock_polygons + 1),
            world_of({grid(7, 7)}, 8, 24, {3.5F, 0, 3.5F}, 7.2F)};
}

}  // namespace
}  // namespace vicinity::boundary

namespace vicinity::check {

const Target& boundary_target() {
    using namespace boundary;
    static const WalkQuery<BoundaryJudge> query(
        {{"dtLocalBoundary::update",
          "Agents of a crowd walk into walls in plain sight, and slide along them."},
         {.arguments = {.centre = true, .radius = true, .filter = true, .max_nodes = true},
          .has_segments = true,
          .has_polygons = true},
         generate_question,
         choose_probes,
         make_walker,
         [](const Question& question) {
             return fmt::format("a crowd's boundary within {}", question.radius);
         },
         {&boundary_cut_short},
         fixed_cases,
         true});
    static const WalkTarget target(query);
    return target;
}

}  // namespace vicinity::check
