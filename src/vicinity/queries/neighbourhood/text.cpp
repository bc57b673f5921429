#include "vicinity/queries/neighbourhood/answer.hpp"
#include "vicinity/queries/neighbourhood/question.hpp"

namespace vicinity::neighbourhood {

using namespace casefile;
using namespace model;

Ask read_ask(TextScanner& in, const TileIds& added) {
    Ask ask{.question = {.include = default_include,
                         .exclude = default_exclude,
                         .max_results = unlimited,
                         .max_nodes = unlimited}};
    Question& question = ask.question;
    for (LineKeys keys(in, {"tile", "polygon", "centre", "radius"},
                       {"include", "exclude", "max-results", "max-nodes", "ref-xor"});
         keys.next();) {
        read_place_key(in, keys, added, ask.place);
        if (keys.is("centre")) question.centre = read_point(in, FloatRange::any);
        if (keys.is("radius")) question.radius = in.real("a radius", FloatRange::any);
        if (keys.is("include")) question.include = in.whole<std::uint16_t>("flags");
        if (keys.is("exclude")) question.exclude = in.whole<std::uint16_t>("flags");
        if (keys.is("max-results")) question.max_results = read_buffer_size(in, 0);
        if (keys.is("max-nodes")) question.max_nodes = read_buffer_size(in, 1);
        if (keys.is("ref-xor")) question.start = in.whole<Ref>("bits to flip");
    }
    in.next_line();
    return ask;
}

void write_ask(TextWriter& out, const Ask& ask) {
    const Question& question = ask.question;
    out.put("ask tile {} polygon {} centre {} radius {}", ask.place.tile, ask.place.polygon,
            spelt(question.centre), question.radius);
    out.put_flags("include", question.include, default_include);
    out.put_flags("exclude", question.exclude, default_exclude);
    if (question.max_results != unlimited) out.put(" max-results {}", question.max_results);
    if (question.max_nodes != unlimited) out.put(" max-nodes {}", question.max_nodes);
    out.put_flags("ref-xor", question.start, 0);
    out.put("\n");
}

std::string_view name_of(Outcome outcome) {
    switch (outcome) {
        case Outcome::closed: return "closed";
        case Outcome::off_mesh: return "off_mesh";
        case Outcome::filtered: return "filtered";
        case Outcome::too_far: return "too_far";
        case Outcome::overlaps: return "overlaps";
        case Outcome::accepted: return "accepted";
        case Outcome::no_node: return "no_node";
        case Outcome::no_room: return "no_room";
    }
    return "unknown";
}

std::vector<std::string_view> flag_names(const Answer& answer) {
    std::vector<std::string_view> names;
    if (answer.invalid_param) names.emplace_back("invalid_param");
    if (answer.buffer_too_small) names.emplace_back("buffer_too_small");
    if (answer.out_of_nodes) names.emplace_back("out_of_nodes");
    return names;
}

std::string describe(const Answer& answer) {
    const std::size_t count = answer.polygons.size();
    std::string line = fmt::format("{} polygon{}", count, count == 1 ? "" : "s");
    for (std::size_t i = 0; i < count; ++i) {
        const Found& found = answer.polygons[i];
        line += fmt::format("{} {}", i == 0 ? ':' : ',', found.ref);
        if (found.parent != 0) line += fmt::format(" (from {})", found.parent);
    }
    for (const std::string_view flag : flag_names(answer)) line += fmt::format("; {}", flag);
    return line;
}

}  // namespace vicinity::neighbourhood
