#include <fmt/core.h>

#include "harness/draw/canvas.hpp"
#include "harness/draw/markup.hpp"
#include "harness/targets/node_pool/node_pool.hpp"

namespace vicinity::node_pool {

std::string draw_pool(const std::vector<std::vector<ChainedNode>>& chains, std::uint32_t nodes,
                      std::uint32_t buckets) {
    constexpr std::size_t row_height = 42;
    constexpr std::size_t node_width = 132;
    std::string body;
    for (std::size_t bucket = 0; bucket < chains.size(); ++bucket) {
        const std::size_t top = bucket * row_height;
        body += fmt::format("<text x=\"16\" y=\"{}\">bucket {}</text>\n", top + 21, bucket);
        for (std::size_t place = 0; place < chains[bucket].size(); ++place) {
            const std::size_t left = 76 + place * node_width;
            body += fmt::format("<text x=\"{}\" y=\"{}\">{}</text>\n", left, top + 21,
                                place < chain_drawn ? "→" : "→ …");
            if (place == chain_drawn) break;
            const auto& [index, ref, state] = chains[bucket][place];
            body += fmt::format(
                "<g transform=\"translate({} {})\"><rect width=\"112\" height=\"34\" rx=\"4\" "
                "fill=\"#d6ebf8\" stroke=\"#0072b2\"/>"
                "<text x=\"4\" y=\"14\">node {}, state {}</text><text x=\"4\" y=\"28\" font-size=\"10\">ref "
                "{:#x}</text></g>\n",
                left + 16, top, index, state, ref);
        }
    }
    const std::string title =
        fmt::format("A pool of {} in {}", draw::counted(nodes, "node"), draw::counted(buckets, "bucket"));
    const std::string note = fmt::format(
        "The chains of {}, newest first",
        chains.size() < buckets ? fmt::format("the first {} buckets", chains.size()) : "its buckets");
    return draw::svg_document(draw::heading_height(1) + static_cast<double>(chains.size() * row_height + 8),
                              title, {note}, body);
}

}  // namespace vicinity::node_pool
