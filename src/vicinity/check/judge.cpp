#include "vicinity/check/judge.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "vicinity/check/stock_cause.hpp"
#include "vicinity/scene/text.hpp"

namespace vicinity::check {

using scene::Outcome;

namespace {

const scene::Graph no_graph;

}  // namespace

Links::Links(const World& world, const oracle::Linker& model, Subject::Traits traits)
    : claimed(world.graph()),
      settlement(
          model.settle(claimed, traits.stock_links ? oracle::Precision::single : oracle::Precision::full)) {
    for (const oracle::LinkFault& fault : settlement.faults) {
        const bool is_stock =
            fault.kind == oracle::LinkFault::Kind::missing && world.is_stock_omission(fault.from, fault.link);
        causes.push_back(is_stock ? Cause::missing_link : Cause::unexplained);
    }
}

Judge::Judge(const Links& links, Asker& asker, Subject::Traits traits, float tolerance)
    : links_(links),
      asker_(asker),
      traits_(traits),
      reference_(links.settlement.right, tolerance),
      on_own_links_(links.causes.empty() ? no_graph : links.claimed, tolerance) {}

Judgement Judge::judge(scene::Query query, bool every_way) {
    if (traits_.stock_search) query.max_nodes = scene::unlimited;
    Judgement judged{reference_.run(query)};
    const std::size_t ways = every_way ? asker_.ways().size() : 1;
    for (std::size_t way = 0; way < ways; ++way) {
        try {
            judged.actual = asker_.ask(query, way);
        } catch (const SubjectCrash& crash) {
            judged.failure = {"crash", Cause::crash, crash.what()};
            break;
        }
        if (judged.actual == judged.expected.answer) continue;

        const std::optional<Cause> cause = explain(query, judged.actual);
        judged.abstained = !cause;
        if (!cause) break;
        std::string message = describe_mismatch(query, judged.expected, judged.actual);
        if (way != 0) message += fmt::format("\nonly when asked with {}", asker_.ways()[way]);
        judged.failure = {"query-answer", *cause, std::move(message)};
        if (!is_known(*cause)) break;
    }
    return judged;
}

/// For an answer that is right on the subject's own links.
Cause Judge::cause_of_missing_links(const scene::Trace& expected) const {
    for (std::size_t i = 0; i < links_.causes.size(); ++i) {
        const auto is_there = [&](const scene::Found& found) {
            return found.ref == links_.settlement.faults[i].from;
        };
        if (!is_known(links_.causes[i]) && std::ranges::any_of(expected.answer.polygons, is_there))
            return Cause::unexplained;
    }
    return Cause::missing_link;
}

std::optional<Cause> Judge::explain(const scene::Query& query, const scene::Answer& actual) {
    if (!traits_.stock_search && !traits_.stock_links) return Cause::unexplained;
    if (!links_.causes.empty() && on_own_links_.run(query).answer == actual) {
        return cause_of_missing_links(reference_.run(query));
    }
    if (!traits_.stock_search || asker_.ask_classic(query).answer != actual) return Cause::unexplained;

    // With room for one more, answers that differed only in their flags differ in a polygon.
    scene::Query roomier = query;
    if (roomier.max_results != scene::unlimited) ++roomier.max_results;
    const scene::Trace expected = reference_.run(roomier);
    const std::optional<Cause> cause =
        stock_cause(links_.settlement.right, links_.claimed, query, expected, asker_.ask_classic(roomier));
    return cause == Cause::missing_link ? cause_of_missing_links(expected) : cause;
}

std::string describe_mismatch(const scene::Query& query, const scene::Trace& expected,
                              const scene::Answer& actual) {
    std::string text = fmt::format("the query from {} at {},{},{} with radius {}\nexpected: {}\ncame:     {}",
                                   query.start, query.centre.x, query.centre.y, query.centre.z, query.radius,
                                   describe(expected.answer), describe(actual));
    const auto [right, came] = std::ranges::mismatch(expected.answer.polygons, actual.polygons);
    if (came != actual.polygons.end()) {
        for (const scene::Visit& visit : expected.visits) {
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

}  // namespace vicinity::check
