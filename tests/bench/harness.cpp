#include <random>
#include <thread>

#include "cli/audit/audit.hpp"
#include "harness/check/cases.hpp"
#include "harness/check/verdict.hpp"
#include "tests/bench/levels.hpp"

namespace vicinity::bench {
namespace {

/// Generating one case from random choices, running it and judging it.
void harness(benchmark::State& state, const char* target) {
    std::mt19937 random(1);
    std::string choices(400, '\0');
    while (state.KeepRunning()) {
        for (char& choice : choices) choice = static_cast<char>(random());
        benchmark::DoNotOptimize(check::run_case(generate_case(check::target_named(target), choices, 1),
                                                 subjects::subject_named("vicinity")));
    }
}
BENCHMARK_CAPTURE(harness, overlap, "overlap")->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(harness, portal, "portal")->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(harness, neighbourhood, "neighbourhood")->Unit(benchmark::kMicrosecond);

void audit_copies(benchmark::State& state, const char* subject) {
    const io::Level level = repeated(levels.back(), 100'000);
    audit::Options options;
    options.jobs = std::thread::hardware_concurrency();
    while (state.KeepRunning()) {
        const report::AuditReport report =
            run_audit(level, std::array{&check::default_query()}, subjects::subject_named(subject), options);
        state.counters["polygons"] = static_cast<double>(polygon_count(level));
        state.counters["queries"] = static_cast<double>(report.queries);
        state.counters["wrong"] = static_cast<double>(report.wrong);
    }
}
BENCHMARK_CAPTURE(audit_copies, vicinity, "vicinity")->Apply(once);
BENCHMARK_CAPTURE(audit_copies, detour, "detour")->Apply(once);

}  // namespace
}  // namespace vicinity::bench
