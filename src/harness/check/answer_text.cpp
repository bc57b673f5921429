#include <fmt/format.h>

#include "harness/check/runner.hpp"

namespace vicinity::check {
namespace {

std::string value_in_words(const AnswerParts& parts, float value) {
    const bool is_clear_ray = parts.edge_and_cost && value == std::numeric_limits<float>::max();
    return is_clear_ray ? "no hit" : fmt::format("{} {}", parts.value, value);
}

std::string in_words(const model::Segment& segment) {
    return fmt::format("{} from {} to {}",
                       segment.beyond == 0 ? "wall" : fmt::format("opening to {}", segment.beyond),
                       spelt(segment.from), spelt(segment.to));
}

std::string in_words(const model::Waypoint& point) {
    return fmt::format("{} {}{}", kind_of(point), spelt(point.position),
                       point.polygon == 0 ? "" : fmt::format(" into {}", point.polygon));
}

/// Each part and each entry of a list by itself, in order.
std::vector<std::string> items_of(const model::Answer& answer, const AnswerParts& parts) {
    std::vector<std::string> items =
        headline_of(answer, {.value = parts.value, .edge_and_cost = parts.edge_and_cost});
    for (const model::Segment& segment : answer.segments) items.push_back(in_words(segment));
    for (const model::Waypoint& point : answer.points)
        if (parts.points) items.push_back("the point " + in_words(point));
    for (const model::Ref ref : answer.polygons) items.push_back(fmt::format("polygon {}", ref));
    for (const model::Found& found : answer.found) items.push_back(fmt::format("polygon {}", found.ref));
    return items;
}

/// The first few of `items` that `others` lacks. Empty if there are none.
std::string lacking(const std::vector<std::string>& items, const std::vector<std::string>& others) {
    std::multiset<std::string_view> left(others.begin(), others.end());
    std::vector<std::string_view> lacked;
    for (const std::string& item : items)
        if (left.extract(item).empty()) lacked.emplace_back(item);
    const std::size_t shown =
        std::min<std::size_t>(lacked.size(), !lacked.empty() && lacked[0].size() > 40 ? 1 : 3);
    return fmt::format("{}{}", fmt::join(std::span(lacked).first(shown), "; "),
                       shown < lacked.size() ? fmt::format(" and {} more", lacked.size() - shown) : "");
}

}  // namespace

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
    if (answer.value) said.push_back(value_in_words(parts, *answer.value));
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
    for (const model::Segment& segment : answer.segments) (text += between) += in_words(segment);
    for (const model::Waypoint& point :
         std::span(answer.points)
             .first(std::min<std::size_t>(answer.points.size(), in_lines ? model::unlimited : 50))) {
        (text += between) += in_words(point);
    }
    if (!answer.polygons.empty())
        text += fmt::format("{}polygons {}", between, fmt::join(answer.polygons, " "));
    return text;
}

std::string what_differs(const Judgement& judged) {
    if (judged.is_unanswered()) return fmt::format("It gave no answer: {}.", judged.failure->message);
    const model::Answer& right = judged.ruling.expected;
    const std::vector<std::string> came = items_of(judged.actual, judged.query->gives);
    const std::vector<std::string> due = items_of(right, judged.query->gives);
    std::string extra = lacking(came, due);
    std::string missing = lacking(due, came);
    if (extra.empty() && missing.empty()) {
        const auto [given, wanted] = std::ranges::mismatch(came, due);
        const auto [found, expected] = std::ranges::mismatch(judged.actual.found, right.found);
        if (given != came.end()) {
            extra = *given + " out of order";
            missing = *wanted;
        } else if (found != judged.actual.found.end() && expected != right.found.end()) {
            extra = fmt::format("{} as the parent of {}", found->parent, found->ref);
            missing = std::to_string(expected->parent);
        }
    }
    std::string text = extra.empty() && missing.empty() ? ""
                       : missing.empty() ? fmt::format("It gives {}, which the right answer does not.", extra)
                       : extra.empty()
                           ? fmt::format("It lacks {}.", missing)
                           : fmt::format("It gives {}, where the right answer has {}.", extra, missing);
    if (judged.ruling.violation && !judged.ruling.violation->complaint.empty())
        text += fmt::format("{}The oracle says: {}.", text.empty() ? "" : " ",
                            judged.ruling.violation->complaint);
    return text;
}

std::string options_for(const Target& target, const model::Question& question) {
    const model::Arguments& taken = target.query->arguments;
    std::string text = fmt::format("--query {}", target.name);
    const auto add = [&text](bool is_due, std::string_view name, const auto& value) {
        if (is_due) text += fmt::format(" --{} {}", name, value);
    };
    add(question.corridor.empty() || !taken.corridor, "start", question.start);
    add(taken.centre, "centre", spelt(question.centre));
    add(taken.end, "end", spelt(question.end));
    add(taken.radius, "radius", question.radius);
    add(taken.extents, "extents", spelt(question.extents));
    add(question.goal != 0, "goal", question.goal);
    add(taken.corridor && !question.corridor.empty(), "corridor",
        fmt::format("{}", fmt::join(question.corridor, ",")));
    add(taken.max_results && question.max_results != model::unlimited, "max-results", question.max_results);
    add(taken.goal && (taken.needs_goal || question.max_nodes != model::unlimited), "nodes",
        std::min(question.max_nodes, model::most_detour_nodes));
    add(question.include != 0xffff, "include", question.include);
    add(question.exclude != 0, "exclude", question.exclude);
    if (question.with_openings) text += " --openings";
    for (std::size_t i = 0; i < taken.options.size(); ++i) {
        using Kind = model::Option::Kind;
        const model::Option& option = taken.options[i];
        const std::optional<model::Option::Value>& value = question.options.at(i);
        if (!value) continue;
        if (option.kind == Kind::flag) text += fmt::format(" --{}", option.name);
        if (option.kind == Kind::word) add(true, option.name, option.words[value->number]);
        add(option.kind == Kind::whole, option.name, value->number);
        add(option.kind == Kind::point, option.name, spelt(value->point));
    }
    return text;
}

}  // namespace vicinity::check
