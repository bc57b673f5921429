#include "cli/audit/spread.hpp"

#include <random>

#include "harness/oracle/geometry.hpp"
#include "harness/subjects/convert.hpp"
#include "harness/subjects/loaded_level.hpp"

namespace vicinity::audit {

using generate::between;
using model::Point;

namespace {

bool meets_in_height(const Drum& drum, const Tile& tile, std::size_t index) {
    oracle::Box box;
    for (const auto corner :
         std::span(tile.polygons[index].vertices).first(tile.polygons[index].corner_count))
        box.include(subjects::to_model(tile.vertices[corner]));
    const Tile::DetailMesh detail =
        tile.detail_meshes.empty() ? Tile::DetailMesh{} : tile.detail_meshes[index];
    for (std::size_t i = 0; i < detail.vertex_count; ++i)
        box.include(subjects::to_model(tile.detail_vertices[detail.first_vertex + i]));
    return drum.meets(box.low.y, box.high.y);
}

}  // namespace

Spread::Spread(const io::Level& level, const std::optional<Drum>& within) : within_(within) {
    for (std::size_t i = 0; i < level.tiles.size(); ++i) {
        const Tile& tile = level.tiles[i].tile;
        for (std::size_t index = 0; index < tile.ground_count(); ++index) {
            const Tile::Polygon& polygon = tile.polygons[index];
            const model::Ref ref = subjects::file_ref(level, i) + index;
            const auto corner = [&](std::size_t k) {
                return subjects::to_model(tile.vertices[polygon.vertices[k]]);
            };
            if (within && !meets_in_height(*within, tile, index)) continue;
            const std::size_t before = triangles_.size();
            for (std::size_t k = 2; k < polygon.corner_count; ++k)
                add({corner(0), corner(k - 1), corner(k)}, ref);
            if (within && triangles_.size() > before) reached_.push_back(ref);
        }
    }
    std::ranges::sort(reached_);
}

/// One that is large beside the drum is cut up, so that most of what is kept lies over or under that.
void Spread::add(const std::array<Point, 3>& whole, model::Ref polygon) {
    const auto length = [](const Point& a, const Point& b) { return (spot_of(a) - spot_of(b)).length(); };
    std::size_t cuts = 0;
    for (std::vector waiting{whole}; !waiting.empty();) {
        auto [a, b, c] = waiting.back();
        waiting.pop_back();
        if (within_) {
            const oracle::Box box(std::array{a, b, c});
            const Point& centre = within_->centre;
            if (!within_->lies_over({std::clamp(centre.x, box.low.x, box.high.x), 0,
                                     std::clamp(centre.z, box.low.z, box.high.z)}))
                continue;
            if (length(a, b) < length(b, c)) std::swap(a, c);
            if (length(a, b) < length(a, c)) std::swap(b, c);
            if (length(a, b) > within_->radius / 4 && ++cuts < 4096) {
                waiting.insert(waiting.end(), {{a, between(a, b, 0.5), c}, {between(a, b, 0.5), b, c}});
                continue;
            }
        }
        const model::Spot one = spot_of(b) - spot_of(a);
        const model::Spot other = spot_of(c) - spot_of(a);
        // Ground with no area at all is still asked.
        const double area = std::max(std::abs(one.x * other.z - one.z * other.x), 1e-300);
        triangles_.push_back(
            {{a, b, c}, polygon, area + (triangles_.empty() ? 0 : triangles_.back().area_so_far)});
    }
}

std::vector<Spread::Drawn> Spread::draw(std::uint64_t count, std::uint64_t seed, float step) const {
    std::mt19937_64 random(seed);
    const auto share = [&random] { return static_cast<double>(random() >> 11) * 0x1p-53; };
    std::vector<Drawn> drawn;
    for (std::uint64_t tries = 0; !triangles_.empty() && drawn.size() < count && tries < 100 * count;
         ++tries) {
        const Triangle& triangle = *std::ranges::lower_bound(
            triangles_, share() * triangles_.back().area_so_far, {}, &Triangle::area_so_far);
        const Point rim = between(triangle.corners[1], triangle.corners[2], share());
        const Point centre = between(triangle.corners[0], rim, std::sqrt(share()));
        const auto moved = [&](float from) { return from + step * static_cast<float>(2 * share() - 1); };
        const Point end{moved(centre.x), centre.y, moved(centre.z)};
        if (!within_ || within_->lies_over(centre)) drawn.push_back({triangle.polygon, centre, end});
    }
    return drawn;
}

}  // namespace vicinity::audit
