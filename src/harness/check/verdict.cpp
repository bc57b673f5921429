#include "harness/check/verdict.hpp"

#include <cstdlib>
#include <sstream>

#include "harness/check/target.hpp"
#include "harness/draw/pictures.hpp"

namespace vicinity::check {

const std::vector<const Cause*>& known_causes() {
    static const std::vector<const Cause*> causes = [] {
        std::vector<const Cause*> all;
        for (const Target& row : all_targets()) std::ranges::copy(row.causes, std::back_inserter(all));
        return all;
    }();
    return causes;
}

const Cause* find_cause(std::string_view name) {
    for (const Cause* cause : {&crash, &hang, &unexplained, &worse_than_baseline})
        if (cause->name == name) return cause;
    const auto found = std::ranges::find(known_causes(), name, &Cause::name);
    return found == known_causes().end() ? nullptr : *found;
}

Accepted parse_accepted(const std::vector<std::string>& names) {
    Accepted accepted;
    for (const std::string& list : names) {
        std::istringstream words(list);
        for (std::string name; std::getline(words >> std::ws, name, ',');) {
            name.erase(name.find_last_not_of(' ') + 1);
            std::string choices = "known";
            for (const Cause* cause : known_causes()) {
                if (name == "known" || name == cause->name) accepted.causes.insert(cause);
                (choices += ", ") += cause->name;
            }
            const auto target = std::ranges::find(all_targets(), name, &Target::name);
            if (target != all_targets().end())
                accepted.targets.insert(target->name);
            else if (name != "known" && !accepted.contains(find_cause(name)))
                throw std::runtime_error(fmt::format(
                    "cannot accept '{}': the choices are {}, or a target's name for all in its cases", name,
                    choices));
        }
    }
    return accepted;
}

Accepted accepted_from_environment() {
    const char* const names = std::getenv("VICINITY_ACCEPT");
    return names == nullptr ? Accepted{} : parse_accepted({names});
}

std::string Failure::text() const {
    return function.empty() ? message : message + "\nat fault: " + function;
}

Failure failure_of(const subjects::SubjectCrash& crashed) {
    const Cause& cause = crashed.hung ? hang : crash;
    return {std::string(cause.name), &cause, crashed.what(), std::string(crashed.function)};
}

void require(bool holds, const char* check, std::string_view expected, std::string_view came) {
    if (!holds) stop(check, fmt::format("expected: {}\ncame:     {}", expected, came));
}

void check_picture(const char* check, const std::string& svg, bool has_ground) {
    const std::optional<std::string> fault = draw::find_svg_fault(svg);
    require(!fault, check, "an SVG that a viewer can show", fault.value_or(""));
    require(!has_ground || svg.find("<polygon ") != std::string::npos, check, "a polygon in the picture",
            "none");
}

void Verdict::add(Failure failure) {
    if (find(failure.name()) == nullptr) failures.push_back(std::move(failure));
}

const Failure* Verdict::first_not(const Accepted& accepted) const {
    // A new fault matters more than a known one that came before it.
    if (!failures.empty() && !failures.back().cause->known) return &failures.back();
    const auto found = std::ranges::find_if(
        failures, [&](const Failure& failure) { return !accepted.contains(failure.cause, target); });
    return found == failures.end() ? nullptr : &*found;
}

const Failure* Verdict::find(std::string_view name) const {
    const auto found = std::ranges::find(failures, name, &Failure::name);
    return found == failures.end() ? nullptr : &*found;
}

}  // namespace vicinity::check
