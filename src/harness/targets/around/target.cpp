#include "harness/targets/around/around.hpp"
#include "harness/targets/neighbourhood/causes.hpp"

namespace vicinity::around {
namespace {

using namespace check;
using oracle::Rule;

constexpr Cause unsorted_flood{"unsorted-flood",
                               "Before upstream's 12569b5c, polygons come as they are first met, with that "
                               "parent and cost, and areas cost nothing.",
                               cured_by_updating};

const Cause* stock_cause(const Wrong& wrong) {
    if (!wrong.rule_without({Rule::every_link}).violation) return &neighbourhood::first_link_only;
    const bool is_old = wrong.era() == subjects::Era::until_2016;
    return is_old && !wrong.rule_without({Rule::every_link, Rule::cost}).violation ? &unsorted_flood
                                                                                   : nullptr;
}

std::string_view method_of(const Judgement& judged) {
    if (judged.ruling.violation && judged.ruling.violation->rule == Rule::chain_of_parents)
        return "getPathFromDijkstraSearch";
    return judged.question.options[model::corners] ? "findPolysAroundShape" : "findPolysAroundCircle";
}

Question with_room(Question question) {
    question.max_results = model::unlimited;
    return question;
}

/// Enough waiting at once to fill six levels of the heap.
std::vector<model::Body> fixed_cases() {
    return {model::shapes::asking({model::shapes::grid(24, 24)}, {.centre = {11.3F, 0, 11.6F}, .radius = 11},
                                  275)};
}

constexpr std::array<std::string_view, 3> functions{"findPolysAroundCircle", "findPolysAroundShape",
                                                    "getPathFromDijkstraSearch"};

constexpr Query query{
    .method = "findPolysAroundCircle",
    .symptom = "Cover, a spawn point or the reach of a spell is missed, or is found behind a wall.",
    .asked_for = "the flood of a disc of radius {}",
    .arguments = {.centre = true,
                  .radius = true,
                  .filter = true,
                  .max_results = true,
                  .max_nodes = true,
                  .options = model::around_options,
                  .goal = true},
    .gives = {.found = true},
    .generate = generate_question,
    .probes = generate::probe_each_polygon,
    .oracle = oracle::rule_on_around,
    .stock_cause = stock_cause,
    .searching = Searching{
        .method_of = method_of, .plainest = with_room, .vary = [](Question& question, unsigned variety) {
            if (variety % 4 == 1) question.options[model::corners] = {4};
        }}};

}  // namespace

Checks checks() {
    return {.query = &query, .causes = {&unsorted_flood}, .fixed_cases = fixed_cases, .functions = functions};
}

}  // namespace vicinity::around
