#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

// What the pages of a report have in common. Titles are text; all else is HTML already.
namespace vicinity::draw {

/// A whole page that loads nothing.
std::string page_of(std::string_view title, std::string_view body);

/// Each cell carries its heading, so that a narrow page can stack them. A heading that starts with # is that
/// of a column of numbers.
std::string table_of(std::initializer_list<std::string_view> headings,
                     const std::vector<std::vector<std::string>>& rows);

}  // namespace vicinity::draw
