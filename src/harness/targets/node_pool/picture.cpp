#include "harness/draw/canvas.hpp"
#include "harness/draw/markup.hpp"
#include "harness/targets/node_pool/pool_check.hpp"

namespace vicinity::node_pool {

std::string PoolCheck::draw() const {
    constexpr std::size_t chain_drawn = 4;
    const std::uint32_t rows = std::min(buckets_, 16U);
    constexpr std::size_t row_height = 42;
    constexpr std::size_t node_width = 132;
    std::string body;
    for (std::uint32_t bucket = 0; bucket < rows; ++bucket) {
        const std::size_t top = bucket * row_height;
        body += fmt::format("<text x=\"16\" y=\"{}\">bucket {}</text>\n", top + 21, bucket);
        for (std::uint32_t place = 0, next = pool_->first_in(bucket); next != 0;
             ++place, next = pool_->next_after(next)) {
            const std::size_t left = 76 + place * node_width;
            body += fmt::format("<text x=\"{}\" y=\"{}\">{}</text>\n", left, top + 21,
                                place < chain_drawn ? "→" : "→ …");
            if (place == chain_drawn) break;
            const auto [index, ref, state, mark] = pool_->at(next);
            body += fmt::format(
                "<g transform=\"translate({} {})\"><rect width=\"112\" height=\"34\" rx=\"4\" "
                "fill=\"#d6ebf8\" stroke=\"#0072b2\"/>"
                "<text x=\"4\" y=\"14\">node {}, state {}</text><text x=\"4\" y=\"28\" font-size=\"10\">ref "
                "{:#x}</text></g>\n",
                left + 16, top, index, state, ref);
        }
    }
    const std::string title = fmt::format("A pool of {} in {}", draw::counted(pool_->size(), "node"),
                                          draw::counted(buckets_, "bucket"));
    const std::string note =
        fmt::format("The chains of {}, newest first",
                    rows < buckets_ ? fmt::format("the first {} buckets", rows) : "its buckets");
    return draw::svg_document(draw::heading_height(1) + static_cast<double>(rows * row_height + 8), title,
                              {note}, body);
}

}  // namespace vicinity::node_pool
