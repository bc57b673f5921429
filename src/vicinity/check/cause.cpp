#include "vicinity/check/cause.hpp"

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <stdexcept>

#include "vicinity/check/target.hpp"

namespace vicinity::check {
namespace {

void accept_one(Accepted& accepted, const std::string& name) {
    if (name == "known") return accepted.insert(known_causes().begin(), known_causes().end());
    if (const Cause* cause = find_cause(name); cause != nullptr && cause->known) {
        accepted.insert(cause);
        return;
    }
    std::string message = "cannot accept '" + name + "': the choices are known";
    for (const Cause* cause : known_causes()) (message += ", ") += cause->name;
    throw std::runtime_error(message);
}

}  // namespace

const std::vector<const Cause*>& known_causes() {
    static const std::vector<const Cause*> causes = [] {
        std::vector<const Cause*> all;
        for (const TargetRow& row : all_targets())
            std::ranges::copy(row.code.causes(), std::back_inserter(all));
        return all;
    }();
    return causes;
}

const Cause* find_cause(std::string_view name) {
    for (const Cause* cause : {&crash, &hang, &unexplained}) {
        if (cause->name == name) return cause;
    }
    const auto found = std::ranges::find(known_causes(), name, &Cause::name);
    return found == known_causes().end() ? nullptr : *found;
}

Accepted parse_accepted(const std::vector<std::string>& names) {
    Accepted accepted;
    for (const std::string& list : names) {
        std::istringstream words(list);
        for (std::string name; std::getline(words >> std::ws, name, ',');)
            accept_one(accepted, name.substr(0, name.find_last_not_of(' ') + 1));
    }
    return accepted;
}

Accepted accepted_from_environment() {
    const char* const names = std::getenv("VICINITY_ACCEPT");
    return names == nullptr ? Accepted{} : parse_accepted({names});
}

}  // namespace vicinity::check
