#pragma once

#include <limits>

#include "vicinity/core/detail/flood.hpp"
#include "vicinity/core/detail/function_ref.hpp"
#include "vicinity/core/detail/level_first.hpp"
#include "vicinity/core/detail/ray_band.hpp"
#include "vicinity/core/detail/ray_cost.hpp"
#include "vicinity/core/walking_results.hpp"

namespace vicinity::detail {

/// Follows a ray for as long as there is one way on, which takes no memory. From its first choice, it floods.
template <MeshView View, class Ref, class Price>
class RayWalk {
public:
    using Polygon = typename View::Polygon;

    /// `price` is null if no cost is wanted.
    VICINITY_INLINE RayWalk(const View& view, Polygon start, const Vec3& from, const Vec3& to,
                            std::span<Ref> path, const Price* price) noexcept
        : view_(view),
          band_(spot_of(from), spot_of(to)),
          to_(copy_of(to)),
          path_(path),
          price_(price),
          polygon_(start),
          position_(copy_of(from)) {}

    /// `flood_from(walk)` calls `flood` on a copy of the walk, perhaps twice.
    Ray run(FunctionRef<Ray(const RayWalk&)> flood_from) {
        if (!holds(view_.outline(polygon_), position_) && !begin_outside()) [[unlikely]]
            return miss();
        for (double entered = -1;;) {
            Progress progress = cross_cleanly(entered);
            if (progress == Progress::unsure) progress = cross_with_care(entered);
            if (progress == Progress::stepped) continue;
            if (progress == Progress::hit && view_.is_off_mesh(polygon_) && leave_connection()) continue;
            if (progress != Progress::unsure) return finish(progress == Progress::arrived);
            return flood_from(*this);
        }
    }

    /// The farthest way first, and of equal ones the first link: that is Detour's way, if it leads through.
    template <class Scratch>
    VICINITY_APART Ray flood(Scratch& scratch) {
        auto& reached = scratch.reached;
        const auto at = [&reached](std::uint32_t index) -> auto& {
            return reached.nodes()[index - 1].payload;
        };
        reached.clear();
        NearestFirst waiting(scratch.heap.data());
        auto* node = reached.get(view_.key(polygon_));
        node->payload.polygon = polygon_;
        bool is_clear = false;
        bool has_lost_any = false;
        std::uint32_t last = 1;
        for (; node != nullptr && !is_clear; node = waiting.take()) {
            last = static_cast<std::uint32_t>(node - reached.nodes().data()) + 1;
            is_clear = look_into(node->payload.polygon, last, [&](Polygon target, double along) {
                const std::size_t known = reached.size();
                auto* const next = reached.get(view_.key(target));
                has_lost_any |= next == nullptr;
                if (reached.size() == known) return;
                next->payload = {target, -along, last, 0};
                waiting.put(*next);
            });
        }

        // The chain of parents is turned round in place.
        std::uint32_t first = 0;
        for (std::uint32_t index = wall_ && !is_clear ? wall_->node : last; index != 0;)
            index = std::exchange(at(index).parent, std::exchange(first, index));
        for (std::uint32_t index = at(first).parent; index != 0; index = at(index).parent)
            step(at(index).polygon, -at(index).priority);
        Ray ray = finish(is_clear);
        if (has_lost_any) ray.status = Status::out_of_nodes;
        return ray;
    }

private:
    using Crossing = RayBand::Crossing;
    using Side = typename Outline<View>::Side;
    using Passage = typename Outline<View>::Passage;

    struct Wall {
        double along;
        double rank;  ///< less for one that the ray only brushes, so that rounding does not prefer it
        std::uint32_t node;
        std::size_t edge;
        bool is_outward = true;
        bool has_normal = true;
    };

    enum class Progress : std::uint8_t { unsure, stepped, arrived, hit };

    /// The band begins anew there. `t` and the cost still count from the caller's start.
    void skip_to(Spot entry) noexcept {
        const Spot skipped = entry - band_.spot_at(0);
        skipped_ += std::sqrt(dot(skipped, skipped));
        band_ = {entry, spot_of(to_)};
    }

    /// False if the ray never enters the start.
    VICINITY_RARE bool begin_outside() noexcept {
        if (const std::optional<Spot> near = spot_on(view_.outline(polygon_), position_, view_.tolerance())) {
            band_ = {*near, spot_of(to_)};
            position_ = {rounded(near->x), position_.y, rounded(near->z)};
            return true;
        }
        const std::optional<Spot> entry =
            entry_into(view_.outline(polygon_), spot_of(position_), spot_of(to_));
        if (entry) skip_to(*entry);
        return entry.has_value();
    }

    /// As in Detour, there is then no path and no normal.
    VICINITY_RARE Ray miss() const noexcept {
        return {.hit = RayHit{position_, {}, RayHit::no_edge}, .polygon = PolyRef{view_.ref(polygon_)}};
    }

    /// As in Detour, each side of a connection leads to the ground at one end, if the ray meets that.
    VICINITY_RARE bool leave_connection() {
        const auto corners = view_.outline(polygon_);
        const std::size_t edge = cross(edge_of(corners, 0).span(), band_.heading()) > 0 ? 0 : 1;
        const double along = wall_ ? wall_->along : covered_;
        wall_ = {along, along, 1, edge};
        for (const auto& link : view_.links(polygon_)) {
            if (link.edge != edge || !view_.has_target(link) || !view_.is_open(view_.beyond(link))) continue;
            const Polygon ground = view_.beyond(link);
            const Vec3 crossing = leaving_at(along, edge_of(corners, edge));
            const std::optional<Spot> entry =
                holds(view_.outline(ground), crossing)
                    ? band_.spot_at(along)
                    : entry_into(view_.outline(ground), band_.spot_at(along), spot_of(to_));
            wall_->has_normal = link.side != Tile::no_side;
            if (!entry) return false;
            record(crossing, ground);
            previous_ = std::exchange(polygon_, ground);
            wall_.reset();
            skip_to(*entry);
            return true;
        }
        return false;
    }

    /// Most rays cross most polygons well clear of every corner, seam and junction, and need no more than
    /// this.
    Progress cross_cleanly(double& entered) {
        const auto corners = view_.outline(polygon_);
        const double margin = rounding_among(corners) + std::max<double>(widest_seam_, border_slack);
        const auto cut = band_.clean_cut(corners, margin);
        if (!cut || view_.is_off_mesh(polygon_)) return Progress::unsure;
        std::size_t in_edge = cut->first;
        const auto in = [&] { return band_.crossing(corners, in_edge); };
        Crossing out = band_.crossing(corners, cut->second);
        if (!view_.is_plainly_wound(polygon_) && out.along < in().along) [[unlikely]]
            out = band_.crossing(corners, std::exchange(in_edge, out.edge));
        if (out.along <= entered || out.is_near(band_.length(), margin)) return Progress::unsure;
        if (out.along > band_.length())
            return !previous_ || in().along < band_.length() ? Progress::arrived : Progress::unsure;
        if (!previous_ && (in().is_near(0, margin) || out.is_near(0, margin))) return Progress::unsure;

        // A link's limits are good to a step, and a seam or a remnant may widen it.
        const auto doubt_at = [&](const Crossing& crossing) {
            return 1.5 + edge_steps * (margin + view_.tolerance()) * 2 / std::abs(crossing.span.z);
        };
        const EdgeKind kind = view_.edge_kind(polygon_, out.edge);
        std::optional<Polygon> next;
        if (kind != EdgeKind::unknown && (!previous_ || leads_only_back(in_edge))) {
            const double to_corner = std::min(out.share, 1 - out.share) * edge_steps;
            if (unsigned{to_corner < doubt_at(out)} & unsigned{kind > EdgeKind::inner})
                return Progress::unsure;
            if (kind != EdgeKind::wall) next = view_.beyond(polygon_, out.edge);
        } else {
            for (const auto& link : view_.links(polygon_)) {
                const bool is_out = link.edge == out.edge;
                if (!(unsigned{is_out} | (unsigned{link.edge == in_edge} & unsigned{previous_.has_value()} &
                                          unsigned{!leads_back(view_.target(link))})))
                    continue;
                if (link.side != Tile::no_side) {
                    const auto [from, to] = view_.limits(link);
                    const Crossing crossing = is_out ? out : in();
                    const double doubt = doubt_at(crossing);
                    const double at = crossing.share * edge_steps;
                    const bool is_beside = at < from - doubt || at > to + doubt;
                    if (is_beside && view_.opens_only_its_limits(link)) continue;
                    if (at < from + doubt || at > to - doubt) return Progress::unsure;
                }
                if (!is_out || next || !view_.has_target(link)) return Progress::unsure;
                next = view_.beyond(link);
            }
        }
        if (!next || !view_.is_open(*next)) {
            wall_ = {out.along, out.along, 1, out.edge};
            return Progress::hit;
        }
        step(*next, entered = out.along);
        return Progress::stepped;
    }

    bool leads_only_back(std::size_t edge) const noexcept {
        return view_.edge_kind(polygon_, edge) >= EdgeKind::inner &&
               view_.key(view_.beyond(polygon_, edge)) == view_.key(*previous_);
    }

    /// Unsure only if there is a choice of ways.
    VICINITY_APART Progress cross_with_care(double& entered) {
        std::size_t ways = 0;
        std::pair<Polygon, double> way;
        const auto count = [&](Polygon target, double along) {
            ++ways;
            way = {target, along};
        };
        if (look_into(polygon_, 1, count)) return Progress::arrived;
        if (ways == 0) return Progress::hit;
        if (ways > 1 || wall_ || way.second <= entered) return Progress::unsure;
        step(way.first, entered = way.second);
        return Progress::stepped;
    }

    /// Gives whether the ray ends in the polygon. If not, it calls `enter(target, along)` for each way out
    /// that the ray touches, and notes the walls that it leaves through.
    VICINITY_APART VICINITY_FLATTEN bool look_into(Polygon polygon, std::uint32_t node,
                                                   FunctionRef<void(Polygon, double)> enter) {
        const Outline<View> outline(view_, polygon);
        double farthest = -std::numeric_limits<double>::infinity();
        for (std::size_t i = 0; i < outline.corners().size(); ++i)
            farthest = std::max(farthest, band_.along(spot_of(outline.corners()[i])));
        // It never shrinks, or the ray could enter a polygon by a corner that it then misses.
        const double rounding = rounding_ = std::max(rounding_, rounding_among(outline.corners()));
        const bool may_end_here =
            farthest + rounding + std::max<double>(widest_seam_, border_slack) >= band_.length();
        if (may_end_here && holds(outline.corners(), to_)) return true;

        const std::optional<Wall> earlier = std::exchange(wall_, std::nullopt);
        bool is_second_look = false;
        const auto look = [&](const Side& side) {
            const auto* const link = outline.first_link(side);
            const bool is_on_border = link != nullptr && link->side != Tile::no_side;
            if (!is_on_border && link != nullptr && leads_back(view_.target(*link))) return;
            const double reach = rounding + std::max<double>(widest_seam_, is_on_border ? border_slack : 0);
            const std::optional<double> crossing = band_.meeting(spot_of(side.a), spot_of(side.b), reach);
            if (!crossing) return;
            // The ways through one place must tie, for link order to decide.
            look_at(outline, side, node, rounding, [&](Polygon target, double along) {
                if (is_second_look) return;
                enter(target, std::abs(along - *crossing) <= rounding / 1024 ? *crossing : along);
            });
        };
        // A seam widens the ray, which may then meet a wall that it has been held against already.
        for (const double seam = widest_seam_;; is_second_look = true) {
            outline.for_each_side(outline.all_edges(), look);
            if (is_second_look || widest_seam_ == seam) break;
        }
        if (earlier && (!wall_ || earlier->rank >= wall_->rank)) wall_ = earlier;
        const double blur = rounding + widest_seam_;
        return may_end_here &&
               nearest_on_outline(outline.corners(), spot_of(to_)).distance_squared <= blur * blur;
    }

    bool leads_back(typename View::Ref target) const noexcept {
        return previous_ && target == view_.ref(*previous_);
    }

    template <class Enter>
    void look_at(const Outline<View>& outline, const Side& side, std::uint32_t node, double rounding,
                 Enter enter) {
        const auto meeting = [&](double from, double to, double seam) {
            return band_.meeting(side.spot_at(from), side.spot_at(to),
                                 rounding + std::max(widest_seam_, seam));
        };
        bool is_met = false;
        bool is_wholly_open = false;
        std::optional<bool> has_level_way;
        double nearest_end = std::numeric_limits<double>::infinity();
        const auto try_passage = [&](const Passage& passage) {
            is_wholly_open |= passage.from == 0 && passage.to == 1;
            const std::optional<double> along = meeting(passage.from, passage.to, passage.apart);
            if (!along) {
                for (const double end : {passage.from, passage.to})
                    nearest_end = std::min(nearest_end, std::abs(band_.across(side.spot_at(end))));
                return;
            }
            is_met = true;
            const auto is_part_met = [&](const Passage& any, Shares part) {
                return meeting(part.from, part.to, any.apart).has_value();
            };
            const bool is_back = leads_back(view_.ref(passage.target));
            // The seam of a way that is not taken is no ground.
            if (!is_back && !is_level<View>(passage) &&
                !counts_for_ray(outline, side, passage, is_part_met, has_level_way))
                return;
            if (passage.apart > widest_seam_) has_level_way.reset();
            widest_seam_ = std::max(widest_seam_, passage.apart);
            if (!is_back) enter(passage.target, *along);
        };
        outline.for_each_passage(side, try_passage);
        if (is_wholly_open) return;

        const auto try_wall = [&](double from, double to) {
            const std::optional<double> along = meeting(from, to, 0);
            if (along)
                note_wall(outline.corners(), side, side.spot_at(from), side.spot_at(to),
                          {*along, *along, node, side.index});
            is_met |= along.has_value();
        };
        outline.for_each_part(
            side, [](double, double, Polygon) {}, try_wall,
            band_.shares_within(side, 2 * (rounding + widest_seam_)));
        // A remnant is no wall: it is where a seam along the ray begins.
        if (is_met || nearest_end > outline.tolerance() || !meeting(0, 1, 0)) return;
        widest_seam_ = std::max(widest_seam_, nearest_end);
        has_level_way.reset();
        outline.for_each_passage(side, try_passage);
    }

    void note_wall(const typename View::Ring& corners, const Edge& edge, Spot from, Spot to,
                   Wall wall) noexcept {
        const double blur = rounding_ + widest_seam_;
        // The heading is rounded, so a ray that runs along a flat polygon may seem to leave it.
        const double facing = dot(inward_from(corners, edge), band_.heading());
        const bool is_parallel = facing * facing <= 0x1p-96 * dot(edge.span(), edge.span());
        if (facing >= 0 || is_parallel) {
            if (!is_sliver(corners)) return;
            // Either side may be its outside, and a ray along it leaves by its end.
            for (const Spot end : {from, to}) {
                if (std::abs(band_.across(end)) <= blur)
                    wall.along = std::clamp(band_.along(end), wall.along, band_.length());
            }
            wall.rank = wall.along - 2 * blur;
            wall.is_outward = false;
        }
        if (band_.across(from) * band_.across(to) > 0) wall.rank -= blur;
        if (!wall_ || std::pair(wall.is_outward, wall.rank) > std::pair(wall_->is_outward, wall_->rank))
            wall_ = wall;
    }

    /// The ray's point, at the height of the edge.
    Vec3 leaving_at(double along, const Edge& edge) const noexcept {
        const Spot spot = band_.spot_at(along);
        return {rounded(spot.x), edge.point_at(edge.nearest_to(spot).share).y, rounded(spot.z)};
    }

    VICINITY_APART Vec3 leaving_for(Polygon next) const noexcept {
        const auto corners = view_.outline(polygon_);
        std::pair<double, std::size_t> nearest{std::numeric_limits<double>::infinity(), 0};
        for (const auto& link : view_.links(polygon_)) {
            if (view_.target(link) != view_.ref(next)) continue;
            const Edge edge = edge_of(corners, link.edge);
            nearest =
                std::min(nearest, {edge.nearest_to(band_.spot_at(covered_)).distance_squared, link.edge});
        }
        return leaving_at(covered_, edge_of(corners, nearest.second));
    }

    void record(const Vec3& to, const std::optional<Polygon>& next) {
        if (price_ != nullptr) cost_ += (*price_)(RayPart<Polygon>{position_, to, previous_, polygon_, next});
        position_ = copy_of(to);
        if (length_ < path_.size()) path_[length_] = Ref{view_.ref(polygon_)};
        ++length_;
    }

    void step(Polygon next, double along) {
        covered_ = std::max(covered_, along);
        record(price_ != nullptr ? leaving_for(next) : position_, next);
        previous_ = std::exchange(polygon_, next);
    }

    /// For a hit with no wall: the nodes ran out, or what lies beyond an opening does not lie against it.
    VICINITY_RARE std::size_t likeliest_edge(double along) const noexcept {
        const auto corners = view_.outline(polygon_);
        const auto badness = [&](std::size_t edge) {
            const Edge ends = edge_of(corners, edge);
            return std::pair(dot(inward_from(corners, ends), band_.heading()) >= 0,
                             ends.nearest_to(band_.spot_at(along)).distance_squared);
        };
        std::size_t edge = 0;
        for (std::size_t i = 1; i < corners.size(); ++i) edge = badness(i) < badness(edge) ? i : edge;
        return edge;
    }

    RayHit hit_at(double along) const noexcept {
        const auto corners = view_.outline(polygon_);
        const std::size_t edge = wall_ ? wall_->edge : likeliest_edge(along);
        Spot inward = inward_from(corners, edge_of(corners, edge));
        if (dot(inward, inward) == 0) inward = Spot{0, 0} - band_.heading();
        const double length = std::sqrt(dot(inward, inward));
        // It faces the ray, unless the ray runs along the wall to within rounding.
        const double facing = dot(inward, band_.heading());
        if (facing > 0 && facing * (skipped_ + band_.length()) > rounding_among(corners) * length)
            inward = Spot{0, 0} - inward;
        return {leaving_at(along, edge_of(corners, edge)),
                {static_cast<float>(inward.x / length), 0, static_cast<float>(inward.z / length)},
                edge};
    }

    Ray finish(bool is_clear) {
        Ray ray;
        ray.t = std::numeric_limits<float>::max();
        ray.polygon = PolyRef{view_.ref(polygon_)};
        if (!is_clear) {
            const double along = wall_ ? wall_->along : covered_;
            ray.t = skipped_ + along > 0
                        ? static_cast<float>((skipped_ + along) / (skipped_ + band_.length()))
                        : 0;
            ray.hit = hit_at(along);
            if (wall_ && !wall_->has_normal) ray.hit->normal = {};
        }
        record(is_clear ? to_ : ray.hit->position, is_clear ? std::optional(polygon_) : std::nullopt);
        ray.path_count = std::min(length_, path_.size());
        ray.cost = static_cast<float>(std::min<double>(cost_, std::numeric_limits<float>::max()));
        ray.is_path_cut_short = length_ > path_.size() && !path_.empty();
        ray.status = ray.is_path_cut_short ? Status::buffer_too_small : Status::ok;
        return ray;
    }

    const View& view_;
    RayBand band_;
    Vec3 to_;
    std::span<Ref> path_;
    const Price* price_;

    double skipped_ = 0;  ///< the length before the band
    double rounding_ = 0;
    double widest_seam_ = 0;
    std::optional<Wall> wall_;  ///< the farthest that the ray leaves through

    // The path so far, which has yet to record `polygon_`.
    std::optional<Polygon> previous_;
    Polygon polygon_;
    Vec3 position_;
    double covered_ = 0;
    double cost_ = 0;
    std::size_t length_ = 0;
};

template <MeshView View, class Ref, class Price>
VICINITY_APART VICINITY_FLATTEN Ray walk_ray(const View& view, typename View::Polygon start, const Vec3& from,
                                             const Vec3& to, std::span<Ref> path, const Price* price,
                                             FunctionRef<Ray(const RayWalk<View, Ref, Price>&)> flood_from) {
    return RayWalk(view, start, from, to, path, price).run(flood_from);
}

/// `with_scratch(work)` calls `work(scratch)`, perhaps twice.
template <MeshView View, class Ref, class Price, class WithScratch>
Ray cast_on(const View& view, typename View::Polygon start, const Vec3& from, const Vec3& to,
            std::span<Ref> path, const Price* price, WithScratch with_scratch) {
    using Walk = RayWalk<View, Ref, Price>;
    return walk_ray<View, Ref, Price>(view, start, from, to, path, price, [&](const Walk& walk) {
        return with_scratch([&](auto& scratch) { return Walk(walk).flood(scratch); });
    });
}

}  // namespace vicinity::detail
