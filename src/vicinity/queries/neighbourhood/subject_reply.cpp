#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "vicinity/queries/neighbourhood/subject.hpp"

namespace vicinity::neighbourhood {

void renumber(Answer& answer, const check::RefMap& shown_as) {
    for (Found& found : answer.polygons) found = {shown_as(found.ref), shown_as(found.parent)};
}

std::string Searcher::reply(const Question& question, const check::RefMap& shown_as, check::Json& json) {
    Answer answer = ask(question);
    renumber(answer, shown_as);

    std::string text =
        fmt::format("{} polygon{}", answer.polygons.size(), answer.polygons.size() == 1 ? "" : "s");
    json = {{"flags", flag_names(answer)}, {"polygons", check::Json::array()}};
    for (const std::string_view flag : flag_names(answer)) text += fmt::format(", {}", flag);
    for (const auto& [ref, parent] : answer.polygons) {
        text += fmt::format("\n  {}{}", ref, parent == 0 ? "" : fmt::format("  from {}", parent));
        json["polygons"].push_back({{"ref", std::to_string(ref)}, {"parent", std::to_string(parent)}});
    }
    return text + '\n';
}

}  // namespace vicinity::neighbourhood
