#pragma once

#include <string>

#include "harness/draw/plane.hpp"

namespace vicinity::draw {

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
inline constexpr double picture_width = 640;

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
