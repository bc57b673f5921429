#include <algorithm>

#include "vicinity/check/cases.hpp"
#include "vicinity/parsers/parser_target.hpp"

namespace vicinity::parsers {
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
    if (moment.question != nullptr) {
        const model::Node* const start = moment.graph->find(moment.question->start);
        has_ground = start != nullptr && is_ground(*start);
    }
    check_picture("text-picture", moment.draw(), has_ground);
}

class CaseTextTarget final : public ParserTarget {
    bool takes_text_as_input() const override { return true; }
    std::string valid_input(std::mt19937_64& random) const override {
        const model::Case world = random_world(random);
        return to_text(world);
    }

    void check(const model::Body& body, Run& run) const override {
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
};

}  // namespace
}  // namespace vicinity::parsers

namespace vicinity::check {

const Target& case_text_target() {
    static const parsers::CaseTextTarget target;
    return target;
}

}  // namespace vicinity::check
