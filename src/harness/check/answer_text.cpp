#include <fmt/format.h>

#include "harness/check/runner.hpp"

namespace vicinity::check {

std::string spelt(const model::Point& point) {
    return fmt::format("{},{},{}", point.x, point.y, point.z);
}

std::string_view kind_of(const model::Waypoint& point) {
    constexpr std::array<std::string_view, 11> kinds{"inner",      "start",     "end",     "unknown",
                                                     "connection", "unknown",   "unknown", "unknown",
                                                     "drawn",      "not-found", "refused"};
    return point.flags < kinds.size() ? kinds.at(point.flags) : "unknown";
}

std::vector<std::string> headline_of(const model::Answer& answer, const AnswerParts& parts) {
    std::vector<std::string> said;
    const auto count = [&](std::size_t size, std::string_view thing) {
        if (!answer.invalid_param || parts.found)
            said.push_back(fmt::format("{} {}{}", size, thing, size == 1 ? "" : "s"));
    };
    if (answer.value) said.push_back(fmt::format("{} {}", parts.value, *answer.value));
    if (answer.polygon)
        said.push_back(*answer.polygon == 0 ? "no polygon" : fmt::format("polygon {}", *answer.polygon));
    if (answer.position) said.push_back("position " + spelt(*answer.position));
    if (answer.normal) said.push_back("normal " + spelt(*answer.normal));
    if (answer.edge) said.push_back(fmt::format("edge {}", *answer.edge));
    if (answer.cost) said.push_back(fmt::format("cost {}", *answer.cost));
    if (parts.points) count(answer.points.size(), "point");
    if (parts.segments) count(answer.segments.size(), "segment");
    if (parts.found) count(answer.found.size(), "polygon");
    if (parts.polygons || (parts.polygon && !answer.polygon)) count(answer.polygons.size(), "polygon");
    for (const std::string_view flag : flag_names(answer)) said.emplace_back(flag);
    return said;
}

std::string describe(const model::Answer& answer, const AnswerParts& parts, bool in_lines) {
    std::vector<std::string> headline = headline_of(answer, parts);
    const std::string_view between = in_lines ? "\n  " : "; ";
    std::string found;
    for (const auto& [ref, parent] : answer.found) {
        found += fmt::format("{}{}", in_lines ? between : found.empty() ? ": " : ", ", ref);
        if (parent != 0) found += fmt::format(fmt::runtime(in_lines ? "  from {}" : " (from {})"), parent);
    }
    if (parts.found && !in_lines) {
        headline.front() += found;
        if (!answer.polygons.empty())
            headline.push_back(fmt::format("path {}", fmt::join(answer.polygons, " ")));
        return fmt::format("{}", fmt::join(headline, between));
    }
    std::string text = fmt::format("{}{}", fmt::join(headline, ", "), found);
    for (const auto& [from, to, beyond] : answer.segments) {
        text +=
            fmt::format("{}{} from {} to {}", between,
                        beyond == 0 ? "wall" : fmt::format("opening to {}", beyond), spelt(from), spelt(to));
    }
    for (const model::Waypoint& point :
         std::span(answer.points)
             .first(std::min<std::size_t>(answer.points.size(), in_lines ? model::unlimited : 50))) {
        text += fmt::format("{}{} {}{}", between, kind_of(point), spelt(point.position),
                            point.polygon == 0 ? "" : fmt::format(" into {}", point.polygon));
    }
    if (!answer.polygons.empty())
        text += fmt::format("{}polygons {}", between, fmt::join(answer.polygons, " "));
    return text;
}

}  // namespace vicinity::check
