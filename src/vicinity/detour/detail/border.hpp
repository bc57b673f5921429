#pragma once

#include <bit>
#include <cmath>
#include <limits>

#include "vicinity/core/detail/border.hpp"
#include "vicinity/detour/detail/polygon.hpp"

// What a dtNavMesh's border links really join.
namespace vicinity::detail {

/// Nearer the origin than this, Detour's floats keep the slack well enough to link no corners.
inline constexpr float far_for_linking = 65535;

inline BorderProfile profile_of(DetourPolygon polygon, std::size_t edge, std::uint8_t side) noexcept {
    return {polygon.corner(edge), polygon.corner_after(edge), side};
}

/// A bit for each edge of `to` that faces a tile on whose `side` it lies.
inline unsigned edges_facing(std::uint8_t side, DetourPolygon to) noexcept {
    const auto facing = static_cast<std::uint16_t>(DT_EXT_LINK | opposite(side));
    unsigned edges = 0;
    if constexpr (DT_VERTS_PER_POLYGON <= 8 && offsetof(dtPoly, neis) + 16 <= sizeof(dtPoly)) {
        edges = equal_among_eight(reinterpret_cast<const char*>(to.poly) + offsetof(dtPoly, neis), facing);
    } else {
        for (std::size_t i = 0; i < DT_VERTS_PER_POLYGON; ++i)
            edges |= unsigned{to.poly->neis[i] == facing} << i;
    }
    return edges & ((1U << to.poly->vertCount) - 1);
}

/// Calls `visit(shared)` for each edge of `to` that faces `edge`, which is on `side` of its tile, and touches
/// it.
template <class Visit>
void for_each_facing_edge(const BorderProfile& edge, std::uint8_t side, DetourPolygon to, Visit visit) {
    for (unsigned facing = edges_facing(side, to); facing != 0; facing &= facing - 1) {
        const SharedStretch shared(edge, profile_of(to, std::countr_zero(facing), side));
        if (shared.length() >= 0) visit(shared);
    }
}

/// How many steps the worse of a link's limits is from the stretch's end, before any rounding.
inline double limit_error(const dtLink& link, const Stretch& stretch) noexcept {
    return std::max(std::abs(stretch.from * edge_steps - link.bmin),
                    std::abs(stretch.to * edge_steps - link.bmax));
}

/// Some releases of Detour round a link's limits, and some truncate them.
inline bool fits(const dtLink& link, const Stretch& stretch) noexcept {
    return limit_error(link, stretch) <= 1.001;
}

/// The most that two edges may share and still meet only at a corner. Near the origin that is taken
/// literally, since a fork for a small world may link less than we would.
inline double corner_length(const BorderProfile& edge) noexcept {
    // Whether just under twice the slack is linked is a close call, which stays Detour's.
    return std::max(std::abs(edge.along[0]), std::abs(edge.along[1])) >= far_for_linking ? 1.75 * border_slack
                                                                                         : 0;
}

/// Whether a link across a border joins edges that meet only at a corner.
VICINITY_APART inline bool is_false_link(DetourPolygon from, const dtLink& link, DetourPolygon to) noexcept {
    const BorderProfile edge = profile_of(from, link.edge, link.side);
    const double corner = corner_length(edge);
    if (std::abs(edge.signed_length()) <= corner) return true;
    if (std::abs(edge.signed_length()) * (link.bmax - link.bmin - 2) > corner * edge_steps) return false;

    // A polygon may face the edge with several of its own. The link's limits tell which is meant.
    double best_corner = std::numeric_limits<double>::infinity();
    double best_stretch = best_corner;
    bool is_due = false;
    for_each_facing_edge(edge, link.side, to, [&](const SharedStretch& shared) {
        double& best = shared.length() <= corner ? best_corner : best_stretch;
        best = std::min(best, limit_error(link, shared.stretch()));
        is_due |= fits(link, shared.stretch()) && shared.is_to_be_linked(to.tile->header->walkableClimb);
    });
    return !is_due && best_corner < best_stretch;
}

/// Calls `visit(stretch)` for all that an edge shares with the polygon beyond a link, if that is their first
/// link. Stock links an edge to a polygon once, however many edges of it face that one.
template <class Visit>
void for_each_shared_stretch(DetourPolygon from, const dtLink& link, DetourPolygon to, Visit visit) {
    const auto is_twin = [&link](const dtLink& other) {
        return other.ref == link.ref && other.edge == link.edge;
    };
    const bool is_alone = is_one_bit(edges_facing(link.side, to));
    // One edge has twins only by mistake, and meeting it twice does no harm. So the search need not grow.
    std::size_t looks = is_alone ? 64 : std::numeric_limits<std::size_t>::max();
    for (const dtLink& earlier : from.links()) {
        if (&earlier == &link || looks-- == 0) break;
        if (is_twin(earlier)) return;
    }
    const BorderProfile edge = profile_of(from, link.edge, link.side);
    const double climb = to.tile->header->walkableClimb;
    // One that we would not link counts if a link fits it, and fits none that we would.
    const auto is_linked = [&](const SharedStretch& shared) {
        bool is_meant = shared.is_to_be_linked(climb);
        for (const dtLink& other : from.links()) {
            if (is_meant || !is_twin(other) || !fits(other, shared.stretch())) continue;
            is_meant = true;
            for_each_facing_edge(edge, link.side, to, [&](const SharedStretch& rival) {
                if (fits(other, rival.stretch()) && rival.is_to_be_linked(climb)) is_meant = false;
            });
        }
        return is_meant;
    };

    bool faces_any = false;
    for_each_facing_edge(edge, link.side, to, [&](const SharedStretch& shared) {
        faces_any = true;
        if (shared.length() > corner_length(edge) && (is_alone || is_linked(shared))) visit(shared.stretch());
    });
    // A link that a game has made by hand has only its limits.
    if (!faces_any) visit(Stretch{link.bmin / double{edge_steps}, link.bmax / double{edge_steps}, 0, 0, 0});
}

}  // namespace vicinity::detail
