#include "vicinity/queries/neighbourhood/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "vicinity/queries/neighbourhood/picture.hpp"
#include "vicinity/queries/neighbourhood/subject.hpp"

namespace vicinity::neighbourhood {

/// Polygons lacking or extra.
std::uint32_t Comparison::harm() const {
    std::vector<Ref> refs;
    for (const Answer* answer : {&expected.answer, &actual}) {
        for (const Found& found : answer->polygons) refs.push_back(found.ref);
    }
    std::ranges::sort(refs);
    const auto in_both = static_cast<std::size_t>(refs.end() - std::unique(refs.begin(), refs.end()));
    return static_cast<std::uint32_t>(refs.size() - 2 * in_both);
}

std::vector<Ref> Comparison::polygons() const {
    std::vector<Ref> refs{question.start};
    for (const Visit& visit : expected.visits) refs.push_back(visit.target);
    for (const Found& found : actual.polygons) refs.push_back(found.ref);
    return refs;
}

void Comparison::renumber(const check::RefMap& shown_as) {
    question.start = shown_as(question.start);
    for (Visit& visit : expected.visits) {
        for (Ref* ref : {&visit.from, &visit.target, &visit.under}) *ref = shown_as(*ref);
    }
    neighbourhood::renumber(expected.answer, shown_as);
    neighbourhood::renumber(actual, shown_as);
}

model::ShownAnswer Comparison::summary(Side side) const {
    const Answer& answer = side == Side::actual ? actual : expected.answer;
    return {answer.polygons.size(), describe(answer)};
}

std::string Comparison::draw(const model::Graph& graph, Side side) const {
    return draw_query(graph, question, expected, side == Side::actual ? &actual : nullptr);
}

std::string Comparison::describe_mismatch() const {
    std::string text = fmt::format("the query from {} at {},{},{} with radius {}\nexpected: {}\ncame:     {}",
                                   question.start, question.centre.x, question.centre.y, question.centre.z,
                                   question.radius, describe(expected.answer), describe(actual));
    const auto [right, came] = std::ranges::mismatch(expected.answer.polygons, actual.polygons);
    if (came != actual.polygons.end()) {
        for (const Visit& visit : expected.visits) {
            if (visit.target != came->ref || visit.outcome == Outcome::accepted ||
                visit.outcome == Outcome::closed)
                continue;
            if (visit.from != came->parent && visit.outcome != Outcome::overlaps) continue;
            text += fmt::format("\n{} is to be passed over from {}: {}", visit.target, visit.from,
                                name_of(visit.outcome));
            return visit.under == 0 ? text : text + fmt::format(" {}", visit.under);
        }
    }
    if (right != expected.answer.polygons.end() && right->parent != 0) {
        text += fmt::format("\nthere is no reason to pass over {} from {}", right->ref, right->parent);
    }
    return text;
}

}  // namespace vicinity::neighbourhood
