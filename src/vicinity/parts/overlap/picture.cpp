#include "vicinity/parts/overlap/picture.hpp"

#include <fmt/format.h>

#include "vicinity/draw/markup.hpp"
#include "vicinity/draw/mesh_shapes.hpp"

namespace vicinity::parts {

using namespace draw;
using namespace model;

std::string draw_overlap(const OverlapCase& overlap) {
    Box box = box_of(overlap.a);
    box.add(overlap.b);
    Canvas canvas(box);
    std::vector<std::string> notes;
    const auto add = [&](const Outline& outline, char name, const Look& look, double dot_size) {
        canvas.polygon(outline, look);
        for (const Point& corner : outline) canvas.dot(spot_of(corner), dot_size, {"", look.stroke});
        const Box bounds = box_of(outline);
        notes.push_back(fmt::format("{}: {}", name, counted(outline.size(), "corner")));
        if (bounds.empty()) return;
        notes.back() += fmt::format(", x from {:.9g} to {:.9g}, z from {:.9g} to {:.9g}", bounds.low.x,
                                    bounds.high.x, bounds.low.z, bounds.high.z);
    };
    const auto label = [&canvas](const Outline& outline, char name, std::string_view colour) {
        for (std::size_t i = 0; i < outline.size(); ++i)
            canvas.label(spot_of(outline[i]), {fmt::format("{}{}", name, i)}, colour);
    };
    add(overlap.a, 'a', {"outline a", "#56b4e9", "#0072b2", 2, "none", 0.4}, 4.5);
    add(overlap.b, 'b', {"outline b", "#e69f00", "#c25400", 2, "6 3", 0.35}, 2.5);
    label(overlap.a, 'a', "#005493");
    label(overlap.b, 'b', warning_ink);
    return canvas.finish(fmt::format("Two outlines, at tolerance {}", overlap.tolerance), notes);
}

}  // namespace vicinity::parts
