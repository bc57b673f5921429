#pragma once

#include <functional>

#include <algorithm>
#include <limits>
#include <string>

#include "harness/model/point.hpp"

// The level seen from above, for drawing only.
namespace vicinity::draw {

using model::Spot;

inline std::vector<Spot> spots_of(const model::Outline& outline) {
    std::vector<Spot> spots(outline.size());
    std::transform(outline.begin(), outline.end(), spots.begin(), model::spot_of);
    return spots;
}

inline Spot middle_of(const std::vector<Spot>& spots) {
    Spot sum;
    for (const Spot spot : spots) sum = sum + spot;
    return spots.empty() ? sum : sum * (1 / static_cast<double>(spots.size()));
}

/// The unit normal of an edge that points into its polygon; zero if the edge has no length.
inline Spot inward_of(const model::Outline& outline, std::size_t edge) {
    const Spot start = spot_of(outline[edge]);
    const Spot along = spot_of(outline[(edge + 1) % outline.size()]) - start;
    if (along.length() == 0) return {};
    const Spot to_middle = middle_of(spots_of(outline)) - start;
    const double side = along.x * to_middle.z - along.z * to_middle.x;
    return Spot{-along.z, along.x} * ((side < 0 ? -1 : 1) / along.length());
}

inline double height_of(const model::Outline& outline) {
    double sum = 0;
    for (const model::Point& corner : outline) sum += corner.y;
    return outline.empty() || !std::isfinite(sum) ? 0 : sum / static_cast<double>(outline.size());
}

/// Empty at first. What is not finite is left out.
struct Box {
    static constexpr double infinity = std::numeric_limits<double>::infinity();
    Spot low{infinity, infinity};
    Spot high{-infinity, -infinity};

    void add(Spot spot) {
        if (!spot.finite()) return;
        low = {std::min(low.x, spot.x), std::min(low.z, spot.z)};
        high = {std::max(high.x, spot.x), std::max(high.z, spot.z)};
    }
    void add(const model::Outline& outline) {
        for (const model::Point& corner : outline) add(spot_of(corner));
    }
    bool empty() const { return low.x > high.x; }
    Spot middle() const { return empty() ? Spot{} : (low + high) * 0.5; }
    Spot size() const { return empty() ? Spot{} : high - low; }
    double extent() const { return std::max(size().x, size().z); }
    bool meets(const Box& other) const {
        return low.x <= other.high.x && other.low.x <= high.x && low.z <= other.high.z &&
               other.low.z <= high.z;
    }
};

inline Box box_of(const model::Outline& outline) {
    Box box;
    box.add(outline);
    return box;
}

/// How one kind of thing is drawn. Each look that a canvas uses gets an entry in its legend.
struct Look {
    std::string_view legend;  ///< empty for no entry
    std::string_view fill = "none";
    std::string_view stroke = "none";
    double width = 1;
    std::string_view dashes = "none";
    double fill_opacity = 1;
};

/// An SVG document with a title and, under it, lines of notes; its body starts at `heading_height`.
std::string svg_document(double height, std::string_view title, const std::vector<std::string>& notes,
                         std::string_view body);
double heading_height(std::size_t notes);
/// In pixels, of those that this thread draws.
inline thread_local double picture_width = 640;

/// Calls `draw()` with the width of a phone's pictures.
std::string narrow(const std::function<std::string()>& draw);

/// A view from above, with a legend and a scale bar. It takes world coordinates of any size, and writes only
/// pixels near the frame, since viewers draw in floats. Later shapes cover earlier ones.
class Canvas {
public:
    explicit Canvas(const Box& subject);

    bool shows(const Box& box) const;
    double world_length(double pixels) const { return pixels / scale_; }
    /// The middle of the part of a polygon that is in the frame.
    Spot visible_middle(const model::Outline& outline) const;

    void polygon(const model::Outline& outline, const Look& look, std::string_view tooltip = {});
    void line(Spot from, Spot to, const Look& look);
    /// A line through many spots, which must lie within the subject.
    void track(std::vector<Spot> spots, const Look& look);
    void arrow(Spot from, Spot to, const Look& look);
    void circle(Spot centre, double radius, const Look& look);
    void dot(Spot at, double pixels, const Look& look);
    /// Lines of text near a spot, above all shapes. Left out if earlier labels have taken the room.
    void label(Spot at, const std::vector<std::string>& lines, std::string_view colour);

    std::string finish(std::string_view title, const std::vector<std::string>& notes) const;

private:
    enum class Symbol { area, line, arrow, ring, dot };
    struct Entry {
        Look look;
        Symbol symbol;
    };

    Spot to_pixels(Spot spot) const;
    bool in_frame(Spot pixel) const;
    std::vector<Spot> clipped(std::vector<Spot> spots, double margin) const;  ///< in pixels
    void list(const Look& look, Symbol symbol);
    std::string scale_bar() const;
    std::string legend(double& bottom) const;

    Spot middle_;
    Spot frame_;  ///< its size in pixels
    double scale_ = 1;
    std::string shapes_;
    std::string labels_;
    std::vector<Box> labelled_;
    std::vector<Entry> entries_;
};

}  // namespace vicinity::draw
