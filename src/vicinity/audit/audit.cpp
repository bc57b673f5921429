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
#include "vicinity/audit/probes.hpp"
#include "vicinity/audit/stage.hpp"

namespace vicinity::audit {

using check::Cause;

namespace {

constexpr std::size_t examples_per_cause = 3;

struct Mark {
    std::optional<Cause> cause;
    bool abstained = false;
    std::uint32_t harm = 0;  ///< polygons lacking or extra
};

std::uint32_t harm_of(const check::Judgement& judged) {
    std::vector<scene::Ref> refs;
    for (const scene::Answer* answer : {&judged.expected.answer, &judged.actual}) {
        for (const scene::Found& found : answer->polygons) refs.push_back(found.ref);
    }
    std::ranges::sort(refs);
    const std::size_t in_both = std::ranges::unique(refs).size();
    return static_cast<std::uint32_t>(refs.size() - 2 * in_both);
}

/// Gives a report the refs that the file has.
void renumber(scene::AuditReport& report, const Numbering& numbering) {
    const auto change = [&numbering](auto&... refs) { ((refs = numbering.to_file(refs)), ...); };
    numbering.to_file(report.graph);
    for (scene::Flaw& flaw : report.flaws) std::ranges::for_each(flaw.polygons, change);
    for (scene::Finding& finding : report.findings) {
        for (scene::Example& example : finding.examples) {
            change(example.query.start);
            for (scene::Visit& visit : example.expected.visits) change(visit.from, visit.target, visit.under);
            numbering.to_file(example.expected.answer);
            numbering.to_file(example.actual);
        }
    }
}

class Audit {
public:
    Audit(const io::Level& level, const check::Subject& subject, const Options& options)
        : level_(level),
          subject_(subject),
          options_(options),
          stage_(level, subject),
          links_(*stage_.world, stage_.model, subject.traits()),
          probes_(options.sample == 0 ? probe_everywhere(graph(), options.radius)
                                      : probe_at_random(graph(), options.sample, options.seed)),
          marks_(probes_.size()) {}

    scene::AuditReport run() {
        ask_everywhere();
        scene::AuditReport report{level_.name, std::string(subject_.traits().name), options_.radius,
                                  probes_.size()};
        report.tallies.resize(graph().nodes.size());
        std::map<Cause, std::vector<std::size_t>> wrong;
        for (std::size_t i = 0; i < probes_.size(); ++i) {
            scene::Tally& tally = report.tallies[probes_[i].node];
            ++tally.queries;
            report.abstained += marks_[i].abstained ? 1 : 0;
            if (!marks_[i].cause) continue;
            ++tally.wrong;
            ++report.wrong;
            wrong[*marks_[i].cause].push_back(i);
        }
        for (auto& [cause, probes] : wrong) add_wrong_answers(cause, probes);
        add_faults_of_loading();

        for (auto& [cause, finding] : findings_) report.findings.push_back(std::move(finding));
        std::ranges::sort(report.findings, {}, [](const scene::Finding& finding) {
            return std::pair(~finding.count, finding.cause);
        });
        report.flaws = find_flaws(links_, level_.options.tolerance);
        report.graph = std::move(links_.settlement.right);
        renumber(report, stage_.numbering);
        return report;
    }

private:
    const scene::Graph& graph() const { return links_.settlement.right; }

    scene::Query query_at(std::size_t probe) const {
        return {graph().nodes[probes_[probe].node].ref,
                probes_[probe].centre,
                options_.radius,
                0xffff,
                0,
                options_.max_results};
    }

    void work() {
        constexpr std::size_t batch = 256;
        const std::unique_ptr<check::Asker> asker = stage_.world->asker();
        check::Judge judge(links_, *asker, subject_.traits(), level_.options.tolerance);
        for (std::size_t first = 0; (first = next_.fetch_add(batch)) < probes_.size();) {
            for (std::size_t i = first; i < std::min(first + batch, probes_.size()); ++i) {
                const check::Judgement judged = judge.judge(query_at(i), false);
                marks_[i] = judged.failure ? Mark{judged.failure->cause, false, harm_of(judged)}
                                           : Mark{std::nullopt, judged.abstained};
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

    scene::Finding& finding_for(Cause cause) {
        const check::CauseText& text = text_of(cause);
        const scene::Finding blank{std::string(text.name), std::string(text.meaning), std::string(text.cure),
                                   0, options_.accepted.contains(cause)};
        return findings_.try_emplace(cause, blank).first->second;
    }

    static void add_example(scene::Finding& finding, scene::Example example) {
        if (!example.case_text.empty())
            example.case_file = fmt::format("{}-{}.case", finding.cause, finding.examples.size() + 1);
        finding.examples.push_back(std::move(example));
    }

    /// The examples are the worst answers that lie out of each other's reach.
    void add_wrong_answers(Cause cause, std::vector<std::size_t>& probes) {
        scene::Finding& finding = finding_for(cause);
        finding.count = probes.size();
        std::ranges::sort(probes, {}, [this](std::size_t i) { return std::pair(~marks_[i].harm, i); });

        const std::unique_ptr<check::Asker> asker = stage_.world->asker();
        check::Judge judge(links_, *asker, subject_.traits(), level_.options.tolerance);
        for (std::size_t i = 0; i < probes.size() && finding.examples.size() < examples_per_cause; ++i) {
            const scene::Query query = query_at(probes[i]);
            const auto is_near = [&query](const scene::Example& other) {
                return std::hypot(query.centre.x - other.query.centre.x,
                                  query.centre.z - other.query.centre.z) <= 2 * query.radius;
            };
            if (std::ranges::any_of(finding.examples, is_near)) continue;
            check::Judgement judged = judge.judge(query, false);
            scene::Example example{query, std::move(judged.expected), std::move(judged.actual)};
            if (options_.cut_cases || cause == Cause::crash)
                example.case_text = cut_out_query(level_, stage_.numbering, subject_, example, cause);
            add_example(finding, std::move(example));
        }
    }

    void add_fault_of_tile(Cause cause, std::size_t tile, scene::Ref polygon, const std::string& what) {
        scene::Finding& finding = finding_for(cause);
        ++finding.count;
        if (faults_shown_++ >= examples_per_cause) return;
        finding.meaning += " In loading: " + what + ".";
        const std::vector<Vec3>& vertices = level_.tiles[tile].tile.vertices;
        const Vec3 place = vertices.empty() ? Vec3{} : vertices.front();
        add_example(finding, {{polygon, {place.x, place.y, place.z}},
                              {},
                              {},
                              cut_out_tile(level_, stage_.numbering, subject_, tile, cause)});
    }

    void add_faults_of_loading() {
        for (const auto& [tile, what] : stage_.crashes)
            add_fault_of_tile(Cause::crash, tile, stage_.numbering.tile_ref(tile), what);
        std::map<scene::Ref, std::size_t> tiles;
        for (std::size_t i = 0; i < level_.tiles.size(); ++i) tiles[stage_.numbering.tile_ref(i)] = i;
        for (std::size_t i = 0; i < links_.causes.size(); ++i) {
            if (is_known(links_.causes[i])) continue;
            const oracle::LinkFault& fault = links_.settlement.faults[i];
            const auto after = tiles.upper_bound(fault.from);
            add_fault_of_tile(Cause::unexplained, after == tiles.begin() ? 0 : std::prev(after)->second,
                              fault.from, fault.message);
        }
    }

    const io::Level& level_;
    const check::Subject& subject_;
    const Options& options_;
    Stage stage_;
    check::Links links_;
    std::vector<Probe> probes_;
    std::vector<Mark> marks_;  ///< one for each probe
    std::atomic<std::size_t> next_ = 0;
    std::map<Cause, scene::Finding> findings_;
    std::size_t faults_shown_ = 0;
};

}  // namespace

scene::AuditReport run_audit(const io::Level& level, const check::Subject& subject, const Options& options) {
    return Audit(level, subject, options).run();
}

}  // namespace vicinity::audit
