#include <fmt/core.h>

#include "vicinity/check/finding.hpp"
#include "vicinity/cli/cases.hpp"
#include "vicinity/cli/output.hpp"
#include "vicinity/scene/picture.hpp"
#include "vicinity/scene/text.hpp"

namespace vicinity::cli {
namespace {

std::string draw(const check::Moment& moment) {
    if (moment.query == nullptr) return draw_graph(moment.graph, moment.marked);
    return draw_query(moment.graph, *moment.query, *moment.expected,
                      moment.failure != nullptr ? moment.actual : nullptr);
}

}  // namespace

int show(const Arguments& arguments) {
    const SavedCase saved = open_case(arguments.cases.at(0), arguments);
    const bool wants_picture = !arguments.svg.empty();
    const auto* const pair = std::get_if<scene::OverlapCase>(&saved.read.body);
    if (wants_picture && pair != nullptr) save(arguments.svg, draw_overlap(*pair));
    if (wants_picture && pair == nullptr && !std::holds_alternative<scene::WorldCase>(saved.read.body)) {
        complain(fmt::format("a case of {} has no picture", name_of(saved.read.target)));
    }

    const auto run = [&] {
        // Saved as the case runs, so that a crash leaves the last moment before it.
        bool has_failed = false;
        return run_case(saved.read, saved.subject, [&](const check::Moment& moment) {
            const bool is_new_fault = moment.failure != nullptr && !is_known(moment.failure->cause);
            if (wants_picture && (!has_failed || is_new_fault)) save(arguments.svg, draw(moment));
            has_failed |= moment.failure != nullptr;
        });
    };
    const check::Verdict verdict = run_isolated(run, arguments.timeout);
    const check::Failure* const failure = verdict.first_not({});
    fmt::print("{}",
               printable(failure != nullptr ? check::text_with_failure(saved.read, saved.subject, *failure)
                                            : to_text(saved.read)));
    return exit_fine;
}

}  // namespace vicinity::cli
