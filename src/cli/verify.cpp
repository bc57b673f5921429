#include <sys/mman.h>

#include <deque>

#include "cli/baseline.hpp"
#include "cli/verify_report.hpp"
#include "harness/casefile/shrink.hpp"
#include "harness/check/cases.hpp"
#include "harness/check/finding.hpp"
#include "vicinity/io/detail/file.hpp"

namespace vicinity::cli::verify_command {
namespace {

using Clock = std::chrono::steady_clock;

constexpr unsigned case_timeout = 20;
constexpr auto most_shrinking = std::chrono::seconds(5);
constexpr std::uint64_t no_case = ~std::uint64_t{0};

/// No target judges these.
constexpr std::array<std::string_view, 8> never_checked{"dtClosestPtPointTriangle",
                                                        "dtCalcPolyCenter",
                                                        "queryPolygons with a dtPolyQuery",
                                                        "addTile with DT_TILE_FREE_DATA",
                                                        "dtCrowd",
                                                        "dtPathCorridor",
                                                        "dtPathQueue",
                                                        "dtTileCache"};

std::optional<Baseline> baseline_for(const Arguments& arguments, const subjects::Subject& subject) {
    if (!arguments.write_baseline.empty()) {
        std::error_code absent;
        if (std::filesystem::file_size(arguments.write_baseline, absent) != 0 && !absent)
            Baseline::read(arguments.write_baseline);  // nothing else is replaced
        return Baseline::blank(subject);
    }
    if (!arguments.baseline.empty()) return Baseline::read(arguments.baseline);
    return subject.traits().implementation == subjects::Implementation::detour
               ? std::optional(Baseline::stock(subject.traits().era))
               : std::nullopt;
}

/// What the worker processes share. A worker that dies leaves behind the number of the case that killed it.
struct Shared {
    std::atomic<std::uint64_t> next = 0;
    std::atomic<bool> stop = false;
    std::array<std::atomic<std::uint64_t>, most_jobs> running{};
};

struct Verification {
    const Arguments& arguments;
    const subjects::Subject& subject = subject_or_detour(arguments);
    check::Accepted accepted = check::parse_accepted(
        arguments.accept.empty() && !arguments.write_baseline.empty() ? std::vector<std::string>{"known"}
                                                                      : arguments.accept);
    VerifyReport report{std::string(subject.traits().name), arguments.seed};
    std::optional<Baseline> baseline = baseline_for(arguments, subject);
    bool records = !arguments.write_baseline.empty();
    std::vector<std::pair<std::size_t, std::size_t>> compared;  ///< the baseline's cases, by row and index
    std::vector<model::Case> fixed;
    std::vector<const check::Target*> turns;  ///< a target has more if its properties have more cases

    VerifyReport run() && {
        constexpr int cases_for_a_turn = 1000;
        for (const check::Target& target : check::all_targets()) {
            if (!target.runs_on(subject)) continue;
            for (model::Body& body : target.fixed_cases())
                fixed.push_back({std::string(target.name), std::move(body)});
            turns.insert(turns.end(), std::max(1, target.property_cases / cases_for_a_turn), &target);
        }
        list_compared();
        const auto start = Clock::now();
        measure();
        run_workers(start + std::chrono::seconds(arguments.seconds));
        report.seconds = std::chrono::duration<double>(Clock::now() - start).count();
        const auto deadline = Clock::now() + most_shrinking;
        for (const auto& [name, first] : report.tally.first_failing)
            add_finding({case_at(first.number), first.failure}, deadline);
        if (records) write_baseline();
        if (baseline && !records) compare_with_baseline(deadline);
        list_unchecked();
        return std::move(report);
    }

    /// A case of each target in turn, so that a short run compares them all.
    void list_compared() {
        for (std::size_t row = 0; baseline && row < baseline->rows.size(); ++row) {
            if (!check::target_named(baseline->rows[row].target).runs_on(subject)) continue;
            for (std::size_t index = 0; index < baseline->rows[row].cases.size(); ++index)
                compared.emplace_back(row, index);
        }
        std::ranges::sort(compared, {},
                          [](const auto& place) { return std::pair(place.second, place.first); });
    }

    /// Null unless the case is one of the baseline's. Every second one is, or in recording, every one.
    const std::pair<std::size_t, std::size_t>* in_baseline(std::uint64_t number) const {
        const std::uint64_t place = (number - fixed.size()) / (records ? 1 : 2);
        return number >= fixed.size() && (records || (number - fixed.size()) % 2 == 0) &&
                       place < compared.size()
                   ? &compared[place]
                   : nullptr;
    }

    void write_baseline() {
        if (report.tally.marks.size() < compared.size() ||
            !std::ranges::all_of(report.findings,
                                 [](const auto& found) { return found.failure.cause->known; }))
            return complain("no baseline is written of a Detour with a fault that stock Detour lacks");
        for (const auto& [number, mark] : report.tally.marks)
            baseline->record(in_baseline(number)->first, in_baseline(number)->second, mark);
        if (const auto error = io::detail::write_file(arguments.write_baseline, baseline->text()))
            throw std::runtime_error(error->message);
    }

    /// A case that the baseline gets wrong may be wrong in any known way: mending one cause uncovers others.
    void compare_with_baseline(Clock::time_point deadline) {
        report.baseline = baseline->name;
        for (const auto& [number, mark] : report.tally.marks) {
            const auto [row, index] = *in_baseline(number);
            const std::string recorded = baseline->mark_at(row, index);
            const std::string& cause = recorded[0] == Baseline::right ? mark : recorded;
            if ((mark[0] == Baseline::right) == (recorded[0] == Baseline::right) ||
                std::ranges::count(baseline->compared, cause) == 0)
                continue;
            Comparison& comparison = report.comparisons[{baseline->rows[row].target, cause}];
            if (cause == mark) comparison.worse.push_back(number);
            if (cause != mark) ++comparison.better;
        }
        for (const auto& [key, comparison] : report.comparisons) {
            if (!comparison.is_plainly_worse() ||
                !accepted.contains(check::find_cause(key.second), key.first))
                continue;
            model::Case shown = case_at(std::ranges::min(comparison.worse, {}, [this](std::uint64_t number) {
                return check::to_text(case_at(number)).size();
            }));
            shown.subject = subject.traits().name;
            shown.expected_failure = model::no_failure;
            const check::Verdict verdict =
                run_isolated([&] { return check::run_case(shown, subject); }, case_timeout);
            if (verdict.failures.empty()) continue;
            add_finding({shown, verdict.failures.back()}, deadline);
            report.findings.back().failure.message +=
                fmt::format("\nSo it is in {} cases of {}, and {} that the baseline gets wrong are mended.",
                            comparison.worse.size(), key.first, comparison.better);
            report.tally.failed += comparison.worse.size();
        }
    }

    void list_unchecked() {
        report.unchecked = subject.missing_functions();
        std::set<std::string_view> checked;
        for (const bool has_run : {true, false}) {
            for (const check::Target& target : check::all_targets()) {
                if (report.tally.cases.contains(std::string(target.name)) != has_run) continue;
                for (const std::string_view function : target.judged_functions())
                    if (checked.insert(function).second && !has_run) report.unchecked.push_back(function);
            }
        }
        report.unchecked.insert(report.unchecked.end(), never_checked.begin(), never_checked.end());
    }

    /// Every target's fixed cases, and then generated ones without end, from each target and each version of
    /// its generator in turn. A seed gives the same ones on every machine.
    model::Case case_at(std::uint64_t number) const {
        if (number < fixed.size()) return fixed[number];
        if (const auto* place = in_baseline(number)) return baseline->case_at(place->first, place->second);
        const std::uint64_t turn =
            baseline && (number - fixed.size()) / 2 < compared.size() ? number / 2 : number;
        const check::Target& target = *turns[turn % turns.size()];
        return target.case_in_stream(arguments.seed, number, target.newest_version(), target.max_bytes);
    }

    /// A subject that falls over here does so on a fixed case too, which is then saved.
    void measure() {
        const auto capacities = [this] {
            std::vector<check::Capacity> all;
            for (const check::Target& target : check::all_targets()) {
                try {
                    if (target.capacities != nullptr)
                        std::ranges::copy(target.capacities(subject), std::back_inserter(all));
                } catch (const check::Stop&) {
                    continue;
                } catch (const subjects::SubjectCrash&) {
                    continue;
                }
            }
            return encode(all);
        };
        nlohmann::json::parse(Child(capacities, case_timeout).wait().result.value_or("[]"))
            .get_to(report.capacities);
    }

    /// The fixed cases all run, however short the time and whatever fails.
    std::string work(Shared& shared, unsigned job, Clock::time_point deadline) const {
        VerifyTally tally;
        for (;;) {
            const std::uint64_t number = shared.next++;
            if (number >= fixed.size() &&
                (shared.stop || (records ? in_baseline(number) == nullptr : Clock::now() >= deadline)))
                break;
            shared.running[job] = number;
            const model::Case tried = case_at(number);
            const check::Verdict verdict = check::run_case(tried, subject);
            tally.add(number, tried.target, verdict, accepted);
            if (in_baseline(number) != nullptr) tally.marks[number] = Baseline::mark_of(verdict);
            const check::Failure* const failure = verdict.first_not(accepted);
            if (failure != nullptr && !failure->cause->known) shared.stop = true;
        }
        shared.running[job] = no_case;
        return encode(tally);
    }

    void run_workers(Clock::time_point deadline) {
        void* const memory =
            mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        if (memory == MAP_FAILED) throw std::runtime_error("no memory to share with the workers");
        const std::unique_ptr<Shared, void (*)(Shared*)> shared(
            new (memory) Shared, [](Shared* gone) { munmap(gone, sizeof(Shared)); });

        std::deque<Child> workers;
        std::vector<Child*> running;
        std::vector<unsigned> jobs;
        for (unsigned job = 0; job < arguments.jobs; ++job) {
            running.push_back(&workers.emplace_back([&] { return work(*shared, job, deadline); },
                                                    case_timeout, &shared->running[job]));
            jobs.push_back(job);
        }
        while (!running.empty()) {
            const auto ended = static_cast<std::ptrdiff_t>(Child::wait_for_any(running));
            const unsigned job = jobs[ended];
            running.erase(running.begin() + ended);
            jobs.erase(jobs.begin() + ended);
            const Child::Ending ending = workers[job].wait();
            if (ending.result) {
                report.tally.merge(nlohmann::json::parse(*ending.result));
                continue;
            }
            shared->stop = true;
            const std::uint64_t number = shared->running[job];
            const std::string target = case_at(number).target;
            check::Failure failure = cause_of_death(ending, case_timeout);
            if (const auto functions = check::target_named(target).judged_functions(); !functions.empty())
                failure.function = functions[0];
            report.tally.add(number, target, {{failure}}, accepted);
        }
    }

    /// Each attempt has a process of its own, since a faulty subject may spoil the one that it runs in.
    void add_finding(check::Failing failing, Clock::time_point deadline) {
        struct OutOfTime {};
        try {
            failing.shrink([&](const model::Case& smaller) {
                if (Clock::now() >= deadline) throw OutOfTime{};
                return run_isolated([&] { return check::run_case(smaller, subject); }, case_timeout / 10);
            });
        } catch (const OutOfTime&) {  // NOLINT(bugprone-empty-catch): the smallest so far will do
        }
        std::string text = failing.text(subject);
        auto file = check::write_finding(failing.failure, text, check::findings_folder("vicinity-findings"));
        report.findings.push_back({failing.failure, std::move(file), std::move(text)});
    }
};

}  // namespace

int run(const Arguments& arguments) {
    const VerifyReport report = Verification{arguments}.run();
    if (arguments.json)
        print_json(to_json(report));
    else
        print(report);
    int code = report.findings.empty() ? exit_fine : exit_check_failed;
    for (const VerifyReport::Finding& finding : report.findings) {
        if (finding.file) continue;
        complain(finding.file.error().message);
        code = exit_bad_input;
    }
    return code;
}

}  // namespace vicinity::cli::verify_command
