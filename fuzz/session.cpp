#include "fuzz/session.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>

#include "vicinity/check/finding.hpp"
#include "vicinity/scene/case_file.hpp"

namespace vicinity::fuzz {
namespace {

struct Session {
    const check::Subject& subject = check::subject_from_environment();
    check::Accepted accepted = check::accepted_from_environment();
    std::uint64_t cases = 0;
    std::uint64_t abstained = 0;

    void print_tally() const { fmt::print(stderr, "vicinity: {} cases, {} abstained\n", cases, abstained); }
    ~Session() { print_tally(); }
};

Session& session() {
    try {
        static Session one;
        return one;
    } catch (const std::runtime_error& error) {
        fmt::print(stderr, "vicinity: {}\n", error.what());
        std::_Exit(2);
    }
}

}  // namespace

bool run_input(scene::Target target, std::string_view bytes) {
    Session& run = session();
    scene::Case input;
    try {
        input = scene::read_case(bytes, target);
    } catch (const std::runtime_error&) {
        return false;
    }
    if (input.target != target) return false;

    const check::Verdict verdict = run_case(input, run.subject);
    ++run.cases;
    run.abstained += verdict.abstained ? 1 : 0;
    if (const check::Failure* failure = verdict.first_not(run.accepted)) {
        fmt::print(stderr, "\n{}\n",
                   check::save_finding(input, run.subject, *failure, check::findings_folder(".")));
        run.print_tally();
        std::abort();
    }
    // Kept, such an input would breed more that the oracle cannot wholly judge. Detour's floats make them
    // common far from the origin, which must still be searched.
    return !verdict.abstained || run.subject.traits().stock_links;
}

}  // namespace vicinity::fuzz
