#include "harness/oracle/reference_search.hpp"

#include "harness/oracle/linker.hpp"
#include "harness/oracle/plane.hpp"

namespace vicinity::oracle {

using namespace model;

ReferenceSearch::Note& ReferenceSearch::note_of(Ref ref) {
    Note& note = notes_[ref];
    const Node* const node = note.node == nullptr ? graph_.find(ref) : nullptr;
    if (node != nullptr) note = {node, Box(node->corners), std::vector<Note*>(node->links.size())};
    return note;
}

bool ReferenceSearch::overlap(const Node& a, const Node& b) {
    const auto [first, second] = std::minmax({&a - graph_.nodes.data(), &b - graph_.nodes.data()});
    const auto [pair, is_new] = known_pairs_.try_emplace(first * graph_.nodes.size() + second);
    if (is_new)
        pair->second = overlaps(a.corners, b.corners, pair_tolerance(a.corners, b.corners, tolerance_));
    return pair->second;
}

/// Rules 4 and 5.
Outcome ReferenceSearch::admit(const Question& question, Note& note, Visit& visit) {
    // Polygons accepted one after another lie close together, so each run of this many shares a box.
    constexpr std::size_t run_length = 32;
    if (closed_++ >= question.max_nodes) return Outcome::no_node;
    note.closed_in_search = search_;
    for (std::size_t run = 0; run < run_boxes_.size(); ++run) {
        if (!run_boxes_[run].meets(note.box)) continue;
        for (std::size_t i = run * run_length; i < std::min(accepted_.size(), (run + 1) * run_length); ++i) {
            if (!accepted_[i]->box.meets(note.box) || !overlap(*note.node, *accepted_[i]->node)) continue;
            visit.under = accepted_[i]->node->ref;
            return Outcome::overlaps;
        }
    }
    if (accepted_.size() >= question.max_results) return Outcome::no_room;
    if (accepted_.size() % run_length == 0) run_boxes_.emplace_back();
    for (const Point& corner : note.node->corners) run_boxes_.back().include(corner);
    accepted_.push_back(&note);
    return Outcome::accepted;
}

/// Rule 3. A target that the graph lacks has no flags, so it fails the filter.
Outcome ReferenceSearch::walk(const Question& question, Note& from, Visit& visit) {
    Note*& target = from.targets[visit.link];
    if (target == nullptr) target = &note_of(visit.target);
    if (target->node == nullptr) return Outcome::filtered;
    if (target->closed_in_search == search_) return Outcome::closed;
    if (target->node->off_mesh) return Outcome::off_mesh;
    if (!question.passes(target->node->flags)) return Outcome::filtered;
    const LinkPortal portal = portal_of(*from.node, from.node->links[visit.link]);
    return within_reach(portal, question.centre, question.radius) ? admit(question, *target, visit)
                                                                  : Outcome::too_far;
}

/// Rules 1 and 2.
Trace ReferenceSearch::run(const Question& question) {
    Note& start = note_of(question.start);
    if (start.node == nullptr || !is_finite(question.centre) || !is_radius(question.radius))
        return {{.invalid_param = true}};
    ++search_;
    closed_ = 0;
    accepted_.clear();
    run_boxes_.clear();

    Trace trace;
    const auto goes_on = [&answer = trace.answer](const Visit& visit) {
        if (visit.outcome == Outcome::accepted) answer.found.push_back({visit.target, visit.from});
        answer.buffer_too_small = visit.outcome == Outcome::no_room;
        answer.out_of_nodes = visit.outcome == Outcome::no_node;
        return !answer.buffer_too_small && !answer.out_of_nodes;
    };
    Visit arrival{.target = question.start};
    arrival.outcome = admit(question, start, arrival);
    if (!goes_on(arrival)) return trace;
    // NOLINTNEXTLINE(modernize-loop-convert): it grows on the way
    for (std::size_t expanded = 0; expanded < accepted_.size(); ++expanded) {
        Note& from = *accepted_[expanded];
        for (std::uint32_t link = 0; link < from.targets.size(); ++link) {
            Visit& visit =
                trace.visits.emplace_back(Visit{from.node->ref, link, from.node->links[link].target});
            visit.outcome = walk(question, from, visit);
            if (!goes_on(visit)) return trace;
        }
    }
    return trace;
}

}  // namespace vicinity::oracle
