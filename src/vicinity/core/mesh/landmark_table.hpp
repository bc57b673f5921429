#pragma once

#include <array>
#include <vector>

#include "vicinity/core/detail/path.hpp"
#include "vicinity/core/mesh/own_mesh_view.hpp"
#include "vicinity/core/searching.hpp"

// Goldberg and Harrelson's landmarks: no way between two points is shorter than the difference of their
// distances from a third. Each island has landmarks of its own.
namespace vicinity::detail {

using OwnPathNodes = PathNodes<const StoredPolygon*, const StoredPolygon*>;

/// A polygon's distances from its island's landmarks, each as a plane over the polygon.
struct Bearings {
    static constexpr std::size_t count = 12;
    static constexpr float full_slope = 127;
    static constexpr float farthest = 65535;

    std::array<std::uint16_t, count> distances;  ///< at its first corner, in the island's steps
    std::array<std::int8_t, count> along_x;
    std::array<std::int8_t, count> along_z;
    std::uint32_t island;
};

struct LandmarkTable {
    struct Island {
        float step = 1;
        /// If it has a one-way connection, the way to a landmark may be longer than the way from it.
        bool is_two_way = true;
    };

    explicit LandmarkTable(const MeshState& mesh);
    static const LandmarkTable& of(const Landmarks& landmarks) noexcept { return *landmarks.table_; }

    std::size_t index_of(const StoredPolygon* polygon) const noexcept {
        const auto ref = static_cast<std::uint64_t>(polygon->ref);
        return firsts[static_cast<std::size_t>(ref >> layout.polygon_bits &
                                               ((std::uint64_t{1} << layout.tile_bits) - 1))] +
               static_cast<std::size_t>(ref & ((std::uint64_t{1} << layout.polygon_bits) - 1));
    }

    std::uint64_t mesh_stamp;
    RefLayout layout;
    std::vector<std::uint32_t> firsts;  ///< by slot, in `bearings`
    std::vector<Bearings> bearings;
    std::vector<Island> islands;
};

class LandmarkGuide : public StraightGuide {
public:
    static constexpr float landmark_weight = 1.02F;

    LandmarkGuide(const StraightGuide& straight, const LandmarkTable& table,
                  const StoredPolygon* goal) noexcept
        : StraightGuide(straight),
          table_(table),
          island_(table.islands[table.bearings[table.index_of(goal)].island]),
          goal_(goal) {
        for (const Vec3& corner : goal->corners())
            margin_ = std::max(margin_, length_between(corner, end) / 2);
        at_end_ = distances_at(table.bearings[table.index_of(goal)], goal, end);
    }

    /// The rest falls by `fall` with each unit along x and z from the portal's middle.
    struct Aim {
        Vec3 point;
        Vec3 middle;
        float rest;
        float fall_x;
        float fall_z;
        StraightAim straight;

        float rest_from(const Vec3& from) const noexcept {
            return std::max(straight.rest_from(from),
                            rest - fall_x * (from.x - middle.x) - fall_z * (from.z - middle.z));
        }
    };

    /// Towards or away from the landmark that gives the greatest bound.
    Aim aim(const StoredPolygon* polygon, const Portal& portal) const noexcept {
        const Vec3 middle = point_between(portal.left, portal.right, 0.5F);
        const Bearings& bearings = table_.bearings[table_.index_of(polygon)];
        const Distances here = distances_at(bearings, polygon, middle);
        // Each bound has its landmark's number in its lowest bits, so that one maximum gives both.
        const float backwards = island_.is_two_way ? -1 : 0;
        std::array<float, 4> most{};
        for (std::uint32_t i = 0; i < Bearings::count; i += 4) {
            for (std::uint32_t lane = 0; lane < 4; ++lane) {
                const float ahead = at_end_[i + lane] - here[i + lane];
                const auto bits = bits_as<std::uint32_t>(std::max(ahead, backwards * ahead) + 1);
                most[lane] = std::max(most[lane], bits_as<float>((bits & ~15U) | (i + lane)));
            }
        }
        const float greatest = std::max(std::max(most[0], most[1]), std::max(most[2], most[3]));
        const std::size_t best =
            std::min<std::size_t>(bits_as<std::uint32_t>(greatest) & 15, Bearings::count - 1);
        const float bound = polygon == goal_ ? 0 : (greatest - 1) * island_.step - margin_;
        const float way = std::copysign(1 / Bearings::full_slope, at_end_[best] - here[best]);
        const float x = way * static_cast<float>(bearings.along_x[best]);
        const float z = way * static_cast<float>(bearings.along_z[best]);
        const float price = landmark_weight * least_price;
        const Vec3 point = bound > length_between(middle, end)
                               ? Vec3{middle.x + bound * x, middle.y, middle.z + bound * z}
                               : end;
        return {point, middle, price * bound, price * x, price * z, StraightGuide::aim(polygon, portal)};
    }

private:
    using Distances = std::array<float, Bearings::count>;

    Distances distances_at(const Bearings& bearings, const StoredPolygon* polygon,
                           const Vec3& point) const noexcept {
        const float x = (point.x - polygon->anchor_x) * per_slope_;
        const float z = (point.z - polygon->anchor_z) * per_slope_;
        Distances distances;
        for (std::size_t i = 0; i < Bearings::count; ++i)
            distances[i] = static_cast<float>(bearings.distances[i]) +
                           x * static_cast<float>(bearings.along_x[i]) +
                           z * static_cast<float>(bearings.along_z[i]);
        return distances;
    }

    const LandmarkTable& table_;
    LandmarkTable::Island island_;
    const StoredPolygon* goal_;
    float margin_ = 0;  ///< for the error of a plane over the goal
    float per_slope_ = 1 / (island_.step * Bearings::full_slope);
    Distances at_end_{};
};

}  // namespace vicinity::detail
