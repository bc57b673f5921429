#include <fmt/core.h>

#include "cli/own_files.hpp"
#include "cli/saved_case.hpp"
#include "harness/casefile/case_text.hpp"
#include "harness/casefile/shrink.hpp"
#include "harness/check/cases.hpp"
#include "harness/check/finding.hpp"

namespace vicinity::cli {

int minimise(const Arguments& arguments) {
    const std::filesystem::path& file = arguments.cases.at(0);
    const SavedCase saved = open_case(file, arguments);
    const auto run = [&](const model::Case& candidate, unsigned timeout) {
        return run_isolated([&] { return check::run_case(candidate, saved.subject); }, timeout);
    };
    const check::Verdict verdict = run(saved.read, arguments.timeout);
    const check::Failure* const first = verdict.first_not(check::parse_accepted(arguments.accept));
    if (first == nullptr) {
        throw std::runtime_error(
            fmt::format("{}: it does not fail on subject {}, so there is nothing to keep", file.string(),
                        saved.subject.traits().name));
    }

    check::Failure last = *first;
    const auto still_fails = [&](const model::Case& candidate) {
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
    model::Case smallest = saved.read;
    const auto header = casefile::ByteHeader::of(saved.bytes);
    if (header && first->check != "hang") {
        const auto decode = [&](const model::Case& choices) {
            return check::generate_case(check::target_named(saved.read.target),
                                        std::get<model::BytesCase>(choices.body).bytes, header->version);
        };
        smallest = decode(casefile::Shrinker::run(
            {saved.read.target, model::BytesCase{saved.bytes.substr(casefile::ByteHeader::size)}},
            [&](const model::Case& fewer) { return still_fails(decode(fewer)); },
            [](casefile::Shrinker& shrinker) { shrinker.thin(&model::BytesCase::bytes); }));
    }
    smallest = casefile::shrink(smallest, still_fails);

    const std::string text = check::text_with_failure(smallest, saved.subject, last);
    if (arguments.output.empty()) fmt::print("{}", printable(text));
    try {
        if (!arguments.output.empty()) OwnFile::text_case(arguments.output).save(text);
    } catch (const std::runtime_error&) {
        fmt::print("{}", printable(text));  // it may have taken long to find
        throw;
    }
    return exit_fine;
}

}  // namespace vicinity::cli
