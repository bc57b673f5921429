#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>

#include "vicinity/core/detail/nearest_point.hpp"
#include "vicinity/core/detail/portal.hpp"

namespace vicinity::detail {

/// Where an end of an off-mesh connection meets a tile's ground.
struct Landing {
    std::uint32_t polygon;
    Vec3 point;
};

/// Finds the landing among the polygons that it is shown, in any order.
class LandingSearch {
public:
    LandingSearch(const Vec3& end, float radius, double climb) noexcept
        : end_(end), radius_(radius), climb_(climb) {}

    /// `heights` are those of its corners and its detail mesh.
    template <MeshView View>
    void consider(std::uint32_t index, typename View::Polygon polygon, Range heights) noexcept {
        if (std::max(double{heights.low} - end_.y, double{end_.y} - heights.high) > climb_) return;
        const NearestPoint nearest = nearest_point_on<View>(polygon, end_);
        if (!nearest.over && !reaches_an_edge(View::outline(polygon))) return;
        const double score = nearest.score(climb_);
        if (!best_ || score < best_score_ || (score == best_score_ && index < best_->polygon)) {
            best_ = {index, nearest.point};
            best_score_ = score;
        }
    }

    std::optional<Landing> best() const noexcept { return best_; }

private:
    template <class Ring>
    bool reaches_an_edge(const Ring& corners) const noexcept {
        for (std::size_t i = 0; i < corners.size(); ++i) {
            if (in_reach({corners[i], corners[(i + 1) % corners.size()], 0, edge_steps}, end_, radius_))
                return true;
        }
        return false;
    }

    Vec3 end_;
    float radius_;
    double climb_;
    std::optional<Landing> best_;
    double best_score_ = 0;
};

}  // namespace vicinity::detail
