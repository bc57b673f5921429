#include "vicinity/check/world_target.hpp"
#include "vicinity/model/shapes.hpp"
#include "vicinity/queries/neighbourhood/causes.hpp"
#include "vicinity/queries/neighbourhood/fixed_worlds.hpp"
#include "vicinity/queries/neighbourhood/query.hpp"
#include "vicinity/queries/neighbourhood/search_profile.hpp"

namespace vicinity::neighbourhood {
namespace {

class NeighbourhoodTarget final : public check::QueryTarget {
public:
    using QueryTarget::QueryTarget;

    std::vector<const check::Cause*> causes() const override {
        return {&silent_truncation, &unchecked_sibling, &first_link_only};
    }

    std::vector<model::Body> fixed_cases() const override {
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

    std::vector<check::Capacity> capacities(const subjects::Subject& subject) const override {
        if (!subject.traits().stock_queries()) return {};
        constexpr SearchProfile stock;
        const SearchProfile& profile = profile_of(subject);
        return {{"search-nodes", profile.nodes, stock.nodes, profile.nodes == SearchProfile::most_nodes},
                {"search-queue", profile.queue, stock.queue, profile.queue_or_more}};
    }
};

}  // namespace
}  // namespace vicinity::neighbourhood

namespace vicinity::check {

const Target& neighbourhood_target() {
    static const neighbourhood::NeighbourhoodTarget target(neighbourhood::query());
    return target;
}

}  // namespace vicinity::check
