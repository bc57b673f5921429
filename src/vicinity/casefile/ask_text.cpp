#include <fmt/ranges.h>

#include "vicinity/casefile/text_limits.hpp"
#include "vicinity/casefile/world_text.hpp"

namespace vicinity::casefile {

using namespace model;

namespace {

Option::Value read_option(TextScanner& in, const Option& option) {
    if (option.kind == Option::Kind::flag) return {};
    if (option.kind == Option::Kind::whole) return {in.whole<std::uint32_t>("a whole number")};
    if (option.kind == Option::Kind::point) return {0, read_point(in)};
    for (std::uint32_t i = 0; i < option.words.size(); ++i) {
        if (in.accept(option.words[i])) return {i};
    }
    in.expected(fmt::format("'{}'", fmt::join(option.words, "' or '")));
}

void write_option(TextWriter& out, const Option& option, const Option::Value& value) {
    out.put(" {}", option.name);
    if (option.kind == Option::Kind::whole) out.put(" {}", value.number);
    if (option.kind == Option::Kind::word) out.put(" {}", option.words[value.number]);
    if (option.kind == Option::Kind::point) out.put(" {}", spelt(value.point));
}

}  // namespace

Ask read_ask(TextScanner& in, const TileIds& added, const Arguments& taken) {
    LineKeys::Names required{"tile", "polygon"};
    LineKeys::Names optional;
    if (taken.centre) required.emplace_back("centre");
    if (taken.radius) required.emplace_back("radius");
    if (taken.end) required.emplace_back("to");
    if (taken.filter) optional.insert(optional.end(), {"include", "exclude"});
    if (taken.max_results) optional.emplace_back("max-results");
    if (taken.max_nodes) optional.emplace_back("max-nodes");
    if (taken.with_openings) optional.emplace_back("openings");
    if (taken.moves) optional.emplace_back("moves");
    for (const Option& option : taken.options) optional.push_back(option.name);
    optional.emplace_back("ref-xor");

    Ask ask{.question = {.include = default_include,
                         .exclude = default_exclude,
                         .max_results = unlimited,
                         .max_nodes = unlimited}};
    Question& question = ask.question;
    for (LineKeys keys(in, required, optional); keys.next();) {
        read_place_key(in, keys, added, ask.place);
        if (keys.is("centre")) question.centre = read_point(in, FloatRange::any);
        if (keys.is("radius")) question.radius = in.real("a radius", FloatRange::any);
        if (keys.is("to")) question.end = read_point(in, FloatRange::any);
        if (keys.is("include")) question.include = in.whole<std::uint16_t>("flags");
        if (keys.is("exclude")) question.exclude = in.whole<std::uint16_t>("flags");
        if (keys.is("max-results")) question.max_results = read_buffer_size(in, taken.least_results);
        if (keys.is("max-nodes")) question.max_nodes = read_buffer_size(in, 1);
        if (keys.is("openings")) question.with_openings = true;
        if (keys.is("moves"))
            question.moves = static_cast<std::uint32_t>(in.whole("a number of moves", 1, text_limits::moves));
        for (std::size_t i = 0; i < taken.options.size(); ++i) {
            if (keys.is(taken.options[i].name)) question.options.at(i) = read_option(in, taken.options[i]);
        }
        if (keys.is("ref-xor")) question.start = in.whole<Ref>("bits to flip");
    }
    in.next_line();
    return ask;
}

void write_ask(TextWriter& out, const Ask& ask, const Arguments& taken) {
    const Question& question = ask.question;
    out.put("ask tile {} polygon {}", ask.place.tile, ask.place.polygon);
    if (taken.centre) out.put(" centre {}", spelt(question.centre));
    if (taken.radius) out.put(" radius {}", question.radius);
    if (taken.end) out.put(" to {}", spelt(question.end));
    out.put_flags("include", question.include, default_include);
    out.put_flags("exclude", question.exclude, default_exclude);
    if (question.max_results != unlimited) out.put(" max-results {}", question.max_results);
    if (question.max_nodes != unlimited) out.put(" max-nodes {}", question.max_nodes);
    if (question.with_openings) out.put(" openings");
    if (question.moves != 1) out.put(" moves {}", question.moves);
    for (std::size_t i = 0; i < taken.options.size(); ++i) {
        if (const auto& value = question.options.at(i)) write_option(out, taken.options[i], *value);
    }
    out.put_flags("ref-xor", question.start, 0);
    out.put("\n");
}

}  // namespace vicinity::casefile
