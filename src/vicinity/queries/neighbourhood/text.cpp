#include <fmt/core.h>

#include "vicinity/queries/neighbourhood/answer.hpp"

namespace vicinity::neighbourhood {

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
