#include <fmt/core.h>

#include "harness/draw/canvas.hpp"
#include "harness/targets/hash/hash.hpp"

namespace vicinity::hash {

using namespace draw;

namespace {

/// Blue for never, white for half the time, orange for always.
std::string chance_colour(double chance) {
    if (std::isnan(chance)) return "#888";
    constexpr std::array<double, 3> blue{0, 84, 147};
    constexpr std::array<double, 3> orange{194, 72, 0};
    // The root spreads out the small biases, which are the ones to look for.
    const double strength = std::sqrt(std::min(1.0, std::abs(2 * chance - 1)));
    std::string colour = "#";
    for (const double full : chance < 0.5 ? blue : orange)
        colour += fmt::format("{:02x}", std::lround(255 + (full - 255) * strength));
    return colour;
}

std::string chance_scale(double left, double top, double width) {
    constexpr int steps = 101;
    std::string text;
    for (int i = 0; i < steps; ++i) {
        text +=
            fmt::format("<rect x=\"{:.2f}\" y=\"{:.1f}\" width=\"{:.2f}\" height=\"12\" fill=\"{}\"/>\n",
                        left + width * i / steps, top, width / steps + 0.5, chance_colour(i / (steps - 1.0)));
    }
    for (const double chance : {0.0, 0.25, 0.5, 0.75, 1.0}) {
        text += fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\">{}{}</text>\n", left + width * chance, top + 27,
                            chance, chance == 0.5 ? " (ideal)" : "");
    }
    return text;
}

}  // namespace

std::string draw_avalanche(const std::vector<std::vector<double>>& flips, std::string_view title) {
    std::size_t columns = 1;
    for (const std::vector<double>& row : flips) columns = std::max(columns, row.size());
    constexpr double left = 48;
    constexpr double top = 40;
    constexpr double width = 544;
    constexpr std::size_t bits_per_tick = 4;
    const Spot cell{width / static_cast<double>(columns),
                    width / static_cast<double>(std::max(flips.size(), columns))};
    const double height = cell.z * static_cast<double>(flips.size());
    const auto corner = [cell](std::size_t row, std::size_t column) {
        return Spot{left + cell.x * static_cast<double>(column), top + cell.z * static_cast<double>(row)};
    };

    std::string body = "<g text-anchor=\"middle\" shape-rendering=\"crispEdges\">\n";
    double least = 1;
    double most = 0;
    for (std::size_t row = 0; row < flips.size(); ++row) {
        for (std::size_t column = 0; column < flips[row].size(); ++column) {
            const double chance = flips[row][column];
            least = std::min(least, chance);
            most = std::max(most, chance);
            const Spot at = corner(row, column);
            body += fmt::format(R"(<rect x="{:.2f}" y="{:.2f}" width="{:.2f}" height="{:.2f}" fill="{}">)"
                                "<title>input {}, output {}: {:.3f}</title></rect>\n",
                                at.x, at.z, cell.x, cell.z, chance_colour(chance), row, column, chance);
        }
    }
    for (std::size_t row = 0; row < flips.size(); row += bits_per_tick) {
        body += fmt::format("<text x=\"{}\" y=\"{:.1f}\">{}</text>\n", left - 13,
                            corner(row, 0).z + cell.z / 2 + 4, row);
    }
    for (std::size_t column = 0; column < columns; column += bits_per_tick) {
        body += fmt::format("<text x=\"{:.1f}\" y=\"{}\">{}</text>\n", corner(0, column).x + cell.x / 2,
                            top - 6, column);
    }
    body += fmt::format(
        "<rect x=\"{0}\" y=\"{1}\" width=\"{2}\" height=\"{3:.1f}\" fill=\"none\" stroke=\"#c9d0d8\"/>\n"
        "<text x=\"{4}\" y=\"14\">output bit</text>\n"
        "<text transform=\"translate(12 {5:.1f}) rotate(-90)\">input bit</text>\n{6}</g>\n",
        left, top, width, height, left + width / 2, top + height / 2,
        chance_scale(left, top + height + 18, width));

    std::string note = "The chance that flipping an input bit flips an output bit";
    if (least <= most) note += fmt::format(": {:.3f} to {:.3f}", least, most);
    return svg_document(heading_height(1) + top + height + 60, title, {note}, body);
}

}  // namespace vicinity::hash
