#pragma once

#include "vicinity/core/detail/outline.hpp"

// Borders are linked up to twice the climb apart, so an edge may lead to a ledge and to the floor below it.
// Where an opening steps more than the climb, a ray takes it only if no level one is there. A move takes any,
// since findPath does, and its followers would be stuck.
namespace vicinity::detail {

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

/// Whether the ray meets the level part of a steep opening, or that of no opening of the side.
/// `is_met(passage, part)` says whether it meets a part. `has_level_way` keeps the answer for the side, so
/// that many openings cost no more each.
template <MeshView View, class IsMet>
VICINITY_RARE bool counts_for_ray(const Outline<View>& outline, const typename Outline<View>::Side& side,
                                  const typename Outline<View>::Passage& passage, IsMet is_met,
                                  std::optional<bool>& has_level_way) {
    const auto is_met_level = [&](const auto& any) {
        const Shares level = level_part<View>(any);
        return !level.empty() && is_met(any, level);
    };
    if (is_met_level(passage)) return true;
    if (!has_level_way) {
        has_level_way = false;
        outline.for_each_passage(
            side, [&](const auto& rival) { has_level_way = *has_level_way || is_met_level(rival); });
    }
    return !*has_level_way;
}

}  // namespace vicinity::detail
