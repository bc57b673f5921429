#include "vicinity/audit/audit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <future>
#include <map>

#include "vicinity/audit/cut_out.hpp"
#include "vicinity/audit/flaws.hpp"
#include "vicinity/check/query.hpp"

namespace vicinity::audit {
namespace {

using check::Cause;
using Side = check::Comparison::Side;

constexpr std::size_t examples_per_cause = 3;

/// Each takes a while to tell from a slow answer, so after this many the audit asks no more.
constexpr std::size_t most_hangs = 20;

/// What became of one probe.
struct Mark {
    bool asked = false;
    bool abstained = false;
    std::uint32_t harm = 0;
    const Cause* cause = nullptr;
};

/// A twelfth of an agent's radius, which is 5 cm for a person.
float noticeable_on(const io::Level& level) {
    float least = level.tiles.empty() ? 0 : level.tiles[0].tile.walkable_radius;
    for (const io::StoredTile& stored : level.tiles) least = std::min(least, stored.tile.walkable_radius);
    return least / 12;
}

class Audit {
public:
    Audit(const io::Level& level, const subjects::Subject& subject, const Options& options)
        : level_(level),
          subject_(subject),
          options_(options),
          noticeable_(options.noticeable.value_or(noticeable_on(level))),
          loaded_(level, subject),
          links_(level, loaded_) {}

    model::AuditReport run(std::span<const check::TargetRow* const> queries) {
        model::AuditReport report{level_.name, std::string(subject_.traits().name), options_.question.radius};
        report.tallies.resize(graph().nodes.size());
        for (const check::TargetRow* target : queries) audit(*target, report);
        target_ = queries.front();
        add_faults_of_loading();
        report.flaws = find_flaws(links_, level_.options.tolerance);

        // From here on, refs are the file's.
        const check::RefMap to_file = [this](model::Ref ref) { return loaded_.numbering.to_file(ref); };
        report.graph = std::move(links_.verdict.right);
        loaded_.numbering.to_file(report.graph);
        for (model::Flaw& flaw : report.flaws)
            std::ranges::transform(flaw.polygons, flaw.polygons.begin(), to_file);
        for (auto& [key, draft] : drafts_)
            report.findings.push_back(finish(std::move(draft), report.graph, to_file));
        std::ranges::sort(report.findings, {}, [](const model::Finding& finding) {
            return std::tuple(~finding.count, finding.cause, finding.query);
        });
        return report;
    }

private:
    /// A finding in the subject's refs.
    struct Draft {
        model::Finding finding;
        std::vector<std::unique_ptr<check::Comparison>>
            answers;  ///< for each example; null for a fault of loading
    };

    const model::Graph& graph() const { return links_.verdict.right; }

    const check::Query& query() const { return *target_->code.query(); }
    CaseCutter cutter() const { return {level_, loaded_.numbering, *target_, subject_}; }

    void audit(const check::TargetRow& target, model::AuditReport& report) {
        target_ = &target;
        const model::Question& question = options_.question;
        probes_ = options_.sample == 0 ? query().probes(graph(), question)
                                       : generate::probe_at_random(graph(), options_.sample, options_.seed,
                                                                   question.radius * query().form().reach);
        marks_.assign(probes_.size(), {});
        next_ = hangs_ = 0;
        ask_everywhere();

        report.asked_for += (report.asked_for.empty() ? "" : "; ") + query().describe(question);
        model::Tally& all = report.by_query.emplace_back(target.name, model::Tally{}).second;
        std::map<const Cause*, std::vector<std::size_t>> wrong;
        for (std::size_t i = 0; i < probes_.size(); ++i) {
            if (!marks_[i].asked) continue;
            for (model::Tally* tally : {&all, &report.tallies[probes_[i].node]}) {
                ++tally->queries;
                tally->wrong += marks_[i].cause != nullptr ? 1 : 0;
            }
            report.abstained += marks_[i].abstained ? 1 : 0;
            if (marks_[i].cause != nullptr) wrong[marks_[i].cause].push_back(i);
        }
        report.queries += all.queries;
        report.wrong += all.wrong;
        for (auto& [cause, probes] : wrong) add_wrong_answers(*cause, probes);
    }

    model::Question question_at(std::size_t probe) const {
        model::Question question = options_.question;
        question.start = graph().nodes[probes_[probe].node].ref;
        question.centre = probes_[probe].centre;
        question.end = probes_[probe].end;
        return query().form().arguments.only(question);
    }

    void work() {
        constexpr std::size_t batch = 256;
        const std::unique_ptr<check::Asker> asker = query().asker(*loaded_.world);
        const std::unique_ptr<check::Judge> judge =
            query().judge(*asker, *loaded_.world, links_, noticeable_);
        for (std::size_t first = 0; (first = next_.fetch_add(batch)) < probes_.size();) {
            for (std::size_t i = first; i < std::min(first + batch, probes_.size()) && hangs_ < most_hangs;
                 ++i) {
                const check::Judgement judged = judge->judge(question_at(i), false);
                marks_[i] = judged.failure ? Mark{true, false, judged.answers->harm(), judged.failure->cause}
                                           : Mark{true, judged.abstained};
                if (marks_[i].cause == &check::hang) ++hangs_;
            }
        }
    }

    void ask_everywhere() {
        std::vector<std::future<void>> workers(options_.jobs);
        for (std::future<void>& worker : workers) worker = std::async(std::launch::async, [this] { work(); });
        for (std::future<void>& worker : workers) {
            while (worker.wait_for(std::chrono::milliseconds(200)) == std::future_status::timeout) {
                if (options_.progress)
                    options_.progress(std::min(next_.load(), probes_.size()), probes_.size());
            }
            worker.get();
        }
    }

    Draft& draft_for(const Cause& cause) {
        const model::Finding blank{std::string(cause.name),
                                   std::string(cause.meaning),
                                   std::string(cause.cure),
                                   0,
                                   options_.accepted.contains(&cause),
                                   {},
                                   std::string(target_->name)};
        return drafts_.try_emplace({target_, &cause}, Draft{blank}).first->second;
    }

    static void add_example(Draft& draft, model::Example example,
                            std::unique_ptr<check::Comparison> answers) {
        const std::string& query = draft.finding.query;
        if (!example.case_text.empty())
            example.case_file =
                fmt::format("{}{}-{}.case", query == check::default_query().name ? "" : query + "-",
                            draft.finding.cause, draft.answers.size() + 1);
        draft.finding.examples.push_back(std::move(example));
        draft.answers.push_back(std::move(answers));
    }

    model::Finding finish(Draft draft, const model::Graph& shown, const check::RefMap& to_file) const {
        for (std::size_t i = 0; i < draft.answers.size(); ++i) {
            model::Example& example = draft.finding.examples[i];
            example.start = to_file(example.start);
            if (!draft.answers[i]) continue;
            draft.answers[i]->renumber(to_file);
            for (const auto& [side, answer] :
                 {std::pair{Side::expected, &example.expected}, {Side::actual, &example.actual}}) {
                *answer = draft.answers[i]->summary(side);
                if (options_.for_page) answer->picture = draft.answers[i]->draw(shown, side);
            }
        }
        return std::move(draft.finding);
    }

    /// The examples are the worst answers that lie out of each other's reach.
    void add_wrong_answers(const Cause& cause, std::vector<std::size_t>& probes) {
        Draft& draft = draft_for(cause);
        draft.finding.count = probes.size();
        if (&cause == &check::hang && hangs_ >= most_hangs)
            draft.finding.meaning += " The audit stopped early for that.";
        std::ranges::sort(probes, {}, [this](std::size_t i) { return std::pair(~marks_[i].harm, i); });

        const std::unique_ptr<check::Asker> asker = query().asker(*loaded_.world);
        const std::unique_ptr<check::Judge> judge =
            query().judge(*asker, *loaded_.world, links_, noticeable_);
        for (std::size_t i = 0; i < probes.size() && draft.answers.size() < examples_per_cause; ++i) {
            const model::Question question = question_at(probes[i]);
            const model::Point& place = probes_[probes[i]].centre;
            const auto is_near = [&](const model::Example& other) {
                return std::hypot(place.x - other.centre.x, place.z - other.centre.z) <=
                       2 * options_.question.radius;
            };
            if (std::ranges::any_of(draft.finding.examples, is_near)) continue;
            check::Judgement judged = judge->judge(question, false);
            model::Example example{question.start, place};
            if (options_.for_page || &cause == &check::crash || &cause == &check::hang)
                example.case_text = cutter().around_question(question, judged.answers->polygons(), cause);
            add_example(draft, std::move(example), std::move(judged.answers));
        }
    }

    void add_fault_of_tile(const Cause& cause, std::size_t tile, model::Ref polygon,
                           const std::string& what) {
        Draft& draft = draft_for(cause);
        ++draft.finding.count;
        if (faults_shown_++ >= examples_per_cause) return;
        draft.finding.meaning += " In loading: " + what + ".";
        const std::vector<Vec3>& vertices = level_.tiles[tile].tile.vertices;
        const Vec3 place = vertices.empty() ? Vec3{} : vertices.front();
        add_example(draft,
                    {polygon,
                     {place.x, place.y, place.z},
                     {},
                     {},
                     options_.for_page || !cause.known ? cutter().around_tile(tile, cause) : ""},
                    nullptr);
    }

    void add_faults_of_loading() {
        for (const auto& [tile, crashed] : loaded_.crashes)
            add_fault_of_tile(*check::failure_of(crashed).cause, tile, loaded_.numbering.tile_ref(tile),
                              crashed.what());
        std::map<model::Ref, std::size_t> tiles;
        for (std::size_t i = 0; i < level_.tiles.size(); ++i) tiles[loaded_.numbering.tile_ref(i)] = i;
        // A link that should not be there sends paths through walls, even if it spoils no answer here.
        // The drop-in is not blamed for it, since it never follows one.
        const bool counts_false_links =
            loaded_.world->traits().stock_queries() && std::ranges::none_of(drafts_, [](const auto& draft) {
                return draft.first.second == &check::false_link;
            });
        for (std::size_t i = 0; i < links_.causes.size(); ++i) {
            const Cause& cause = *links_.causes[i];
            if (cause.known && !(&cause == &check::false_link && counts_false_links)) continue;
            const oracle::LinkFault& fault = links_.verdict.faults[i];
            const auto after = tiles.upper_bound(fault.from);
            add_fault_of_tile(cause, after == tiles.begin() ? 0 : std::prev(after)->second, fault.from,
                              fault.message);
        }
    }

    const io::Level& level_;
    const subjects::Subject& subject_;
    const Options& options_;
    float noticeable_;
    subjects::LoadedLevel loaded_;
    check::JudgedLinks links_;

    const check::TargetRow* target_ = nullptr;  ///< the query in hand, which the next four are of
    std::vector<generate::Probe> probes_;
    std::vector<Mark> marks_;  ///< one for each probe
    std::atomic<std::size_t> next_ = 0;
    std::atomic<std::size_t> hangs_ = 0;
    std::map<std::pair<const check::TargetRow*, const Cause*>, Draft> drafts_;
    std::size_t faults_shown_ = 0;
};

}  // namespace

model::AuditReport run_audit(const io::Level& level, std::span<const check::TargetRow* const> queries,
                             const subjects::Subject& subject, const Options& options) {
    return Audit(level, subject, options).run(queries);
}

}  // namespace vicinity::audit
