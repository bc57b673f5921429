#include "harness/draw/canvas.hpp"

#include <utility>

#include <fmt/core.h>

#include "harness/draw/markup.hpp"

namespace vicinity::draw {

using namespace model;

namespace {

// Lengths in pixels.
constexpr double page_margin = 16;
constexpr double padding = 40;        // between the subject and the frame
constexpr double clip_margin = 20;    // hides the outlines that clipping makes
constexpr double letter_width = 6.6;  // of the labels' and the legend's text, generously
constexpr double line_height = 12;

std::string paint(const Look& look) {
    std::string text =
        fmt::format(R"(fill="{}" stroke="{}" stroke-width="{}")", look.fill, look.stroke, look.width);
    if (look.dashes != "none") text += fmt::format(R"( stroke-dasharray="{}")", look.dashes);
    if (look.fill_opacity < 1) text += fmt::format(R"( fill-opacity="{}")", look.fill_opacity);
    return text;
}

std::string points(const std::vector<Spot>& pixels) {
    std::string text;
    for (const Spot pixel : pixels)
        text += fmt::format("{}{:.1f},{:.1f}", text.empty() ? "" : " ", pixel.x, pixel.z);
    return text;
}

std::string line_element(Spot from, Spot to, const Look& look) {
    return fmt::format("<polyline points=\"{}\" {}/>\n", points({from, to}), paint(look));
}

std::string circle_element(Spot centre, double radius, const Look& look) {
    return fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{:.1f}\" {}/>\n", centre.x, centre.z, radius,
                       paint(look));
}

std::string arrow_head(Spot from, Spot to, const Look& look) {
    constexpr double length = 7;
    if ((to - from).length() < length) return {};
    const Spot along = (to - from) * (length / (to - from).length());
    const Spot across = Spot{-along.z, along.x} * 0.45;
    return fmt::format("<polygon points=\"{}\" fill=\"{}\"/>\n",
                       points({to, to - along + across, to - along - across}), look.stroke);
}

/// The part of a convex outline where one coordinate is at most (`sign` 1) or at least (-1) the limit.
std::vector<Spot> cut(const std::vector<Spot>& outline, double Spot::* axis, double sign, double limit) {
    std::vector<Spot> kept;
    for (std::size_t i = 0; i < outline.size(); ++i) {
        Spot in = outline[i];
        Spot out = outline[(i + 1) % outline.size()];
        const bool starts_inside = sign * (in.*axis - limit) <= 0;
        if (starts_inside) kept.push_back(in);
        if (starts_inside == (sign * (out.*axis - limit) <= 0)) continue;
        if (!starts_inside) std::swap(in, out);
        Spot crossing = in + (out - in) * ((limit - in.*axis) / (out.*axis - in.*axis));
        crossing.*axis = limit;
        kept.push_back(crossing);
    }
    return kept;
}

}  // namespace

std::string narrow(const std::function<std::string()>& draw) {
    const double usual = std::exchange(picture_width, 360);
    std::string picture = draw();
    picture_width = usual;
    return picture;
}

double heading_height(std::size_t notes) {
    return 42 + 17 * static_cast<double>(notes);
}

std::string svg_document(double height, std::string_view title, const std::vector<std::string>& notes,
                         std::string_view body) {
    std::string svg = fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1:.0f}" viewBox="0 0 {0} {1:.0f}" role="img" )"
        R"(aria-label="{2}" font-family="system-ui, Helvetica, Arial, sans-serif" font-size="12" fill="#1c2530">)"
        "\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n"
        "<text x=\"{3}\" y=\"28\" font-size=\"16\" font-weight=\"600\">{2}</text>\n",
        picture_width, height, escaped(title), page_margin);
    for (std::size_t i = 0; i < notes.size(); ++i) {
        svg += fmt::format("<text x=\"{}\" y=\"{}\" fill=\"#55616e\">{}</text>\n", page_margin,
                           heading_height(i) + 5, escaped(notes[i]));
    }
    return svg + fmt::format("<g transform=\"translate({} {})\">\n{}</g>\n</svg>\n", page_margin,
                             heading_height(notes.size()), body);
}

Canvas::Canvas(const Box& subject) : middle_(subject.middle()) {
    const double widest = picture_width - 2 * page_margin;
    constexpr double tallest = 520;
    constexpr double shortest = 280;
    const Spot size = subject.extent() > 0 ? subject.size() : Spot{1, 1};
    scale_ = 1 / std::max(size.x / (widest - 2 * padding), size.z / (tallest - 2 * padding));
    frame_ = {widest, std::max(shortest, std::round(size.z * scale_ + 2 * padding))};
}

Spot Canvas::to_pixels(Spot spot) const {
    return (spot - middle_) * scale_ + frame_ * 0.5;
}

bool Canvas::in_frame(Spot pixel) const {
    return pixel.x >= 0 && pixel.x <= frame_.x && pixel.z >= 0 && pixel.z <= frame_.z;
}

bool Canvas::shows(const Box& box) const {
    return Box{to_pixels(box.low), to_pixels(box.high)}.meets({{}, frame_});
}

std::vector<Spot> Canvas::clipped(std::vector<Spot> spots, double margin) const {
    for (Spot& spot : spots) {
        if (!spot.finite()) return {};
        spot = to_pixels(spot);
    }
    for (const auto axis : {&Spot::x, &Spot::z})
        spots = cut(cut(spots, axis, -1, -margin), axis, 1, frame_.*axis + margin);
    return spots;
}

Spot Canvas::visible_middle(const Outline& outline) const {
    const std::vector<Spot> pixels = clipped(spots_of(outline), 0);
    if (pixels.empty()) return middle_of(spots_of(outline));
    return (middle_of(pixels) - frame_ * 0.5) * (1 / scale_) + middle_;
}

void Canvas::list(const Look& look, Symbol symbol) {
    const auto same = [&look](const Entry& entry) { return entry.look.legend == look.legend; };
    if (!look.legend.empty() && std::none_of(entries_.begin(), entries_.end(), same))
        entries_.push_back({look, symbol});
}

void Canvas::polygon(const Outline& outline, const Look& look, std::string_view tooltip) {
    const std::vector<Spot> pixels = clipped(spots_of(outline), clip_margin);
    if (pixels.empty()) return;
    list(look, Symbol::area);
    shapes_ += fmt::format("<polygon points=\"{}\" {}", points(pixels), paint(look));
    shapes_ += tooltip.empty() ? "/>\n" : fmt::format("><title>{}</title></polygon>\n", escaped(tooltip));
}

void Canvas::line(Spot from, Spot to, const Look& look) {
    // Clipping treats the two ends as a closed outline, so they may come back repeated.
    const std::vector<Spot> pixels = clipped({from, to}, clip_margin);
    if (pixels.empty()) return;
    const Spot first = pixels[0];
    const Spot last = *std::max_element(pixels.begin(), pixels.end(), [first](Spot a, Spot b) {
        return (a - first).length() < (b - first).length();
    });
    list(look, Symbol::line);
    shapes_ += line_element(first, last, look);
}

void Canvas::track(std::vector<Spot> spots, const Look& look) {
    for (Spot& spot : spots) spot = to_pixels(spot);
    list(look, Symbol::line);
    shapes_ += fmt::format("<polyline points=\"{}\" {}/>\n", points(spots), paint(look));
}

void Canvas::arrow(Spot from, Spot to, const Look& look) {
    if (from.finite() && in_frame(to_pixels(to))) {
        list(look, Symbol::arrow);
        shapes_ += arrow_head(to_pixels(from), to_pixels(to), look);
    }
    line(from, to, look);
}

void Canvas::circle(Spot centre, double radius, const Look& look) {
    constexpr double largest_drawable = 1e5;
    const double pixels = radius * scale_;
    const double gap = std::abs((to_pixels(centre) - frame_ * 0.5).length() - pixels);
    if (!(pixels > 0 && pixels < largest_drawable && gap < frame_.length() / 2)) return;
    list(look, Symbol::ring);
    shapes_ += circle_element(to_pixels(centre), pixels, look);
}

void Canvas::dot(Spot at, double pixels, const Look& look) {
    if (!in_frame(to_pixels(at))) return;
    list(look, Symbol::dot);
    shapes_ += circle_element(to_pixels(at), pixels, look);
    labelled_.push_back({to_pixels(at) - Spot{pixels, pixels}, to_pixels(at) + Spot{pixels, pixels}});
}

void Canvas::label(Spot at, const std::vector<std::string>& lines, std::string_view colour) {
    std::size_t letters = 0;
    for (const std::string& text : lines) letters = std::max(letters, text.size());
    const Spot half{static_cast<double>(letters) * letter_width / 2,
                    static_cast<double>(lines.size()) * line_height / 2};
    for (const double shift : {0.0, half.z + 7, -half.z - 7}) {
        const Spot middle = to_pixels(at) + Spot{0, shift};
        const Box room{middle - half, middle + half};
        const auto taken = [&room](const Box& other) { return other.meets(room); };
        if (!in_frame(room.low) || !in_frame(room.high) ||
            std::any_of(labelled_.begin(), labelled_.end(), taken))
            continue;
        labelled_.push_back(room);
        double baseline = room.low.z - 2;
        for (const std::string& text : lines) {
            baseline += line_height;
            labels_ += fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" fill=\"{}\">{}</text>\n", middle.x,
                                   baseline, colour, escaped(text));
        }
        return;
    }
}

std::string Canvas::scale_bar() const {
    const double most = 110 / scale_;
    const double power = std::pow(10, std::floor(std::log10(most)));
    const double length = power * (most >= 5 * power ? 5 : most >= 2 * power ? 2 : 1);
    return fmt::format(
        "<path d=\"M1 {0}v5h{1:.1f}v-5\" fill=\"none\" stroke=\"#55616e\"/>\n"
        "<text x=\"{2:.1f}\" y=\"{3}\" fill=\"#55616e\">{4:g}</text>\n"
        "<text x=\"{5}\" y=\"{3}\" fill=\"#55616e\" text-anchor=\"end\">from above: x to the right, z "
        "down</text>\n",
        frame_.z + 11, length * scale_, length * scale_ + 8, frame_.z + 18, length, frame_.x);
}

std::string Canvas::legend(double& bottom) const {
    std::string text;
    Spot at{0, frame_.z + 40};
    for (const auto& [look, symbol] : entries_) {
        const double width = 46 + static_cast<double>(look.legend.size()) * letter_width * 0.92;
        if (at.x + width > frame_.x + page_margin) at = {0, at.z + 21};
        const Spot end = at + Spot{20, 0};
        if (symbol == Symbol::area) {
            text += fmt::format("<rect x=\"{:.1f}\" y=\"{}\" width=\"20\" height=\"13\" {}/>\n", at.x,
                                at.z - 6.5, paint(look));
        }
        if (symbol == Symbol::line || symbol == Symbol::arrow) text += line_element(at, end, look);
        if (symbol == Symbol::arrow) text += arrow_head(at, end, look);
        if (symbol == Symbol::ring || symbol == Symbol::dot)
            text += circle_element(at + Spot{10, 0}, symbol == Symbol::ring ? 7 : 4, look);
        text +=
            fmt::format("<text x=\"{:.1f}\" y=\"{}\">{}</text>\n", at.x + 26, at.z + 4, escaped(look.legend));
        at.x += width;
    }
    bottom = at.z + 22;
    return text;
}

std::string Canvas::finish(std::string_view title, const std::vector<std::string>& notes) const {
    double bottom = 0;
    const std::string body = fmt::format(
        "<svg width=\"{0}\" height=\"{1}\" stroke-linejoin=\"round\">\n{2}"
        "<g font-size=\"10.5\" text-anchor=\"middle\" stroke=\"#fff\" stroke-width=\"2.5\" "
        "stroke-opacity=\"0.75\" "
        "paint-order=\"stroke\" pointer-events=\"none\">\n{3}</g>\n</svg>\n"
        "<rect width=\"{0}\" height=\"{1}\" fill=\"none\" stroke=\"#c9d0d8\"/>\n{4}{5}",
        frame_.x, frame_.z, shapes_, labels_, scale_bar(), legend(bottom));
    const auto most = static_cast<std::size_t>((picture_width - page_margin) / (letter_width * 0.92));
    std::vector<std::string> lines;
    for (std::string_view note : notes) {
        for (std::size_t end = 0; note.size() > most && (end = note.rfind(' ', most)) != std::string::npos;
             note.remove_prefix(end + 1))
            lines.emplace_back(note.substr(0, end));
        lines.emplace_back(note);
    }
    return svg_document(heading_height(lines.size()) + bottom, title, lines, body);
}

}  // namespace vicinity::draw
