#include "vicinity/check/cause.hpp"

#include <array>
#include <cstdlib>
#include <sstream>
#include <stdexcept>

namespace vicinity::check {
namespace {

constexpr std::string_view replace_search =
    "Compile vicinity/detour/replace_detour.cpp into your program (docs/detour.md).";

constexpr std::array<CauseText, 8> texts{{
    {"false-overlap", "Polygons that only touch are taken to overlap, so ground within reach is dropped.",
     replace_search},
    {"silent-truncation", "The search runs out of its 64 nodes or its queue of 48, and reports success.",
     replace_search},
    {"unchecked-sibling", "A polygon is returned although it lies over another that its parent links to.",
     replace_search},
    {"first-link-only",
     "Of two links to one neighbour only the first is measured, so a near opening is missed.",
     replace_search},
    {"missing-link",
     "Detour's linker leaves out openings across a tile border, as past the fourth on one edge.",
     "Query a vicinity::Mesh, which links every opening; or bake with a shorter maximum edge or smaller "
     "tiles."},
    {"missed-overlap",
     "Polygons that are tiny or repeat a corner are taken to be apart although they overlap.",
     replace_search},
    {"crash", "The subject crashed, asserted or broke its own interface.",
     "Replay the saved case under a debugger."},
    {"unexplained",
     "The answer is wrong in a way that stock Detour's is not: a regression in the code under test.",
     "Replay the saved case, and look at what has changed in that code."},
}};

void accept_one(Accepted& accepted, const std::string& name) {
    std::string names;
    bool found = false;
    for (std::uint8_t i = 0; is_known(Cause{i}); ++i) {
        (names += ", ") += texts[i].name;
        if (name != "known" && name != texts[i].name) continue;
        accepted.insert(Cause{i});
        found = true;
    }
    if (!found) throw std::runtime_error("cannot accept '" + name + "': the choices are known" + names);
}

}  // namespace

const CauseText& text_of(Cause cause) {
    return texts.at(static_cast<std::size_t>(cause));
}

Accepted parse_accepted(const std::vector<std::string>& names) {
    Accepted accepted;
    for (const std::string& list : names) {
        std::istringstream words(list);
        for (std::string name; std::getline(words, name, ',');) accept_one(accepted, name);
    }
    return accepted;
}

Accepted accepted_from_environment() {
    const char* const names = std::getenv("VICINITY_ACCEPT");
    return names == nullptr ? Accepted{} : parse_accepted({names});
}

}  // namespace vicinity::check
