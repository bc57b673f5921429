#include "fuzz/run_input.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>

#include "harness/check/cases.hpp"
#include "harness/check/finding.hpp"

namespace vicinity::fuzz {
namespace {

struct Fuzzing {
    const subjects::Subject& subject;
    check::Accepted accepted = check::accepted_from_environment();
    std::uint64_t cases = 0;
    std::uint64_t abstained = 0;

    void print_tally() const { fmt::print(stderr, "vicinity: {} cases, {} abstained\n", cases, abstained); }
    ~Fuzzing() { print_tally(); }
};

Fuzzing& fuzzing(const check::Target& target) {
    try {
        [[maybe_unused]] static const bool prepared = (check::prepare_process(), true);
        static Fuzzing one{subjects::subject_from_environment(target.usual_subject())};
        require_runs_on(target, one.subject);
        return one;
    } catch (const std::runtime_error& error) {
        fmt::print(stderr, "vicinity: {}\n", error.what());
        std::_Exit(2);
    }
}

}  // namespace

bool run_input(const check::Target& target, std::string_view bytes) {
    Fuzzing& run = fuzzing(target);
    model::Case input;
    try {
        input = check::read_case(bytes, &target);
    } catch (const std::runtime_error&) {
        return false;
    }
    if (input.target != target.name) return false;

    const check::Verdict verdict = check::run_case(input, run.subject);
    ++run.cases;
    run.abstained += verdict.is_in_doubt() ? 1 : 0;
    if (const check::Failure* failure = verdict.first_not(run.accepted)) {
        fmt::print(stderr, "\n{}\n",
                   check::save_finding({input, *failure}, run.subject, check::findings_folder(".")));
        run.print_tally();
        std::abort();
    }
    // Kept, such an input would breed more that the oracle cannot wholly judge.
    return !verdict.is_in_doubt();
}

}  // namespace vicinity::fuzz
