#include "cli/own_files.hpp"
#include "cli/saved_case.hpp"
#include "harness/check/cases.hpp"
#include "harness/check/finding.hpp"

namespace vicinity::cli::show_command {

int run(const Arguments& arguments) {
    SavedCase saved = open_case(arguments.cases.at(0), arguments);
    const bool wants_picture = !arguments.svg.empty();
    if (const model::Body& body = saved.read.body;
        wants_picture &&
        (std::holds_alternative<model::HashCase>(body) || std::holds_alternative<model::BytesCase>(body)))
        complain(fmt::format("a case of {} has no picture", saved.read.target));

    const auto run = [&] {
        // Saved as the case runs, so that a crash leaves the last moment before it.
        bool has_failed = false;
        std::set<std::string> errors;
        check::Verdict found = check::run_case(saved.read, saved.subject, [&](const check::Moment& moment) {
            const bool is_new_fault = moment.failure != nullptr && !moment.failure->cause->known;
            try {
                if (wants_picture && (!has_failed || is_new_fault))
                    OwnFile::picture(arguments.svg).save(moment.draw());
            } catch (const std::runtime_error& error) {
                errors.insert(error.what());
            }
            has_failed |= moment.failure != nullptr;
        });
        found.notes = errors;  // their way out of the child
        return found;
    };
    const check::Verdict verdict = run_isolated(run, arguments.timeout);
    const check::Failure* const failure = verdict.first_not({});
    if (arguments.expect && failure != nullptr && failure->cause->known) {
        saved.read.subject = saved.subject.traits().name;
        saved.read.expected_failure = failure->name();
    }
    fmt::print("{}", printable(failure != nullptr ? check::Failing{saved.read, *failure}.text(saved.subject)
                                                  : check::to_text(saved.read)));
    for (const std::string& error : verdict.notes) complain(error);
    return verdict.notes.empty() ? exit_fine : exit_bad_input;
}

}  // namespace vicinity::cli::show_command
