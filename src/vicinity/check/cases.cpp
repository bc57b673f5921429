#include "vicinity/check/cases.hpp"

#include <algorithm>
#include <stdexcept>

#include "vicinity/casefile/byte_header.hpp"
#include "vicinity/casefile/case_text.hpp"

namespace vicinity::check {

model::Case generate_case(const TargetRow& target, std::string_view choices, unsigned version) {
    generate::Choices source(choices);
    return {std::string(target.name),
            target.code.generate(source, version == 0 ? target.code.newest_version() : version)};
}

std::string to_text(const model::Case& written) {
    casefile::TextWriter body;
    target_named(written.target).code.write(body, written.body);
    return casefile::write_case_text(written, std::move(body));
}

model::Case from_text(std::string_view text) {
    std::vector<std::string_view> names;
    for (const TargetRow& row : all_targets()) names.push_back(row.name);
    return casefile::read_case_text(text, names, [](std::string_view target, casefile::TextScanner& in) {
        return target_named(target).code.read(in);
    });
}

model::Case read_case(std::string_view bytes, const TargetRow* fallback) {
    if (const auto header = casefile::ByteHeader::of(bytes)) {
        const auto target = std::ranges::find(all_targets(), header->target, &TargetRow::number);
        if (target == all_targets().end() || header->version == 0 ||
            header->version > target->code.newest_version()) {
            throw std::runtime_error(
                fmt::format("byte format {}, target {}: the file is damaged, or from a later release",
                            header->version, header->target));
        }
        return generate_case(*target, bytes.substr(casefile::ByteHeader::size), header->version);
    }
    const bool is_choices = fallback != nullptr && fallback->code.takes_text_as_input();
    if (casefile::looks_like_text(bytes) && !is_choices) return from_text(bytes);
    if (fallback != nullptr) return generate_case(*fallback, bytes, 1);
    throw std::runtime_error(
        "not a case: it starts with neither 'vicinity-case' nor a fuzzer's header "
        "(save a text case as UTF-8; for bare bytes, name their fuzzer with --target)");
}

model::Case shrink(model::Case failing, const casefile::Shrinker::StillFails& still_fails) {
    const Target& target = target_named(failing.target).code;
    return casefile::Shrinker::run(std::move(failing), still_fails,
                                   [&target](casefile::Shrinker& shrinker) { target.shrink(shrinker); });
}

}  // namespace vicinity::check
