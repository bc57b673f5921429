#include "harness/casefile/case_text.hpp"

#include <cctype>

#include <fmt/ranges.h>

#include "harness/casefile/body_text.hpp"

namespace vicinity::casefile {
namespace {

constexpr std::string_view header = "vicinity-case";

void read_header(TextScanner& in) {
    in.expect(header);
    const std::uint64_t version = in.whole("the format's version", 1, 0xffffffff);
    if (version > text_version) {
        in.fail(
            fmt::format("this case has format version {}, and this release reads up to version {}; use a "
                        "newer release of Vicinity",
                        version, text_version));
    }
    in.set_version(static_cast<unsigned>(version));
    in.next_line();
}

std::string take_line(TextScanner& in) {
    std::string word(in.take());
    in.next_line();
    return word;
}

/// Empty if the line does not start with the key.
std::string read_name(TextScanner& in, std::string_view key, std::string_view whose) {
    if (!in.accept(key)) return {};
    const std::string_view name = in.peek();
    const auto allowed = [](unsigned char c) {
        return std::isalnum(c) != 0 || c == '-' || c == '_' || c == '.';
    };
    if (name.empty() || name.size() > text_limits::name_length || !std::ranges::all_of(name, allowed)) {
        in.expected(fmt::format("{} name (up to {} letters, digits, '-', '_' and '.')", whose,
                                text_limits::name_length));
    }
    return take_line(in);
}

model::Body read_body(TextScanner& in, const CaseForm& form) {
    if (std::holds_alternative<model::HashCase>(form.kind)) return read_hash(in);
    if (std::holds_alternative<model::PoolCase>(form.kind)) return read_pool(in);
    if (std::holds_alternative<model::QueueCase>(form.kind)) return read_queue(in);
    if (std::holds_alternative<model::OverlapCase>(form.kind)) return read_overlap(in);
    if (std::holds_alternative<model::BytesCase>(form.kind)) return read_bytes(in);
    return read_world(in, form.taken);
}

}  // namespace

bool looks_like_text(std::string_view bytes) {
    return TextScanner(bytes).peek() == header;
}

model::Case read_case_text(std::string_view text, std::span<const CaseForm> forms) {
    if (text.size() > text_limits::bytes) {
        TextScanner::fail_at(1, fmt::format("expected at most {} bytes of text, but found {}",
                                            text_limits::bytes, text.size()));
    }
    TextScanner in(text);
    read_header(in);
    in.expect("target");
    const auto form = std::ranges::find(forms, in.peek(), &CaseForm::target);
    std::string targets;
    for (const CaseForm& each : forms) (targets += targets.empty() ? "" : ", ") += each.target;
    if (form == forms.end()) in.expected(fmt::format("a target ({})", targets));

    model::Case read{take_line(in)};
    read.subject = read_name(in, "subject", "a subject's");
    if (in.version() >= 2) read.expected_failure = read_name(in, "expect", "a failure's");
    read.body = read_body(in, *form);
    in.expect("end");
    in.next_line();
    if (!in.at_end()) in.expected("nothing after 'end'");
    return read;
}

std::string write_case_text(const model::Case& written, const CaseForm& form) {
    TextWriter body{.version = form.least_version};
    if (const auto* hash = std::get_if<model::HashCase>(&written.body)) write_hash(body, *hash);
    if (const auto* pool = std::get_if<model::PoolCase>(&written.body)) write_pool(body, *pool);
    if (const auto* queue = std::get_if<model::QueueCase>(&written.body)) write_queue(body, *queue);
    if (const auto* pair = std::get_if<model::OverlapCase>(&written.body)) write_overlap(body, *pair);
    if (const auto* bytes = std::get_if<model::BytesCase>(&written.body)) write_bytes(body, *bytes);
    if (const auto* world = std::get_if<model::WorldCase>(&written.body))
        write_world(body, *world, form.taken);

    std::string names = fmt::format("target {}\n", written.target);
    if (!written.subject.empty()) names += fmt::format("subject {}\n", written.subject);
    if (!written.expected_failure.empty()) {
        names += fmt::format("expect {}\n", written.expected_failure);
        body.require_version(written.expected_failure == model::no_failure ? 3 : 2);
    }
    return fmt::format("{} {}\n{}\n{}end\n", header, body.version, names, body.text);
}

}  // namespace vicinity::casefile
