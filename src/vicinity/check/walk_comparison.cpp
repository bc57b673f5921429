#include "vicinity/check/walk_comparison.hpp"

#include <fmt/ranges.h>

#include <bit>
#include <cmath>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "vicinity/draw/walk_picture.hpp"

namespace vicinity::check {
namespace {

using model::Point;
using model::WalkAnswer;

std::string spelt(const Point& point) {
    return fmt::format("{},{},{}", point.x, point.y, point.z);
}

/// A NaN, which is a normal that stock gives, is printed as null.
Json as_json(std::optional<float> value) {
    return value ? Json(for_json(*value)) : Json();
}

Json as_json(const std::optional<Point>& point) {
    return point ? Json{as_json(point->x), as_json(point->y), as_json(point->z)} : Json();
}

std::vector<std::string> flags_of(const WalkAnswer& answer) {
    std::vector<std::string> names;
    if (answer.invalid_param) names.emplace_back("invalid_param");
    if (answer.buffer_too_small) names.emplace_back("buffer_too_small");
    if (answer.out_of_nodes) names.emplace_back("out_of_nodes");
    if (answer.partial) names.emplace_back("partial");
    return names;
}

std::string_view kind_of(const model::Waypoint& point) {
    constexpr std::array<std::string_view, 5> kinds{"inner", "start", "end", "unknown", "connection"};
    return point.flags < kinds.size() ? kinds.at(point.flags) : "unknown";
}

/// The parts that are not lists, or the lengths of those.
std::vector<std::string> headline_of(const WalkAnswer& answer, const WalkWords& words) {
    std::vector<std::string> parts;
    const auto count = [&](std::size_t size, std::string_view thing) {
        if (!answer.invalid_param) parts.push_back(fmt::format("{} {}{}", size, thing, size == 1 ? "" : "s"));
    };
    if (answer.value) parts.push_back(fmt::format("{} {}", words.value, *answer.value));
    if (answer.position) parts.push_back("position " + spelt(*answer.position));
    if (answer.normal) parts.push_back("normal " + spelt(*answer.normal));
    if (answer.edge) parts.push_back(fmt::format("edge {}", *answer.edge));
    if (answer.cost) parts.push_back(fmt::format("cost {}", *answer.cost));
    if (words.has_points) count(answer.points.size(), "point");
    if (words.has_segments) count(answer.segments.size(), "segment");
    if (words.has_polygons) count(answer.polygons.size(), "polygon");
    std::ranges::copy(flags_of(answer), std::back_inserter(parts));
    return parts;
}

std::string in_words(const WalkAnswer& answer, const WalkWords& words, std::string_view between) {
    std::string text = fmt::format("{}", fmt::join(headline_of(answer, words), ", "));
    for (const auto& [from, to, beyond] : answer.segments) {
        text +=
            fmt::format("{}{} from {} to {}", between,
                        beyond == 0 ? "wall" : fmt::format("opening to {}", beyond), spelt(from), spelt(to));
    }
    for (const model::Waypoint& point : answer.points) {
        text += fmt::format("{}{} {}{}", between, kind_of(point), spelt(point.position),
                            point.polygon == 0 ? "" : fmt::format(" into {}", point.polygon));
    }
    if (!answer.polygons.empty())
        text += fmt::format("{}polygons {}", between, fmt::join(answer.polygons, " "));
    return text;
}

}  // namespace

std::string describe(const WalkAnswer& answer, const WalkWords& words) {
    return in_words(answer, words, "; ");
}

void renumber(WalkAnswer& answer, const RefMap& shown_as) {
    for (model::Segment& segment : answer.segments) segment.beyond = shown_as(segment.beyond);
    for (model::Ref& ref : answer.polygons) ref = shown_as(ref);
    for (model::Waypoint& point : answer.points) point.polygon = shown_as(point.polygon);
}

double for_json(float value) {
    return std::strtod(fmt::format("{}", value).c_str(), nullptr);
}

std::string reply_of(const WalkAnswer& answer, const WalkWords& words, Json& json) {
    json["flags"] = flags_of(answer);
    if (!words.value.empty()) json[std::string(words.value)] = as_json(answer.value);
    if (words.has_position) json["position"] = as_json(answer.position);
    if (words.has_normal) json["normal"] = as_json(answer.normal);
    if (words.has_edge_and_cost) {
        json["edge"] = answer.edge ? Json(*answer.edge) : Json();
        json["cost"] = as_json(answer.cost);
    }
    if (words.has_points) json["points"] = Json::array();
    for (const model::Waypoint& point : answer.points)
        json["points"].push_back({{"position", as_json(point.position)},
                                  {"kind", kind_of(point)},
                                  {"polygon", std::to_string(point.polygon)}});
    if (words.has_segments) json["segments"] = Json::array();
    for (const auto& [from, to, beyond] : answer.segments)
        json["segments"].push_back(
            {{"from", as_json(from)}, {"to", as_json(to)}, {"beyond", std::to_string(beyond)}});
    if (words.has_polygons) json["polygons"] = Json::array();
    for (const model::Ref ref : answer.polygons) json["polygons"].push_back(std::to_string(ref));
    return in_words(answer, words, "\n  ") + '\n';
}

/// The bits of a float that is not negative rise as it does.
std::uint32_t WalkComparison::harm() const {
    return std::bit_cast<std::uint32_t>(static_cast<float>(std::min(std::abs(ruling.error), 1e38)));
}

std::vector<model::Ref> WalkComparison::polygons() const {
    std::vector<model::Ref> refs = ruling.involved;
    refs.push_back(question.start);
    refs.insert(refs.end(), actual.polygons.begin(), actual.polygons.end());
    return refs;
}

void WalkComparison::renumber(const RefMap& shown_as) {
    question.start = shown_as(question.start);
    for (model::Ref& ref : question.corridor) ref = shown_as(ref);
    for (model::Ref& ref : ruling.involved) ref = shown_as(ref);
    check::renumber(ruling.expected, shown_as);
    check::renumber(actual, shown_as);
}

model::ShownAnswer WalkComparison::summary(Side side) const {
    const WalkAnswer& answer = side == Side::actual ? actual : ruling.expected;
    return {answer.polygons.size(),
            describe(answer, words),
            {},
            fmt::format("{}", fmt::join(headline_of(answer, words), ", "))};
}

std::string WalkComparison::draw(const model::Graph& graph, Side side) const {
    const bool shows_actual = side == Side::actual || agrees();
    const WalkAnswer& shown = shows_actual ? actual : ruling.expected;
    return draw::draw_walk(graph, polygons(), question, words.arguments, shown,
                           shows_actual ? ruling.expected : actual,
                           agrees()       ? "The answer"
                           : shows_actual ? "The answer that came"
                                          : "The right answer",
                           headline_of(shown, words));
}

std::string WalkComparison::describe_mismatch() const {
    const model::Arguments& taken = words.arguments;
    return fmt::format(
        "the query from {}{}{}{}{}\nexpected: {}\ncame:     {}\n{}", question.start,
        taken.centre ? " at " + spelt(question.centre) : "", taken.end ? " to " + spelt(question.end) : "",
        taken.radius ? fmt::format(" with radius {}", question.radius) : "",
        taken.corridor ? fmt::format(" through {}", fmt::join(question.corridor, " ")) : "",
        describe(ruling.expected, words), describe(actual, words), ruling.complaint.value_or(""));
}

}  // namespace vicinity::check
