#include "harness/casefile/text_scanner.hpp"
#include "harness/check/cases.hpp"
#include "harness/check/runner.hpp"

namespace vicinity::case_text {
namespace {

using namespace check;

void check_written_again(const model::Case& read) {
    // Compared as text, since a question may hold NaN.
    const std::string written = to_text(read);
    try {
        const std::string again = to_text(from_text(written));
        require(again == written, "text-write", written, again);
    } catch (const casefile::TextError& error) {
        require(false, "text-write", "what was written can be read", error.what());
    }
}

void check_moment(const Moment& moment) {
    const auto is_ground = [](const model::Node& node) { return !node.off_mesh; };
    bool has_ground = moment.graph != nullptr && std::ranges::any_of(moment.graph->nodes, is_ground);
    if (moment.judged != nullptr) {
        const model::Node* const start = moment.graph->find(moment.judged->question.start);
        has_ground = start != nullptr && is_ground(*start);
    }
    check_picture("text-picture", moment.draw(), has_ground);
}

std::string valid_input(std::mt19937_64& random) {
    return to_text(random_world(random));
}

void check_case(const model::Body& body, Run& run) {
    model::Case read;
    try {
        read = from_text(std::get<model::BytesCase>(body).bytes);
    } catch (const casefile::TextError& error) {
        return require(*error.what() != '\0', "text-message", "a reason for the refusal", "none");
    }
    check_written_again(read);
    try {
        run.verdict = run_case(read, run.subject, check_moment);
    } catch (const subjects::Unsupported&) {
        run.verdict.abstained = true;
    }
}

}  // namespace

Checks checks() {
    return {
        .kind = model::BytesCase{}, .valid_input = valid_input, .parses_cases = true, .check = check_case};
}

}  // namespace vicinity::case_text
