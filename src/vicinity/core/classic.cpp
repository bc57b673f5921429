#include "vicinity/core/classic.hpp"

#include "vicinity/core/detail/classic_search.hpp"
#include "vicinity/core/detail/search.hpp"
#include "vicinity/core/mesh/own_mesh_view.hpp"

// Every operation here is in floats and in a fixed order: the rounding is the behaviour.
namespace vicinity {
namespace detail {

Portal classic_portal(const ExactPortal& exact) noexcept {
    const Vec3& a = exact.a;
    const Vec3& b = exact.b;
    if (exact.from == 0 && exact.to == edge_steps) return {a, b};
    const auto point_at = [&](std::uint8_t step) {
        const float t = static_cast<float>(step) * (1.0F / edge_steps);
        return Vec3{a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t, a.z + (b.z - a.z) * t};
    };
    return {point_at(exact.from), point_at(exact.to)};
}

bool classic_in_reach(const Portal& portal, const Vec3& centre, float radius) noexcept {
    const Vec3& p = portal.left;
    const float edge_x = portal.right.x - p.x;
    const float edge_z = portal.right.z - p.z;
    const float length_squared = edge_x * edge_x + edge_z * edge_z;
    const float projected = edge_x * (centre.x - p.x) + edge_z * (centre.z - p.z);
    const float t = std::clamp(length_squared > 0 ? projected / length_squared : projected, 0.0F, 1.0F);
    const float gap_x = p.x + t * edge_x - centre.x;
    const float gap_z = p.z + t * edge_z - centre.z;
    return !(gap_x * gap_x + gap_z * gap_z > radius * radius);
}

namespace {

struct Interval {
    float low;
    float high;
};

/// The comparisons face the way that Detour's do, which matters once a product overflows into NaN.
Interval project(std::span<const Vec3> polygon, float axis_x, float axis_z) noexcept {
    const float first = axis_x * polygon[0].x + axis_z * polygon[0].z;
    Interval interval{first, first};
    for (const Vec3& corner : polygon.subspan(1)) {
        const float along = axis_x * corner.x + axis_z * corner.z;
        interval = {interval.low < along ? interval.low : along,
                    interval.high > along ? interval.high : along};
    }
    return interval;
}

}  // namespace
}  // namespace detail

bool classic::polygons_overlap(std::span<const Vec3> a, std::span<const Vec3> b) noexcept {
    if (a.empty() || b.empty()) return false;
    constexpr float margin = 1e-4F;
    for (const std::span<const Vec3> polygon : {a, b}) {
        const Vec3* previous = &polygon.back();
        for (const Vec3& corner : polygon) {
            const float axis_x = corner.z - previous->z;
            const float axis_z = -(corner.x - previous->x);
            const detail::Interval of_a = detail::project(a, axis_x, axis_z);
            const detail::Interval of_b = detail::project(b, axis_x, axis_z);
            if (of_a.low + margin > of_b.high || of_a.high - margin < of_b.low) return false;
            previous = &corner;
        }
    }
    return true;
}

Neighbourhood classic::find_local_neighbourhood(const Mesh& mesh, PolyRef start, const Vec3& centre,
                                                float radius, Filter filter, std::span<PolyRef> refs,
                                                std::span<PolyRef> parents) noexcept {
    const detail::OwnMeshView view(mesh, filter);
    if (!view.contains(static_cast<std::uint64_t>(start)) ||
        !detail::is_valid_request(centre, radius, refs.size(), parents.size())) {
        return {0, Status::invalid_param};
    }
    return detail::classic_search(view, static_cast<std::uint64_t>(start), centre, radius, refs,
                                  parents.empty() ? nullptr : parents.data());
}

}  // namespace vicinity
