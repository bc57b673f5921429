// Stand-ins that change dtOverlapPolyPoly2D.
#include <DetourCommon.h>

#include <cmath>
#include <limits>
#include <utility>

#include "fork.hpp"

using namespace forks;

namespace {

struct Polygon {
    const float* xyz;
    int corners;

    float x(int i) const { return xyz[3 * (i % corners)]; }
    float z(int i) const { return xyz[3 * (i % corners) + 2]; }
};

// An edge's normal, as long as the edge, and the point that projections are measured from.
template <class Real>
struct Axis {
    Real x, z, from_x = 0, from_z = 0;

    Axis(Polygon p, int edge) : x(Real{p.z(edge + 1)} - p.z(edge)), z(Real{p.x(edge)} - p.x(edge + 1)) {}

    std::pair<Real, Real> shadow(Polygon p) const {
        Real low = std::numeric_limits<Real>::infinity();
        Real high = -low;
        for (int i = 0; i < p.corners; ++i) {
            const Real along = x * (p.x(i) - from_x) + z * (p.z(i) - from_z);
            low = std::min(low, along);
            high = std::max(high, along);
        }
        return {low, high};
    }
};

// Stock's rule: absolute coordinates, and a margin that is an area.
template <class Real>
bool stock_edge_parts(Polygon owner, Polygon a, Polygon b) {
    constexpr Real margin = 1e-4f;
    for (int edge = 0; edge < owner.corners; ++edge) {
        const Axis<Real> axis(owner, edge);
        const auto [a_low, a_high] = axis.shadow(a);
        const auto [b_low, b_high] = axis.shadow(b);
        if (a_low + margin > b_high || a_high - margin < b_low) return true;
    }
    return false;
}

// Also true if `owner` has no area: such a polygon overlaps nothing.
bool mended_edge_parts(Polygon owner, Polygon other, double margin) {
    bool has_area = false;
    for (int edge = 0; edge < owner.corners; ++edge) {
        Axis<double> axis(owner, edge);
        const double length = std::sqrt(axis.x * axis.x + axis.z * axis.z);
        if (length == 0) continue;
        axis.from_x = owner.x(edge);
        axis.from_z = owner.z(edge);
        const auto [low, high] = axis.shadow(owner);
        const auto [other_low, other_high] = axis.shadow(other);
        if (std::min(high - other_low, other_high - low) <= margin * length) return true;
        has_area = has_area || high > low;
    }
    return !has_area;
}

bool mended_overlap(Polygon a, Polygon b, double margin) {
    return !mended_edge_parts(a, b, margin) && !mended_edge_parts(b, a, margin);
}

}  // namespace

bool dtOverlapPolyPoly2D(const float* polya, const int npolya, const float* polyb, const int npolyb) {
    static const auto stock =
        original<bool(const float*, int, const float*, int)>("_Z19dtOverlapPolyPoly2DPKfiS0_i");
    const Polygon a{polya, npolya};
    const Polygon b{polyb, npolyb};
    if (is_fork("overlap-margin-0.05")) return mended_overlap(a, b, 0.05);
    if (is_fork("overlap-margin-0.01")) return mended_overlap(a, b, 0.01);
    if (is_fork("overlap-margin-0.001")) return mended_overlap(a, b, 0.001);
    if (is_fork("overlap-margin-0")) return mended_overlap(a, b, 0);
    if (is_fork("overlap-in-doubles"))
        return !stock_edge_parts<double>(a, a, b) && !stock_edge_parts<double>(b, a, b);
    if (is_fork("overlap-one-sided")) return !stock_edge_parts<float>(a, a, b);
    return stock(polya, npolya, polyb, npolyb);
}
