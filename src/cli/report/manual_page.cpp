#include <cctype>

#include <fmt/core.h>
#include <md4c-html.h>

#include "cli/report/assets.hpp"
#include "cli/report/report_page.hpp"

namespace vicinity::report {
namespace {

/// Puts `change(inside)` in the place of each `open`, the next `close`, and what stands between them.
template <class Change>
void rewrite(std::string& html, std::string_view open, std::string_view close, Change change) {
    for (std::size_t at = 0; (at = html.find(open, at)) != std::string::npos;) {
        const std::size_t length = html.find(close, at) - at - open.size();
        const std::string changed = change(html.substr(at + open.size(), length));
        html.replace(at, open.size() + length + close.size(), changed);
        at += changed.size();
    }
}

/// As GitHub names it, so that the manual's own links hold.
std::string anchor_of(std::string heading) {
    rewrite(heading, "<", ">", [](const std::string&) { return ""; });
    for (char& c : heading)
        c = c == ' ' ? '-' : static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    std::erase_if(heading, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-'; });
    return heading;
}

}  // namespace

std::string manual_page() {
    const std::string_view title = page::manual.substr(2, page::manual.find('\n') - 2);
    const std::string_view body = page::manual.substr(page::manual.find('\n'));
    std::string html;
    md_html(
        body.data(), static_cast<MD_SIZE>(body.size()),
        [](const char* text, MD_SIZE size, void* out) { static_cast<std::string*>(out)->append(text, size); },
        &html, MD_FLAG_TABLES | MD_FLAG_NOHTML, 0);

    for (const std::string tag : {"h2", "h3"}) {
        rewrite(html, "<" + tag + ">", "</" + tag + ">", [&](const std::string& heading) {
            return fmt::format(R"(<{0} id="{1}">{2}</{0}>)", tag, anchor_of(heading), heading);
        });
    }
    rewrite(html, "<table>", "</table>", [](const std::string& rows) {
        return "<div class=\"scrolls\"><table>" + rows + "</table></div>";
    });
    // The other pages are not in a report, so a link to one is only its words.
    rewrite(html, "<a href=\"", "</a>", [](const std::string& link) {
        const std::string target = link.substr(0, link.find('"'));
        std::string words = link.substr(link.find('>') + 1);
        const std::string page = target.substr(0, target.find('#'));
        if (!page.empty() && page != "detour.md" && page != "cure.md") return words;
        return fmt::format(R"(<a href="{}">{}</a>)",
                           target == "cure.md" ? "#the-cure"
                           : target == page    ? "#"
                                               : target.substr(page.size()),
                           words);
    });
    return page_of(std::string(title), html);
}

}  // namespace vicinity::report
