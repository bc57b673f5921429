#include "harness/check/cases.hpp"

#include "harness/casefile/case_text.hpp"
#include "harness/generate/world.hpp"

namespace vicinity::check {

namespace {

casefile::CaseForm form_of(const Target& target) {
    if (target.query == nullptr) return {target.name, target.kind};
    return {target.name, target.kind, target.query->arguments,
            target.query->search      ? 1U
            : target.query->searching ? 3U
                                      : 2U};
}

model::WorldCase generate_world(const Query& query, generate::Choices& choices, unsigned version) {
    if (query.searching) return generate::v3::generate_search_world(choices, query.arguments, query.generate);
    const std::string habits = version >= 3 ? generate::v3::take_habits(choices) : "";
    model::WorldCase world =
        (version == 1 ? generate::v1::generate_world : generate::v2::generate_world)(choices, query.generate);
    for (model::Step& step : world.steps)
        if (auto* ask = std::get_if<model::Ask>(&step)) ask->question = query.arguments.only(ask->question);
    if (query.reshape != nullptr) query.reshape(choices, world);
    if (version >= 3) generate::v3::apply_habits(habits, query.arguments, world);
    return world;
}

}  // namespace

unsigned Target::newest_version() const {
    return query != nullptr && !query->searching ? generate::newest_world_version : 1;
}

model::Case Target::case_in_stream(std::uint64_t seed, std::uint64_t place, unsigned versions,
                                   std::size_t bytes) const {
    std::mt19937_64 random(seed * 0x9e3779b97f4a7c15 + place);
    const auto version = static_cast<unsigned>(1 + random() % versions);
    return generate_case(*this, random_choices(random, bytes), version);
}

std::string Target::random_choices(std::mt19937_64& random, std::size_t most) const {
    if (valid_input == nullptr) {
        std::string bytes(most - random() % (most * 2 / 5), '\0');
        for (char& byte : bytes) byte = static_cast<char>(random());
        return bytes;
    }
    // A parser would refuse random bytes at once, so it gets a valid input with a few of them changed.
    std::string bytes = valid_input(random);
    for (auto changes = random() % 3; changes > 0 && !bytes.empty(); --changes) {
        char& byte = bytes[random() % bytes.size()];
        byte = static_cast<char>(byte ^ 1 << random() % 8);
    }
    return bytes;
}

model::Case generate_case(const Target& target, std::string_view choices, unsigned version) {
    generate::Choices source(choices);
    const std::string name(target.name);
    if (target.generate != nullptr) return {name, target.generate(source)};
    if (target.query == nullptr) return {name, model::BytesCase{std::string(choices)}};
    return {name, generate_world(*target.query, source, version == 0 ? target.newest_version() : version)};
}

model::Case random_world(std::mt19937_64& random) {
    return generate_case(default_query(), default_query().random_choices(random, 64), 1);
}

std::string to_text(const model::Case& written) {
    return write_case_text(written, form_of(target_named(written.target)));
}

model::Case from_text(std::string_view text) {
    std::vector<casefile::CaseForm> forms;
    std::ranges::transform(all_targets(), std::back_inserter(forms), form_of);
    return read_case_text(text, forms);
}

model::Case read_case(std::string_view bytes, const Target* fallback) {
    if (const auto header = casefile::ByteHeader::of(bytes)) {
        const auto target = std::ranges::find(all_targets(), header->target, &Target::number);
        if (target == all_targets().end() || header->version == 0 ||
            header->version > target->newest_version()) {
            throw std::runtime_error(
                fmt::format("byte format {}, target {}: the file is damaged, or from a later release",
                            header->version, header->target));
        }
        return generate_case(*target, bytes.substr(casefile::ByteHeader::size), header->version);
    }
    const bool is_choices = fallback != nullptr && fallback->parses_cases;
    if (casefile::looks_like_text(bytes) && !is_choices) return from_text(bytes);
    if (fallback != nullptr) return generate_case(*fallback, bytes, 1);
    throw std::runtime_error(
        "not a case: it starts with neither 'vicinity-case' nor a fuzzer's header "
        "(save a text case as UTF-8; for bare bytes, name their fuzzer with --target)");
}

}  // namespace vicinity::check
