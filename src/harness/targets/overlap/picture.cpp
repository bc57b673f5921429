#include "harness/draw/markup.hpp"
#include "harness/draw/pictures.hpp"
#include "harness/targets/overlap/overlap.hpp"

namespace vicinity::overlap {

using namespace draw;
using namespace model;

namespace {

/// The normal of an edge, and where each outline's shadow on it begins and ends.
struct Axis {
    std::string edge;
    Spot direction;
    std::array<std::pair<double, double>, 2> shadows;

    double gap() const {
        return std::max(shadows[0].first - shadows[1].second, shadows[1].first - shadows[0].second);
    }
};

/// The one that parts them most, measured from `origin`.
std::optional<Axis> best_axis(const OverlapCase& overlap, Spot origin) {
    if (overlap.a.empty() || overlap.b.empty()) return std::nullopt;
    std::optional<Axis> best;
    for (const auto& [name, outline] : {std::pair{'a', &overlap.a}, std::pair{'b', &overlap.b}}) {
        for (std::size_t i = 0; i < outline->size(); ++i) {
            const Spot direction = inward_of(*outline, i);
            const auto along = [&](const Point& corner) {
                return (corner.x - origin.x) * direction.x + (corner.z - origin.z) * direction.z;
            };
            const auto shadow = [&](const Outline& of) {
                const auto [low, high] = std::ranges::minmax(of, {}, along);
                return std::pair{along(low), along(high)};
            };
            const Axis axis{fmt::format("{0}{1} to {0}{2}", name, i, (i + 1) % outline->size()),
                            direction,
                            {shadow(overlap.a), shadow(overlap.b)}};
            if (direction.length() > 0 && (!best || axis.gap() > best->gap())) best = axis;
        }
    }
    return best;
}

}  // namespace

std::string draw_overlap(const OverlapCase& overlap) {
    Box box = box_of(overlap.a);
    box.add(overlap.b);
    const std::optional<Axis> axis = best_axis(overlap, box.middle());
    std::vector<std::array<Spot, 2>> shadows;
    for (std::size_t i = 0; axis && i < axis->shadows.size(); ++i) {
        const double aside = box.size().length() * (0.5 + 0.02 * static_cast<double>(i));
        const Spot base = box.middle() + Spot{-axis->direction.z, axis->direction.x} * aside;
        shadows.push_back({base + axis->direction * axis->shadows[i].first,
                           base + axis->direction * axis->shadows[i].second});
    }
    for (const auto& ends : shadows)
        for (const Spot end : ends) box.add(end);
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
    if (axis) {
        canvas.line(shadows[0][0], shadows[0][1], {"shadow of a", "none", "#0072b2", 4});
        canvas.line(shadows[1][0], shadows[1][1], {"shadow of b", "none", "#c25400", 4});
        notes.push_back(fmt::format("The axis across the edge from {} parts them most: the shadows {} {:.4g}",
                                    axis->edge, axis->gap() > 0 ? "are apart by" : "share",
                                    std::abs(axis->gap())));
    }
    return canvas.finish(fmt::format("Two outlines, at tolerance {}", overlap.tolerance), notes);
}

}  // namespace vicinity::overlap
