#include <fmt/core.h>

#include "vicinity/check/finding.hpp"
#include "vicinity/cli/cases.hpp"
#include "vicinity/cli/output.hpp"
#include "vicinity/scene/case_file.hpp"
#include "vicinity/scene/shrink.hpp"

namespace vicinity::cli {

int minimise(const Arguments& arguments) {
    const std::filesystem::path& file = arguments.cases.at(0);
    const SavedCase saved = open_case(file, arguments);
    const auto run = [&](const scene::Case& candidate, unsigned timeout) {
        return run_isolated([&] { return run_case(candidate, saved.subject); }, timeout);
    };
    const check::Verdict verdict = run(saved.read, arguments.timeout);
    const check::Failure* const first = verdict.first_not(check::parse_accepted(arguments.accept));
    if (first == nullptr) {
        throw std::runtime_error(
            fmt::format("{}: it does not fail on subject {}, so there is nothing to keep", file.string(),
                        saved.subject.traits().name));
    }

    check::Failure last = *first;
    const auto still_fails = [&](const scene::Case& candidate) {
        constexpr unsigned quick_timeout = 1;  // hundreds of attempts could not each wait for the whole one
        for (const check::Failure& failure :
             run(candidate, first->check == "hang" ? quick_timeout : arguments.timeout).failures) {
            if (failure.name() != first->name()) continue;
            last = failure;
            return true;
        }
        return false;
    };

    // Fewer choices make a plainer world, which dropping its parts could not.
    scene::Case smallest = saved.read;
    if (scene::has_header(saved.bytes) && first->check != "hang") {
        const auto decode = [&](const scene::Case& choices) {
            return generate(saved.read.target, std::get<scene::BytesCase>(choices.body).bytes);
        };
        const scene::Case choices{saved.read.target,
                                  scene::BytesCase{saved.bytes.substr(scene::header_size)}};
        smallest =
            decode(shrink(choices, [&](const scene::Case& fewer) { return still_fails(decode(fewer)); }));
    }
    smallest = shrink(smallest, still_fails);

    const std::string text = check::text_with_failure(smallest, saved.subject, last);
    if (arguments.output.empty()) {
        fmt::print("{}", printable(text));
    } else {
        save(arguments.output, text);
    }
    return exit_fine;
}

}  // namespace vicinity::cli
