#include "harness/targets/neighbourhood/causes.hpp"

#include "harness/targets/overlap/causes.hpp"

namespace vicinity::neighbourhood {
namespace {

using namespace model;
using namespace check;
using model::Link;

struct Reach {
    bool within;  ///< exactly
    bool sure;    ///< and so in floats too

    bool surely_within() const { return within && sure; }
};

Reach reach_of(const Node& from, const Link& link, const Question& question) {
    const oracle::LinkPortal portal = oracle::portal_of(from, link);
    double largest = 0;
    for (const model::Point& point : {portal.a, portal.b, question.centre})
        largest = std::max<double>({largest, std::abs(point.x), std::abs(point.z)});
    const double edge = std::sqrt(std::pow(double{portal.b.x} - portal.a.x, 2) +
                                  std::pow(double{portal.b.z} - portal.a.z, 2));
    const double distance = oracle::distance(portal, question.centre);
    // The portal's ends and its nearest point are rounded to coordinates; the rest is on differences. Floats
    // cannot hold the squares of lengths outside 2^-60 to 2^62.
    const double rounding = 4 * oracle::float_step(largest) + 0x1p-19 * (distance + edge) + 0x1p-60;
    return {oracle::within_reach(portal, question.centre, question.radius),
            largest <= 0x1p62 && std::abs(distance - question.radius) > rounding};
}

struct Departures {
    /// That of the first step at which the answer departs from the contract, unless some step has no known
    /// one. Null if there is no such step.
    const Cause* cause = nullptr;
    std::string unexplained_step;
    bool abstained = false;  ///< a portal lay within rounding of the radius, and the subject's word was taken
};

/// Walks the search as a Detour must have walked it to give this answer, and holds every step to the
/// contract. A wrong step is a known one if one of stock's faults, by itself and under any rounding, could
/// take it. The question is a valid one.
struct Retrace {
    LinkSet& own;
    const subjects::Subject& subject;
    const Question& question;
    const Answer& actual;
    const SearchProfile& profile = profile_of(subject);
    // Less than stock has is no known fault.
    std::size_t nodes = std::max(profile.nodes, SearchProfile{}.nodes);
    std::size_t queue = std::max(profile.queue, SearchProfile{}.queue);
    // A Detour cannot be told of a case's wider tolerance, and a cured one has the default.
    std::optional<float> own_tolerance = overlap::is_usual_tolerance(profile.tolerance.value_or(0),
                                                                     own.tolerance)
                                             ? profile.tolerance
                                         : own.tolerance > default_tolerance
                                             ? std::optional(default_tolerance)
                                             : std::nullopt;

    Departures run() && {
        if (actual.invalid_param || actual.found.empty() || actual.found[0] != Found{question.start, 0} ||
            (actual.buffer_too_small && actual.found.size() != question.max_results)) {
            return {&unexplained};
        }
        accept(*own.searched.find(question.start), 0);
        for (std::size_t i = 0; i < accepted.size() && !ended; ++i) expand(accepted[i]);
        if (!ended) check_ending();
        return std::move(departures);
    }

    struct Accepted {
        const Node* node;
        bool may_be_unqueued;
    };

    /// A polygon that a link has led to. Stock takes a node for it there and then.
    struct Met {
        std::size_t order;
        bool closed = false;
    };

    Met& meet(Ref ref) { return met_so_far.try_emplace(ref, Met{met_so_far.size()}).first->second; }
    bool has_all_come() const { return accepted.size() == actual.found.size(); }

    void depart(const Cause& cause) {
        // Running out is no fault if the status says so.
        if (&cause == &silent_truncation && actual.out_of_nodes) return;
        if (departures.cause == nullptr) departures.cause = &cause;
    }

    void give_up(std::string step) {
        departures = {&unexplained, std::move(step)};
        ended = true;
    }

    bool has_children(const Node& node) const {
        return std::ranges::count(actual.found, node.ref, &Found::parent) != 0;
    }

    void accept(const Node& node, std::size_t queued) {
        meet(node.ref).closed = true;
        accepted.push_back({&node, queued >= queue && !has_children(node)});
        ran_out |= queued >= queue;
    }

    void expand(Accepted from) {
        ++expanded;
        for (const Link& link : from.node->links) {
            Met& met = meet(link.target);
            ran_out |= met.order >= nodes;
            // A search may stop as soon as it has run out, if it says so.
            ended |= ran_out && actual.out_of_nodes && !actual.buffer_too_small && has_all_come();
            if (ended) return;
            const Node* const target = own.searched.find(link.target);
            if (met.closed || target == nullptr || target->off_mesh || !question.passes(target->flags))
                continue;
            const Reach reach = reach_of(*from.node, link, question);
            if (reach.within || !reach.sure) step(from, link, *target, met, reach);
        }
    }

    void step(Accepted from, const Link& link, const Node& target, Met& met, Reach reach) {
        if (has_all_come() && actual.buffer_too_small) {
            try_overflow(*from.node, target, reach);
        } else if (!has_all_come() && actual.found[accepted.size()] == Found{target.ref, from.node->ref}) {
            departures.abstained |= !reach.within;
            const Cause* const cause = cause_of_taking(*from.node, target);
            if (cause == &unexplained)
                return give_up(fmt::format("taking {} from {}", target.ref, from.node->ref));
            if (cause != nullptr) depart(*cause);
            accept(target, accepted.size() - expanded);
        } else if (reach.within) {
            pass_over(from, link, target, met, reach);
        }
    }

    /// The buffer is full, and the flag says that one more polygon was taken. Was it this one?
    void try_overflow(const Node& from, const Node& target, Reach reach) {
        const Cause* const cause = cause_of_taking(from, target);
        if (cause == nullptr) {
            departures.abstained |= !reach.within;
            ended = true;
        } else if (cause->known && cause_of_overflow == nullptr) {
            cause_of_overflow = cause;
        }
    }

    /// Null if the contract takes it too.
    const Cause* cause_of_taking(const Node& from, const Node& target) {
        const Cause* first = nullptr;
        for (const auto& [other, ignored] : accepted) {
            if (!own.search.overlap(target, *other)) continue;
            if (own_tolerance && !overlap::surely_overlap_at(target.corners, other->corners, *own_tolerance))
                continue;
            const bool is_sibling = from.first_link(other->ref) != nullptr;
            const bool may_miss = overlap::stock_may_miss_overlap(target.corners, other->corners);
            if (!is_sibling && !may_miss) return &unexplained;
            // Where either would do, it is the one that this subject is seen to have.
            if (first == nullptr)
                first = is_sibling && (profile.unchecked_sibling || !may_miss) ? &unchecked_sibling
                                                                               : &overlap::missed_overlap;
        }
        return first;
    }

    template <class Test>
    bool any_accepted(Test test) const {
        // The latest lie nearest.
        return std::any_of(accepted.rbegin(), accepted.rend(),
                           [&](const Accepted& other) { return test(*other.node); });
    }

    /// The contract finds this link in reach, and the subject did not take it.
    void pass_over(Accepted from, const Link& link, const Node& target, Met& met, Reach reach) {
        const Link& first = *from.node->first_link(target.ref);
        const bool first_may_be_far =
            &first != &link && !reach_of(*from.node, first, question).surely_within();
        met.closed = reach.sure && !first_may_be_far && !from.may_be_unqueued;

        if (any_accepted([&](const Node& other) { return own.search.overlap(target, other); })) return;
        if (own_tolerance && any_accepted([&](const Node& other) {
                return overlap::may_overlap_at(target.corners, other.corners, *own_tolerance);
            })) {
            return;
        }
        // In the order of stock's own tests, so that on stock the name is of the one that struck.
        if (from.may_be_unqueued || met.order >= nodes) return depart(silent_truncation);
        const bool first_is_far = first_may_be_far && !reach_of(*from.node, first, question).within;
        if (first_is_far && profile.first_link_only) return depart(first_link_only);
        // Where rounding would do as well, it takes the subject's own overlap test to tell.
        const bool may_be_rounding = !reach.sure || (first_may_be_far && !first_is_far);
        if (any_accepted([&](const Node& other) {
                return overlap::stock_may_see_overlap(target.corners, other.corners) &&
                       (!may_be_rounding || subject.overlap(target.corners, other.corners, 0).front());
            })) {
            return depart(overlap::false_overlap);
        }
        if (may_be_rounding) {
            departures.abstained = true;
            return;
        }
        if (first_is_far) return depart(first_link_only);
        give_up(fmt::format("passing over {} from {}", target.ref, from.node->ref));
    }

    void check_ending() {
        if (!has_all_come()) {
            const Found& extra = actual.found[accepted.size()];
            return give_up(fmt::format("taking {} from {}", extra.ref, extra.parent));
        }
        if (actual.out_of_nodes && !ran_out) return give_up("the flag out_of_nodes");
        if (!actual.buffer_too_small) return;
        if (cause_of_overflow == nullptr) return give_up("the flag buffer_too_small");
        depart(*cause_of_overflow);
    }

    std::vector<Accepted> accepted;
    std::size_t expanded = 0;
    std::unordered_map<Ref, Met> met_so_far;
    bool ran_out = false;  ///< of nodes or of queue, by stock's way of counting
    bool ended = false;
    const Cause* cause_of_overflow = nullptr;
    Departures departures;
};

std::size_t common_length(const Answer& a, const Answer& b) {
    return static_cast<std::size_t>(std::ranges::mismatch(a.found, b.found).in1 - a.found.begin());
}

/// Of the faults in the links of either answer's polygons: one that is not known, or else the one at
/// which the answers part, or else the first.
const Cause& cause_of_links(const JudgedLinks& links, const Answer& expected, const Answer& linked,
                            bool follows_false_links) {
    const std::size_t parting = common_length(expected, linked);
    const Cause* chosen = nullptr;
    for (std::size_t i = 0; i < links.causes.size(); ++i) {
        if (links.causes[i] == &false_link && !follows_false_links) continue;
        const oracle::LinkFault& fault = links.verdict.faults[i];
        for (const Answer* answer : {&expected, &linked}) {
            if (std::ranges::count(answer->found, fault.from, &Found::ref) == 0) continue;
            if (!links.causes[i]->known) return unexplained;
            const bool parts_here = parting < answer->found.size() &&
                                    answer->found[parting] == Found{fault.link.target, fault.from};
            if (chosen == nullptr || parts_here) chosen = links.causes[i];
        }
    }
    return chosen != nullptr ? *chosen : unexplained;
}

/// `linked` is the right answer on those links.
Departures departures_on(LinkSet& own, const Answer& linked, const Runner& runner, const Judgement& judged) {
    const subjects::Traits& traits = runner.world.traits();
    Departures departures;
    if (judged.actual != linked) {
        if (!traits.stock_queries() || linked.invalid_param) return {&unexplained};
        departures = Retrace{own, subjects::subject_named(traits.name), judged.question, judged.actual}.run();
    }
    const Answer& expected = judged.ruling.expected;
    if (departures.cause != &unexplained && linked != expected &&
        (departures.cause == nullptr ||
         common_length(expected, linked) <= common_length(linked, judged.actual)))
        departures.cause =
            &cause_of_links(*runner.links, expected, linked, &own.searched == &runner.links->claimed);
    return departures;
}

}  // namespace

const Cause* explain(Runner& runner, Judgement& judged) {
    std::list<LinkSet>& sets = runner.link_sets();
    Departures departures;
    if (sets.size() == 1) departures = departures_on(sets.front(), judged.ruling.expected, runner, judged);
    for (auto own = sets.rbegin(); &*own != &sets.front(); ++own) {
        const bool is_first = own == sets.rbegin();
        if (!is_first && &own->searched == &sets.back().searched) continue;
        const Answer linked = own->search.run(judged.question).answer;
        // Links that explain it alone are preferred to those that need a fault of the search too.
        Departures other = departures_on(*own, linked, runner, judged);
        const bool needs_no_fault =
            !other.abstained && (other.cause == nullptr || other.cause == &missing_link);
        if (is_first || departures.cause == &unexplained || linked == judged.actual || needs_no_fault)
            departures = std::move(other);
        if (linked == judged.actual) break;
    }
    std::string& complaint = judged.ruling.violation->complaint;
    if (!departures.unexplained_step.empty())
        complaint += fmt::format("{}no fault of stock Detour explains {}", complaint.empty() ? "" : "\n",
                                 departures.unexplained_step);
    return departures.cause == nullptr && departures.abstained ? &no_verdict : departures.cause;
}

}  // namespace vicinity::neighbourhood
