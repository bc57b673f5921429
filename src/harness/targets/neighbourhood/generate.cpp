// Saved inputs are read through this, so what each version makes of given bytes is frozen.

#include "harness/generate/world.hpp"
#include "harness/targets/neighbourhood/neighbourhood.hpp"

namespace vicinity::neighbourhood {
namespace {

using generate::Choices;
using generate::nudged;
using namespace model;

/// Just about the distance to an edge, or to a step of one, where rounding would decide.
float borderline_radius(Choices& choices, const Point& centre, const Tile& tile) {
    const Outline& corners = tile.polygons[choices.below(tile.polygons.size())].corners;
    const unsigned edge = choices.below(corners.size());
    const Point& a = corners[edge];
    const Point& b = corners[(edge + 1) % corners.size()];
    const double x = double{b.x} - a.x;
    const double z = double{b.z} - a.z;
    const double to_x = double{centre.x} - a.x;
    const double to_z = double{centre.z} - a.z;
    const double along = choices.one_in(4)
                             ? choices.pick({128, 64, 191, 85, 170}) / 255.0
                             : std::clamp((to_x * x + to_z * z) / (x * x + z * z + 1e-300), 0.0, 1.0);
    const double gap_x = to_x - along * x;
    const double gap_z = to_z - along * z;
    return std::abs(
        nudged(static_cast<float>(std::sqrt(gap_x * gap_x + gap_z * gap_z)), choices.around_zero(1)));
}

}  // namespace

Question generate_question(const generate::QuestionSite& site) {
    Choices& choices = site.choices;
    const Tile& tile = site.tile;
    const std::size_t ground = tile.polygons.size();
    Question question;
    if (site.tie) {
        question = {.centre = site.tie->centre, .radius = site.tie->distance};
    } else {
        question.centre =
            site.polygon - ground < tile.connections.size()
                ? tile.connections[site.polygon - ground].start
                : generate::v1::point_near(choices, tile.polygons[site.polygon % ground].corners, site.scale);
        question.radius = site.with_ties && choices.one_in(4)
                              ? borderline_radius(choices, question.centre, tile)
                              : static_cast<float>(site.scale * choices.pick({20.0, 1.0, 2.0, 3.0, 4.0, 5.0,
                                                                              7.2, 10.0, 1000.0, 0.0}));
    }
    generate::choose_limits(site, question);
    return question;
}

}  // namespace vicinity::neighbourhood
