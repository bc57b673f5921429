#include <fmt/ranges.h>

#include "vicinity/queries/neighbourhood/subject.hpp"

namespace vicinity::neighbourhood {

void renumber(Answer& answer, const check::RefMap& shown_as) {
    for (Found& found : answer.polygons) found = {shown_as(found.ref), shown_as(found.parent)};
}

check::Reply Searcher::reply(const Question& question, const check::RefMap& shown_as) {
    Answer answer = ask(question);
    renumber(answer, shown_as);

    std::string text =
        fmt::format("{} polygon{}", answer.polygons.size(), answer.polygons.size() == 1 ? "" : "s");
    std::vector<std::string> flags;
    for (const std::string_view flag : flag_names(answer)) {
        text += fmt::format(", {}", flag);
        flags.push_back(fmt::format(R"("{}")", flag));
    }
    std::vector<std::string> polygons;
    for (const auto& [ref, parent] : answer.polygons) {
        text += fmt::format("\n  {}{}", ref, parent == 0 ? "" : fmt::format("  from {}", parent));
        polygons.push_back(fmt::format(R"({{"ref": "{}", "parent": "{}"}})", ref, parent));
    }
    return {text + '\n', fmt::format(R"({{"flags": [{}], "polygons": [{}]}})", fmt::join(flags, ","),
                                     fmt::join(polygons, ","))};
}

}  // namespace vicinity::neighbourhood
