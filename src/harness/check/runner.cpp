#include "harness/check/runner.hpp"

#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "harness/check/stock.hpp"
#include "harness/draw/pictures.hpp"

namespace vicinity::check {
namespace {

using model::Graph;
using model::Question;

/// Those that are the start, or where the corridor ends or breaks.
std::vector<const model::Node*> connections_at_ends(const Graph& graph, const Question& question) {
    std::vector<const model::Node*> found;
    const auto add = [&](model::Ref ref, model::Ref next) {
        const model::Node* const node = graph.find(ref);
        if (node != nullptr && node->off_mesh && node->first_link(next) == nullptr) found.push_back(node);
    };
    add(question.start, 0);
    const std::vector<model::Ref>& corridor = question.corridor;
    for (std::size_t i = 1; i < corridor.size(); ++i)
        add(corridor[i], i + 1 < corridor.size() ? corridor[i + 1] : 0);
    return found;
}

/// Whether the cure could be walking a twin of a link, where it is too close to call if that is due; or, in a
/// corridor, where 8 bits cannot tell which of two edges the one link means.
bool may_walk_doubtful_twin(const JudgedLinks& links, const Judgement& judged) {
    return std::ranges::any_of(judged.ruling.involved, [&](model::Ref ref) {
        return std::ranges::binary_search(links.verdict.with_doubtful_twins, ref) ||
               (!judged.question.corridor.empty() && links.lacking_twins.contains(ref));
    });
}

/// The question, both answers, and the oracle's complaint.
std::string describe_mismatch(const Judgement& judged) {
    const auto& [query, question, actual, ruling, failure, abstained, past_contract, is_given] = judged;
    const model::Arguments& taken = query->arguments;
    return fmt::format("the query from {}{}{}{}{}{}{}\nexpected: {}\ncame:     {}{}{}", question.start,
                       taken.centre ? " at " + spelt(question.centre) : "",
                       taken.end ? " to " + spelt(question.end) : "",
                       question.goal != 0 ? fmt::format(" in {}", question.goal) : "",
                       taken.extents ? " with extents " + spelt(question.extents) : "",
                       taken.radius ? fmt::format(" with radius {}", question.radius) : "",
                       taken.corridor ? fmt::format(" through {}", fmt::join(question.corridor, " ")) : "",
                       describe(ruling.expected, query->gives), describe(actual, query->gives),
                       ruling.violation->complaint.empty() ? "" : "\n", ruling.violation->complaint);
}

}  // namespace

void renumber(model::Answer& answer, const RefMap& shown_as) {
    for (model::Found& found : answer.found) found = {shown_as(found.ref), shown_as(found.parent)};
    for (model::Segment& segment : answer.segments) segment.beyond = shown_as(segment.beyond);
    for (model::Ref& ref : answer.polygons) ref = shown_as(ref);
    for (model::Waypoint& point : answer.points) point.polygon = shown_as(point.polygon);
    if (answer.polygon) answer.polygon = shown_as(*answer.polygon);
}

std::vector<model::Ref> Judgement::polygons() const {
    std::vector<model::Ref> refs = ruling.involved;
    refs.push_back(question.start);
    refs.insert(refs.end(), actual.polygons.begin(), actual.polygons.end());
    for (const model::Found& found : actual.found) refs.push_back(found.ref);
    return refs;
}

std::string_view Judgement::method() const {
    return query->searching ? query->searching->method_of(*this) : query->method;
}

void Judgement::renumber(const RefMap& shown_as) {
    question.goal = shown_as(question.goal);
    question.start = shown_as(question.start);
    for (model::Ref& ref : question.corridor) ref = shown_as(ref);
    for (model::Ref& ref : ruling.involved) ref = shown_as(ref);
    for (model::Visit& visit : ruling.visits)
        for (model::Ref* ref : {&visit.from, &visit.target, &visit.under}) *ref = shown_as(*ref);
    check::renumber(ruling.expected, shown_as);
    check::renumber(actual, shown_as);
}

std::string Judgement::draw(const Graph& graph, bool shows_actual) const {
    if (query->search)
        return query->search->draw(graph, question, {ruling.expected, ruling.visits},
                                   shows_actual ? &actual : nullptr);
    shows_actual |= !ruling.violation;
    const model::Answer& shown = shows_actual ? actual : ruling.expected;
    const char* const title = !ruling.violation ? "The answer"
                              : shows_actual    ? "The answer that came"
                                                : "The right answer";
    return draw::draw_walk(graph, polygons(), question, query->arguments, shown,
                           shows_actual ? ruling.expected : actual, title, headline_of(shown, query->gives));
}

oracle::Ground& LinkSet::ground(oracle::OpeningEnds ends) {
    std::optional<oracle::Ground>& made = grounds.at(static_cast<std::size_t>(ends));
    const auto source = [this](model::Ref ref) -> const model::Polygon& { return linker->polygon(ref); };
    if (!made)
        made.emplace(
            changed ? *changed : walked, source,
            [this](model::Ref ref) { return linker->placed(ref).tile.climb; }, tolerance, ends);
    return *made;
}

void Runner::use_links(const JudgedLinks& judged, float noticeable) {
    links = &judged;
    strictness = world.traits().stock_queries() ? oracle::Strictness{noticeable}.by_bounds()
                                                : oracle::Strictness{noticeable};
    // Our paths are held to that by their share, in a property, and not one by one.
    if (!world.traits().stock_queries()) strictness = strictness.without(oracle::Rule::shortest);
    link_sets_ = make_link_sets({});
    others_.clear();
}

Runner& Runner::other(std::string_view name) {
    std::unique_ptr<Runner>& runner = others_[name];
    if (!runner) (runner = std::make_unique<Runner>(target_named(name), world))->use_links(*links);
    return *runner;
}

/// A connection on which a point must be found is given its ends as they have landed in the subject.
std::list<LinkSet> Runner::make_link_sets(std::span<const model::Node* const> connections) const {
    // A Detour takes no tolerance, and a cured one has the default. In a search it only says what overlaps.
    const bool is_stock = world.traits().stock_queries();
    const float tolerance = is_stock && !query.search ? default_tolerance : world.options().tolerance;
    std::list<LinkSet> sets;
    const auto add = [&](const Graph& searched, const Graph& walked) {
        std::optional<Graph> changed;
        for (const model::Node* connection : connections) {
            if (!changed) changed = walked;
            model::Outline& ends = changed->at(connection->ref).corners = connection->corners;
            for (std::size_t i = connection->links.size(); i-- > 0;)
                ends.at(connection->links[i].edge) = connection->links[i].landing;
        }
        sets.push_back({searched, walked, std::move(changed), tolerance, links->linker.get()});
    };
    add(links->verdict.right, links->verdict.right);
    if (links->causes.empty()) return sets;
    // Stock follows false links, the cure does not, and a linked Detour may be either.
    const Graph& cured = links->less_false_links ? *links->less_false_links : links->claimed;
    if (world.traits().implementation != subjects::Implementation::classic)
        add(cured, links->with_twins && !query.searching ? *links->with_twins : cured);
    if (is_stock || query.searching) add(links->claimed, links->claimed);
    return sets;
}

model::Answer Runner::ask(const Question& question, const Graph& graph,
                          const subjects::Variant& variant) const {
    model::Answer answer = caller->ask(question, variant);
    if (query.searching && query.searching->measure != nullptr)
        query.searching->measure(graph, question, answer);
    return answer;
}

void Runner::begin(const Question& question) {
    before_ = links->claimed;
    try {
        caller->begin(question);
    } catch (const subjects::SubjectCrash&) {
        return;  // it begins again when it is judged
    }
}

Question Runner::completed(Question question) const {
    if (world.traits().stock_queries() && !query.searching) question.max_nodes = model::unlimited;
    query.complete(links->verdict.right, question);
    return question;
}

Judgement Runner::judge(Question question, bool in_all_variants) {
    question = completed(std::move(question));
    // A virtual machine that stalls can make a sound call seem to hang, but not twice running.
    const auto judge_surely = [&] {
        Judgement judged = judge_one(question, in_all_variants);
        const bool has_hung = judged.failure && judged.failure->cause == &hang && !question.interrupted;
        if (has_hung) judged = judge_one(question, in_all_variants);
        return judged;
    };
    if (question.moves == 1) return judge_surely();

    if (!last_stop_ || links->claimed.find(last_stop_->first) == nullptr)
        last_stop_ = {question.start, question.centre};
    oracle::Spot step{double{question.end.x} - question.centre.x, double{question.end.z} - question.centre.z};
    const auto moved = [](float from, double by) {
        return static_cast<float>(std::clamp(from + by, -3e38, 3e38));
    };
    bool abstained = false;
    PastContract past_contract = PastContract::no;
    for (std::uint32_t done = 1;; ++done) {
        std::tie(question.start, question.centre) = *std::exchange(last_stop_, std::nullopt);
        question.end = {moved(question.centre.x, step.x), question.centre.y,
                        moved(question.centre.z, step.z)};
        Judgement judged = judge_surely();
        judged.abstained = abstained |= judged.abstained;
        judged.past_contract = past_contract = std::max(past_contract, judged.past_contract);
        const model::Answer& answer = judged.actual;
        if (judged.failure || answer.polygons.empty() || answer.buffer_too_small) return judged;
        last_stop_ = {answer.polygons.back(), *answer.position};
        if (done == question.moves) return judged;
        // It slides along a wall for a while before it turns away, and wanders in the open.
        if (done % (*answer.position == question.end ? 31 : 3) == 0)
            step = {0.6 * step.x - 0.8 * step.z, 0.8 * step.x + 0.6 * step.z};
    }
}

Judgement Runner::judge_one(const Question& question, bool in_all_variants, const model::Answer* given) {
    const bool walks = !query.search && !query.searching;
    const std::vector<const model::Node*> connections = connections_at_ends(links->claimed, question);
    for_connections_ = connections.empty() || !walks ? std::list<LinkSet>() : make_link_sets(connections);
    Judgement judged{.query = &query, .question = question, .is_given = given != nullptr};
    oracle::Ruling& ruling = judged.ruling;
    try {
        whole_.reset();
        judged.actual = given != nullptr ? *given : ask(question, links->claimed);
        if (query.searching && query.searching->plainest != nullptr && !judged.actual.invalid_param &&
            (given == nullptr || given->buffer_too_small)) {
            const Question plainest = query.searching->plainest(question);
            if (plainest != question) whole_ = caller->ask(plainest);
        }
        ruling = rule(link_sets().front(), question, judged.actual, strictness);
        ruling.is_past_contract |=
            walks && world.traits().stock_links && may_walk_doubtful_twin(*links, judged);
        const bool is_past_contract = ruling.is_past_contract;
        // The subject's whole answer need not be the one that a given answer is the beginning of.
        const Cause* const cause =
            !ruling.violation ? nullptr
            : given != nullptr && whole_
                ? &no_verdict
                : (query.search ? query.search->explain : explain_on_ground)(*this, judged);
        if (cause != nullptr && cause != &no_verdict)
            judged.failure = {"query-answer", cause, in_all_variants ? describe_mismatch(judged) : ""};
        else
            judged.abstained = cause == &no_verdict || ruling.abstained;
        if (is_past_contract && !judged.failure)
            judged.past_contract = ruling.violation ? PastContract::breaks_rules : PastContract::keeps_rules;
        if (in_all_variants && (!judged.failure || judged.failure->cause->known)) ask_other_variants(judged);
    } catch (const subjects::SubjectCrash& crashed) {
        judged.failure = failure_of(crashed);
        ruling = rule(link_sets().front(), question, judged.actual = {}, strictness);
        if (world.traits().stock_queries() && query.stock_cause_of_failure != nullptr) {
            if (const Cause* const known = query.stock_cause_of_failure(*this, judged, crashed.hung))
                judged.failure->cause = known;
        }
    }
    if (judged.failure && judged.failure->function.empty())
        judged.failure->function =
            judged.failure->cause->function.empty() ? judged.method() : judged.failure->cause->function;
    return judged;
}

/// Each must give what the usual one gave, right or wrong.
void Runner::ask_other_variants(Judgement& judged) {
    for (const subjects::Variant& variant : caller->other_variants) {
        model::Answer answer = ask(judged.question, links->claimed, variant);
        for (std::size_t i = 0;
             !variant.parents && i < std::min(answer.found.size(), judged.actual.found.size()); ++i)
            answer.found[i].parent = judged.actual.found[i].parent;
        if (answer == judged.actual) continue;
        judged.ruling.expected = std::exchange(judged.actual, std::move(answer));
        judged.ruling.violation = {oracle::Rule::well_formed,
                                   fmt::format("only when asked with {}", variant.name)};
        judged.failure = {"query-answer", &unexplained, describe_mismatch(judged)};
        return;
    }
}

}  // namespace vicinity::check
