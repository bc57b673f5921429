#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace vicinity::draw {

/// The first thing that would keep a viewer from showing one of our pictures: a tag or a quote left open, a
/// stray `<` or `&`, or a place that is no number or lies far off the page.
std::optional<std::string> find_svg_fault(std::string_view svg);

}  // namespace vicinity::draw
