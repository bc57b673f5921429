#include "cli/own_files.hpp"
#include "cli/saved_case.hpp"
#include "harness/casefile/case_text.hpp"
#include "harness/casefile/shrink.hpp"
#include "harness/check/cases.hpp"
#include "harness/check/finding.hpp"

namespace vicinity::cli::minimise_command {

int run(const Arguments& arguments) {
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

    check::Failing failing{saved.read, *first};
    // Hundreds of attempts could not each wait for the whole timeout.
    const auto attempt = [&](const model::Case& candidate) {
        return run(candidate, first->check == "hang" ? 1 : arguments.timeout);
    };

    // Fewer choices make a plainer world, which dropping its parts could not.

    const auto header = casefile::ByteHeader::of(saved.bytes);
    if (header && first->check != "hang") {
        const auto still_fails = [&](const model::Case& fewer) {
            const model::Case decoded =
                check::generate_case(check::target_named(fewer.target),
                                     std::get<model::BytesCase>(fewer.body).bytes, header->version);
            return failing.take(decoded, attempt(decoded));
        };
        casefile::shrink(
            {saved.read.target, model::BytesCase{saved.bytes.substr(casefile::ByteHeader::size)}},
            still_fails);
    }
    failing.shrink(attempt);

    const std::string text = failing.text(saved.subject);
    if (arguments.output.empty()) fmt::print("{}", printable(text));
    try {
        if (!arguments.output.empty()) OwnFile::text_case(arguments.output).save(text);
    } catch (const std::runtime_error&) {
        fmt::print("{}", printable(text));  // it may have taken long to find
        throw;
    }
    return exit_fine;
}

}  // namespace vicinity::cli::minimise_command
