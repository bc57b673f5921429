#include "vicinity/queries/neighbourhood/query.hpp"

#include <fmt/core.h>

#include "vicinity/queries/neighbourhood/judge.hpp"
#include "vicinity/queries/neighbourhood/question.hpp"

namespace vicinity::neighbourhood {
namespace {

class NeighbourhoodQuery final : public check::Query {
    const check::QuestionForm& form() const override {
        static const check::QuestionForm form{
            {.centre = true, .radius = true, .filter = true, .max_results = true, .max_nodes = true},
            generate_question};
        return form;
    }

    model::Purpose purpose() const override {
        return {"findLocalNeighbourhood",
                "Agents of a crowd miss nearby walls, and scrape along them or bunch at corners."};
    }

    std::string describe(const Question& question) const override {
        return fmt::format("the polygons within {} of a point", question.radius);
    }

    std::vector<generate::Probe> probes(const model::Graph& graph, const Question& question) const override {
        return generate::probe_everywhere(graph, question.radius);
    }

    std::unique_ptr<check::Asker> asker(const subjects::World& world) const override {
        return make_searcher(world);
    }

    std::unique_ptr<check::Judge> judge(check::Asker& asker, const subjects::World& world,
                                        const check::JudgedLinks& links,
                                        float /*noticeable*/) const override {
        return make_judge(static_cast<Searcher&>(asker), world, links);
    }
};

}  // namespace

const check::Query& query() {
    static const NeighbourhoodQuery one;
    return one;
}

}  // namespace vicinity::neighbourhood
