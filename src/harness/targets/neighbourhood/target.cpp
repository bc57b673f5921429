#include "harness/targets/neighbourhood/causes.hpp"
#include "harness/targets/neighbourhood/neighbourhood.hpp"

namespace vicinity::neighbourhood {
namespace {

std::vector<model::Body> fixed_cases() {
    using namespace model::shapes;
    constexpr SearchProfile stock;
    const model::Outline square = rectangle(0, 0, 1, 1).corners;
    const model::Outline repeated_corner{square[0], square[1], square[2], square[3], square[3]};
    return {row_of(stock.nodes),
            row_of(SearchProfile::most_nodes),
            tree_that_queues(stock.queue),
            tree_that_queues(stock.queue + 1),
            two_links_to_one_neighbour(),
            pair_of_siblings(square, square),
            pair_of_cousins(square, repeated_corner),
            far_pair()};
}

std::vector<check::Capacity> capacities(const subjects::Subject& subject) {
    if (!subject.traits().stock_queries()) return {};
    constexpr SearchProfile stock;
    const SearchProfile& profile = profile_of(subject);
    return {{"search-nodes", profile.nodes, stock.nodes, profile.nodes == SearchProfile::most_nodes},
            {"search-queue", profile.queue, stock.queue, profile.queue_or_more}};
}

constexpr check::Query query{
    .method = "findLocalNeighbourhood",
    .symptom = "Agents of a crowd miss nearby walls, and scrape along them or bunch at corners.",
    .asked_for = "the polygons within {} of a point",
    .arguments = {.centre = true, .radius = true, .filter = true, .max_results = true, .max_nodes = true},
    .gives = {.found = true},
    .generate = generate_question,
    .probes = generate::probe_everywhere,
    .oracle = rule_on_neighbourhood,
    .search = check::SearchParts{explain, draw_query}};

}  // namespace

check::Checks checks() {
    return {.query = &query,
            .causes = {&silent_truncation, &unchecked_sibling, &first_link_only},
            .fixed_cases = fixed_cases,
            .capacities = capacities};
}

}  // namespace vicinity::neighbourhood
