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

class Audit {
public:
    Audit(const io::Level& level, const check::TargetRow& target, const subjects::Subject& subject,
          const Options& options)
        : level_(level),
          query_(*target.code.query()),
          options_(options),
          loaded_(level, subject),
          cutter_{level, loaded_.numbering, target, subject},
          links_(level, loaded_),
          probes_(options.sample == 0 ? query_.probes(graph(), options.question)
                                      : generate::probe_at_random(graph(), options.sample, options.seed)),
          marks_(probes_.size()) {}

    model::AuditReport run() {
        ask_everywhere();
        model::AuditReport report{level_.name, std::string(loaded_.world->traits().name),
                                  options_.question.radius};
        report.asked_for = query_.describe(options_.question);
        report.tallies.resize(graph().nodes.size());
        std::map<const Cause*, std::vector<std::size_t>> wrong;
        for (std::size_t i = 0; i < probes_.size(); ++i) {
            if (!marks_[i].asked) continue;
            model::Tally& tally = report.tallies[probes_[i].node];
            ++tally.queries;
            ++report.queries;
            report.abstained += marks_[i].abstained ? 1 : 0;
            if (marks_[i].cause == nullptr) continue;
            ++tally.wrong;
            ++report.wrong;
            wrong[marks_[i].cause].push_back(i);
        }
        for (auto& [cause, probes] : wrong) add_wrong_answers(*cause, probes);
        add_faults_of_loading();
        report.flaws = find_flaws(links_, level_.options.tolerance);

        // From here on, refs are the file's.
        const check::RefMap to_file = [this](model::Ref ref) { return loaded_.numbering.to_file(ref); };
        report.graph = std::move(links_.verdict.right);
        loaded_.numbering.to_file(report.graph);
        for (model::Flaw& flaw : report.flaws)
            std::ranges::transform(flaw.polygons, flaw.polygons.begin(), to_file);
        for (auto& [cause, draft] : drafts_)
            report.findings.push_back(finish(std::move(draft), report.graph, to_file));
        std::ranges::sort(report.findings, {}, [](const model::Finding& finding) {
            return std::pair(~finding.count, finding.cause);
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

    model::Question question_at(std::size_t probe) const {
        model::Question question = options_.question;
        question.start = graph().nodes[probes_[probe].node].ref;
        question.centre = probes_[probe].centre;
        return question;
    }

    void work() {
        constexpr std::size_t batch = 256;
        const std::unique_ptr<check::Asker> asker = query_.asker(*loaded_.world);
        const std::unique_ptr<check::Judge> judge = query_.judge(*asker, *loaded_.world, links_);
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
        const model::Finding blank{std::string(cause.name), std::string(cause.meaning),
                                   std::string(cause.cure), 0, options_.accepted.contains(&cause)};
        return drafts_.try_emplace(&cause, Draft{blank}).first->second;
    }

    static void add_example(Draft& draft, model::Example example,
                            std::unique_ptr<check::Comparison> answers) {
        if (!example.case_text.empty())
            example.case_file = fmt::format("{}-{}.case", draft.finding.cause, draft.answers.size() + 1);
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

        const std::unique_ptr<check::Asker> asker = query_.asker(*loaded_.world);
        const std::unique_ptr<check::Judge> judge = query_.judge(*asker, *loaded_.world, links_);
        for (std::size_t i = 0; i < probes.size() && draft.answers.size() < examples_per_cause; ++i) {
            const model::Question question = question_at(probes[i]);
            const auto is_near = [&question](const model::Example& other) {
                return std::hypot(question.centre.x - other.centre.x, question.centre.z - other.centre.z) <=
                       2 * question.radius;
            };
            if (std::ranges::any_of(draft.finding.examples, is_near)) continue;
            check::Judgement judged = judge->judge(question, false);
            model::Example example{question.start, question.centre};
            if (options_.for_page || &cause == &check::crash || &cause == &check::hang)
                example.case_text = cutter_.around_question(question, judged.answers->polygons(), cause);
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
                     options_.for_page || !cause.known ? cutter_.around_tile(tile, cause) : ""},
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
            loaded_.world->traits().stock_queries() && !drafts_.contains(&check::false_link);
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
    const check::Query& query_;
    const Options& options_;
    subjects::LoadedLevel loaded_;
    CaseCutter cutter_;
    check::JudgedLinks links_;
    std::vector<generate::Probe> probes_;
    std::vector<Mark> marks_;  ///< one for each probe
    std::atomic<std::size_t> next_ = 0;
    std::atomic<std::size_t> hangs_ = 0;
    std::map<const Cause*, Draft> drafts_;
    std::size_t faults_shown_ = 0;
};

}  // namespace

model::AuditReport run_audit(const io::Level& level, const check::TargetRow& query,
                             const subjects::Subject& subject, const Options& options) {
    return Audit(level, query, subject, options).run();
}

}  // namespace vicinity::audit
