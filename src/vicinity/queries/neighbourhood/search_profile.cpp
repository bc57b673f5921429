#include "vicinity/queries/neighbourhood/search_profile.hpp"

#include "vicinity/check/world_run.hpp"
#include "vicinity/model/shapes.hpp"
#include "vicinity/parts/overlap/oracle_stock.hpp"
#include "vicinity/queries/neighbourhood/fixed_worlds.hpp"
#include "vicinity/queries/neighbourhood/subject.hpp"
#include "vicinity/subjects/convert.hpp"

namespace vicinity::neighbourhood {
namespace {

/// For a world of one tile and one question.
std::uint32_t count_returned(const model::WorldCase& world, const subjects::Subject& subject) {
    const auto mesh = subject.make_world(check::options_for(world, subject));
    Question question = std::get<model::Ask>(world.steps.back()).question;
    question.start =
        mesh->add(subjects::to_library(std::get<model::AddTile>(world.steps.front()).tile), 0).value_or(0);
    return static_cast<std::uint32_t>(make_searcher(*mesh)->ask(question).polygons.size());
}

std::size_t polygons_in(const model::WorldCase& world) {
    return std::get<model::AddTile>(world.steps.front()).tile.polygons.size();
}

void measure_queue(SearchProfile& profile, const subjects::Subject& subject) {
    profile.queue = 0;
    for (std::uint32_t too_many = profile.nodes + 1; too_many - profile.queue > 1;) {
        const std::uint32_t tried = profile.queue + (too_many - profile.queue) / 2;
        const model::WorldCase tree = tree_that_queues(static_cast<int>(tried));
        const bool lacks_nodes = polygons_in(tree) > profile.nodes;
        if (!lacks_nodes && count_returned(tree, subject) == polygons_in(tree)) {
            profile.queue = tried;
        } else {
            too_many = tried;
            profile.queue_or_more = lacks_nodes;
        }
    }
}

SearchProfile measure(const subjects::Subject& subject) {
    SearchProfile profile;
    profile.nodes = count_returned(row_of(SearchProfile::most_nodes), subject);
    measure_queue(profile, subject);
    profile.first_link_only = count_returned(two_links_to_one_neighbour(), subject) == 1;
    const model::Outline square = model::shapes::rectangle(0, 0, 1, 1).corners;
    profile.unchecked_sibling = count_returned(pair_of_siblings(square, square), subject) == 3;
    profile.false_overlap = count_returned(far_pair(), subject) == 1;
    profile.tolerance =
        oracle::measure_tolerance([&subject](const model::Outline& a, const model::Outline& b) {
            return count_returned(pair_of_cousins(a, b), subject) < 3;
        });
    return profile;
}

}  // namespace

const SearchProfile& profile_of(const subjects::Subject& subject) {
    static const SearchProfile stock;
    if (subject.traits().implementation != subjects::Implementation::detour) return stock;
    static const SearchProfile linked = measure(subject);
    return linked;
}

}  // namespace vicinity::neighbourhood
