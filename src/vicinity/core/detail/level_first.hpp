#pragma once

#include "vicinity/core/detail/outline.hpp"

// Borders are linked up to twice the climb apart, so an edge may lead to a ledge and to the floor below it.
// Where an opening steps more than the climb, it counts only if no level one is there.
namespace vicinity::detail {

/// Shares of an edge.
struct Shares {
    double from;
    double to;

    bool empty() const noexcept { return from > to; }
};

/// Where an opening steps no more than the climb. A step that is baked at just the climb may round to more.
template <MeshView View>
Shares level_part(const typename Outline<View>::Passage& passage) noexcept {
    const double climb = View::climb(passage.target) + border_slack;
    const auto [least, most] = std::minmax(passage.rise_from, passage.rise_to);
    if (least > climb || most < -climb) return {1, 0};
    const auto nearest_to = [&](double end, double rise) {
        const double excess = rise - std::clamp(rise, -climb, climb);
        return excess == 0
                   ? end
                   : end - excess * (passage.to - passage.from) / (passage.rise_to - passage.rise_from);
    };
    return {nearest_to(passage.from, passage.rise_from), nearest_to(passage.to, passage.rise_to)};
}

template <MeshView View>
bool is_level(const typename Outline<View>::Passage& passage) noexcept {
    return std::max(std::abs(passage.rise_from), std::abs(passage.rise_to)) <= View::climb(passage.target);
}

/// For a line, which meets an edge at one place. `is_met(passage, part)` says whether it meets that part.
template <MeshView View, class IsMet>
VICINITY_RARE bool counts_for_line(const Outline<View>& outline, const typename Outline<View>::Side& side,
                                   const typename Outline<View>::Passage& passage, IsMet is_met) {
    const auto is_met_level = [&](const auto& any) {
        const Shares level = level_part<View>(any);
        return !level.empty() && is_met(any, level);
    };
    if (is_met_level(passage)) return true;
    bool has_rival = false;
    outline.for_each_passage(side, [&](const auto& rival) { has_rival |= is_met_level(rival); });
    return !has_rival;
}

/// Whether it counts anywhere in a part of it.
template <MeshView View>
VICINITY_RARE bool counts_within(const Outline<View>& outline, const typename Outline<View>::Side& side,
                                 const typename Outline<View>::Passage& passage, Shares part) {
    const Shares own = level_part<View>(passage);
    if (std::max(own.from, part.from) <= std::min(own.to, part.to)) return true;
    // Layers round the same corner differently.
    const double margin = rounding_among(outline.corners()) / std::sqrt(dot(side.span(), side.span()));
    while (!part.empty()) {
        const double place = part.from;
        outline.for_each_passage(side, [&](const auto& rival) {
            const Shares level = level_part<View>(rival);
            if (!level.empty() && level.from - margin <= part.from &&
                View::key(rival.target) != View::key(passage.target))
                part.from = std::max(part.from, level.to + margin);
        });
        if (part.from == place) return true;
    }
    return false;
}

}  // namespace vicinity::detail
