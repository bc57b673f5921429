#include <sys/mman.h>

#include <deque>

#include "cli/verify_report.hpp"
#include "harness/casefile/shrink.hpp"
#include "harness/check/cases.hpp"
#include "harness/check/finding.hpp"

namespace vicinity::cli::verify_command {
namespace {

using Clock = std::chrono::steady_clock;

constexpr unsigned case_timeout = 20;
constexpr auto most_shrinking = std::chrono::seconds(5);
constexpr std::uint64_t no_case = ~std::uint64_t{0};

/// What the worker processes share. A worker that dies leaves behind the number of the case that killed it.
struct Shared {
    std::atomic<std::uint64_t> next = 0;
    std::atomic<bool> stop = false;
    std::array<std::atomic<std::uint64_t>, most_jobs> running{};
};

struct Verification {
    const Arguments& arguments;
    const subjects::Subject& subject = subject_or_detour(arguments);
    check::Accepted accepted = check::parse_accepted(arguments.accept);
    VerifyReport report{std::string(subject.traits().name), arguments.seed, accepted};
    std::vector<model::Case> fixed;
    std::vector<const check::Target*> turns;  ///< a target has more if its properties have more cases

    VerifyReport run() && {
        constexpr int cases_for_a_turn = 1000;
        for (const check::Target& target : check::all_targets()) {
            if (target.subjects.empty() || !target.runs_on(subject)) continue;
            for (model::Body& body : target.fixed_cases())
                fixed.push_back({std::string(target.name), std::move(body)});
            turns.insert(turns.end(), std::max(1, target.property_cases / cases_for_a_turn), &target);
        }
        const auto start = Clock::now();
        measure();
        run_workers(start + std::chrono::seconds(arguments.seconds));
        report.seconds = std::chrono::duration<double>(Clock::now() - start).count();
        const auto deadline = Clock::now() + most_shrinking;
        for (const auto& [name, first] : report.tally.first_failing)
            add_finding({case_at(first.number), first.failure}, deadline);
        return std::move(report);
    }

    /// Every target's fixed cases, and then generated ones without end, from each target and each version of
    /// its generator in turn. A seed gives the same ones on every machine.
    model::Case case_at(std::uint64_t number) const {
        if (number < fixed.size()) return fixed[number];
        std::mt19937_64 random(arguments.seed * 0x9e3779b97f4a7c15 + number);
        const check::Target& target = *turns[number % turns.size()];
        const auto version = static_cast<unsigned>(1 + random() % target.newest_version());
        return check::generate_case(target, target.random_choices(random, target.max_bytes), version);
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
            if (number >= fixed.size() && (shared.stop || Clock::now() >= deadline)) break;
            shared.running[job] = number;
            const model::Case tried = case_at(number);
            const check::Verdict verdict = check::run_case(tried, subject);
            tally.add(number, tried.target, verdict, accepted);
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
            report.tally.add(number, case_at(number).target, {{cause_of_death(ending, case_timeout)}},
                             accepted);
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
