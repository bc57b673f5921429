#include <charconv>
#include <memory>

#include <expat.h>

#include "harness/draw/pictures.hpp"

namespace vicinity::draw {
namespace {

/// In pixels. Viewers draw in floats, so they misplace what lies much farther out.
bool are_near_the_page(std::string_view numbers) {
    constexpr double farthest = 2e5;
    const char* const end = numbers.data() + numbers.size();
    for (const char* next = numbers.data();; ++next) {
        double value = NAN;
        next = std::from_chars(next, end, value).ptr;
        if (!(std::abs(value) < farthest)) return false;
        if (next == end) return true;
        if (*next != ' ' && *next != ',') return false;
    }
}

void check_attributes(void* fault, const char* /*element*/, const char** attributes) {
    constexpr std::array<std::string_view, 6> placing{"points", "x", "y", "cx", "cy", "r"};
    for (; *attributes != nullptr; attributes += 2)
        if (std::ranges::count(placing, std::string_view(attributes[0])) != 0 &&
            !are_near_the_page(attributes[1]))
            *static_cast<std::optional<std::string>*>(fault) =
                std::string(attributes[0]) + " is '" + std::string(attributes[1]).substr(0, 80) + "'";
}

}  // namespace

std::optional<std::string> find_svg_fault(std::string_view svg) {
    if (!svg.starts_with("<svg xmlns=")) return "it does not start as an SVG does";
    const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(XML_ParserCreate("UTF-8"),
                                                                         XML_ParserFree);
    std::optional<std::string> fault;
    XML_SetUserData(parser.get(), &fault);
    XML_SetStartElementHandler(parser.get(), check_attributes);
    if (XML_Parse(parser.get(), svg.data(), static_cast<int>(svg.size()), XML_TRUE) != XML_STATUS_OK)
        return XML_ErrorString(XML_GetErrorCode(parser.get()));
    return fault;
}

}  // namespace vicinity::draw
