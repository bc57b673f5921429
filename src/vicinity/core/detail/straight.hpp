#pragma once

#include "vicinity/core/detail/corridor.hpp"

namespace vicinity::detail {

VICINITY_APART inline int exact_side_of(const Vec3& from, Spot through, Spot point) noexcept {
    const Vec3 a{rounded(through.x), 0, rounded(through.z)};
    const Vec3 b{rounded(point.x), 0, rounded(point.z)};
    if (through == point || spot_of(a) != through || spot_of(b) != point) return 0;
    return HalfPlane(from, a).compare_depth(b, 0);
}

/// 1 if `point` is to the left of the line from `from` through `through`, and -1 to its right. Exact for
/// floats.
inline int side_of(const Vec3& from, Spot through, Spot point) noexcept {
    const Spot line = through - spot_of(from);
    const Spot offset = point - spot_of(from);
    const double area = cross(line, offset);
    if (std::abs(area) > 0x1p-49 * (std::abs(line.x * offset.z) + std::abs(line.z * offset.x)))
        return area > 0 ? 1 : -1;
    return exact_side_of(from, through, point);
}

/// Pulls a line taut through a corridor. From each turn it looks ahead through a wedge that every gate
/// narrows, until one lies beside the wedge; the corner that hides it is the next turn.
///
/// That is sound while the turn lies before each gate, and each gate beyond the last. Seams break both by a
/// hair, so both are enforced, and not assumed.
template <MeshView View, class Ref, class Write>
class TautLine {
public:
    /// `write(index, point)` may be called again for the last index.
    TautLine(const View& view, std::span<const Ref> refs, Loop loop, const Vec3& end, Crossings crossings,
             std::size_t room, Write write) noexcept
        : corridor_(view, refs, loop, end), crossings_(crossings), room_(room), write_(write) {}

    StraightPath run(const Vec3& start) noexcept {
        Stop stop{copy_of(start), {0, false}, Role::fixed};
        add(start, PathPoint::Kind::start, 0);
        while (result_.status == Status::ok) {
            const std::size_t arrival = stop.place.index;
            const Gate& gate = pass_gates_at(stop);
            const bool is_at_goal = gate.kind != Kind::opening && is_at(stop.position, gate.ends);
            if (stop.role == Role::fixed) note_written(stop);
            // Past three gates at one corner, the line may have wound right round it.
            if (stop.role == Role::turn && stop.place.index > arrival + 1) stop.role = Role::perhaps_turn;
            if (stop.role == Role::turn && !is_at_goal) {
                // A crowd's buffer is short, and the next turn may be far off.
                const bool may_stop = crossings_ != Crossings::none || result_.count + 1 >= room_;
                const bool is_far = may_stop && distance_squared(stop.position, gate.ends) > 4 * same * same;
                add_turn(stop, arrival);
                if (is_far && result_.count == room_) return {room_, Status::buffer_too_small};
            }

            Kind kind = Kind::opening;
            if (stop.role == Role::perhaps_turn && !is_at_goal) {
                const Stop here = stop;
                kind = move_on(stop);
                if (bends(here.position, written_as(stop))) add_turn(here, arrival);
            } else {
                kind = move_on(stop);
            }
            if (kind != Kind::opening && add_goal(stop, kind)) break;
        }
        return result_;
    }

private:
    using Gate = typename Corridor<View, Ref>::Gate;
    using Place = typename Corridor<View, Ref>::Place;
    using Kind = typename Corridor<View, Ref>::Kind;

    /// Detour takes points that are nearer than this for one.
    static constexpr double same = 0x1p-14;

    enum class Role : std::uint8_t { fixed, turn, perhaps_turn };

    struct Stop {
        Vec3 position;
        Place place;  ///< past the gates that it lies in
        Role role;
        std::size_t alternates_from = std::numeric_limits<std::size_t>::max();
        std::size_t named = 0;  ///< the index of the polygon that its point gets

        /// Member by member, as in `copy_of`.
        void move_to(const Vec3& point, const Place& beyond, Role its_role) noexcept {
            position = copy_of(point);
            place = {beyond.index, beyond.is_mirrored};
            role = its_role;
            alternates_from = std::numeric_limits<std::size_t>::max();
        }
    };

    /// The gates whose ends bound the wedge, and the last that has narrowed it or left it alone.
    struct Sight {
        const Gate* left;
        const Gate* right;
        const Gate* last;
        bool may_face_away;
    };

    static double distance_squared(const Vec3& point, const Edge& ends) noexcept {
        return ends.nearest_to(spot_of(point)).distance_squared;
    }

    double blur_squared(const Edge& ends) const noexcept {
        const float extent = std::max(std::max(std::abs(ends.a.x), std::abs(ends.a.z)),
                                      std::max(std::abs(ends.b.x), std::abs(ends.b.z)));
        const double blur = 2.0 * float_step(extent) + corridor_.widest_seam();
        return blur * blur;
    }

    bool is_at(const Vec3& point, const Edge& ends) const noexcept {
        return distance_squared(point, ends) <= blur_squared(ends);
    }

    /// If a gate leads back out through the last, or lies behind it by more than a seam explains: the end of
    /// either at which to turn back.
    VICINITY_APART std::optional<Vec3> turning_back(const Edge& passed, const Edge& ends) const noexcept {
        const double squared = dot(passed.span(), passed.span());
        const double blur = std::sqrt(blur_squared(passed) * squared);
        const auto depth = [&](const Vec3& end) { return cross(Edge{passed.a, end}.span(), passed.span()); };
        const auto [least, most] = std::minmax({depth(ends.a), depth(ends.b)});
        if (least < -blur) return std::nullopt;
        if (most > blur) return passed.nearest_to(ends.spot_at(0.5)).share <= 0.5 ? passed.a : passed.b;

        const double from = passed.nearest_to(spot_of(ends.b)).share;
        const double to = passed.nearest_to(spot_of(ends.a)).share;
        if ((to - from) * squared <= blur) return std::nullopt;
        const Edge common{from > 0 ? ends.b : passed.a, to < 1 ? ends.a : passed.b};
        return common.nearest_to(spot_of(corridor_.end())).share <= 0.5 ? common.a : common.b;
    }

    bool is_wanted(const Gate& gate) const noexcept {
        return crossings_ == Crossings::all || (crossings_ == Crossings::areas && gate.changes_area);
    }

    /// Gives the first gate that the stop does not lie in, and names the polygon that Detour would: the one
    /// beyond those that it does; but round a corner on the right, only every other.
    const Gate& pass_gates_at(Stop& stop) noexcept {
        stop.named = stop.place.index;
        for (;;) {
            const Gate* const gate = &corridor_.gate_of(stop.place);
            if (gate->kind != Kind::opening) return *gate;
            // The first two tests are sooner decided.
            if (!same_place(stop.position, gate->ends.a) && !same_place(stop.position, gate->ends.b) &&
                !is_at(stop.position, gate->ends))
                return *gate;
            stop.place = {gate->beyond.index, gate->beyond.is_mirrored};
            const std::size_t index = stop.place.index;
            if (is_wanted(*gate) || (index - std::min(index, stop.alternates_from)) % 2 == 0)
                stop.named = index;
        }
    }

    static bool is_behind(const Edge& passed, const Vec3& point) noexcept {
        return !same_place(point, passed.a) && !same_place(point, passed.b) &&
               side_of(passed.a, spot_of(passed.b), spot_of(point)) <= 0;
    }

    static Spot onto(const Edge& passed, const Vec3& point) noexcept {
        return passed.spot_at(passed.nearest_to(spot_of(point)).share);
    }

    /// Where an end that lies behind the last gate is seen. Past a seam's width, the polygon is concave and
    /// that end is hidden round `corner`.
    VICINITY_APART Spot seen_through(const Edge& passed, const Vec3& end, const Vec3& corner) const noexcept {
        const double depth = cross(Edge{passed.a, end}.span(), passed.span());
        const bool is_hidden = depth * depth > blur_squared(passed) * dot(passed.span(), passed.span());
        return is_hidden ? spot_of(corner) : onto(passed, end);
    }

    /// Goes to the next stop, from where `move_on` was in doubt.
    VICINITY_APART VICINITY_FLATTEN Kind move_on_with_care(Stop& stop, const Sight& sight) noexcept {
        const Vec3 eye = copy_of(stop.position);
        const Gate* gate = sight.last;
        Stop left;
        Stop right;
        left.move_to(sight.left->ends.a, sight.left->beyond, Role::turn);
        right.move_to(sight.right->ends.b, sight.right->beyond, Role::turn);
        const auto turn_at = [&stop](const Stop& corner, bool is_sure) {
            stop.move_to(corner.position, corner.place, is_sure ? Role::turn : Role::perhaps_turn);
            return Kind::opening;
        };
        Spot leftmost = spot_of(left.position);
        Spot rightmost = spot_of(right.position);
        Spot its_left = spot_of(gate->ends.a);
        Spot its_right = spot_of(gate->ends.b);
        for (bool may_face_away = sight.may_face_away; gate->kind == Kind::opening;) {
            const Edge& passed = gate->ends;
            const Place& between = gate->beyond;
            // Seen edge on, or from behind.
            if (may_face_away && side_of(eye, spot_of(passed.a), spot_of(passed.b)) >= 0)
                return passed.nearest_to(spot_of(eye)).share <= 0.5 ? turn_at(left, false)
                                                                    : turn_at(right, false);
            gate = &corridor_.gate_of(between);
            const Edge& ends = gate->ends;
            const bool is_left_behind = is_behind(passed, ends.a);
            const bool is_right_behind = is_behind(passed, ends.b);
            const bool is_moved = is_left_behind || is_right_behind;
            // An end that is put on one of the last gate's is seen where that was.
            const Spot last_left = its_left;
            const Spot last_right = its_right;
            const auto as_seen = [&](Spot end) {
                return end == spot_of(passed.a) ? last_left : end == spot_of(passed.b) ? last_right : end;
            };
            its_left = as_seen(is_left_behind ? seen_through(passed, ends.a, passed.a) : spot_of(ends.a));
            its_right = as_seen(is_right_behind ? seen_through(passed, ends.b, passed.b) : spot_of(ends.b));
            std::optional<Vec3> back;
            if (is_moved || (gate->is_on_border && dot(passed.span(), ends.span()) < 0) ||
                (same_place(ends.a, passed.b) && same_place(ends.b, passed.a)))
                back = turning_back(passed, ends);
            if (back) its_left = its_right = as_seen(onto(passed, *back));

            const bool narrows_left = its_left != last_left && side_of(eye, leftmost, its_left) <= 0;
            const bool narrows_right = its_right != last_right && side_of(eye, rightmost, its_right) >= 0;
            // The line surely turns only if all of the gate is beside the wedge.
            if (const int side = narrows_right ? side_of(eye, leftmost, its_right) : -1; side >= 0)
                return turn_at(left, side > 0 && !narrows_left);
            if (const int side = narrows_left ? side_of(eye, rightmost, its_left) : 1; side <= 0) {
                turn_at(right, side < 0 && !narrows_right);
                if (same_place(right.position, ends.b)) stop.alternates_from = gate->beyond.index;
                return Kind::opening;
            }
            if (back) return turn_at({*back, between}, false);
            if (narrows_left) {
                leftmost = its_left;
                left.move_to(ends.a, gate->beyond, Role::turn);
            }
            if (narrows_right) {
                rightmost = its_right;
                right.move_to(ends.b, gate->beyond, Role::turn);
            }
            may_face_away = is_moved || (narrows_left && narrows_right);
        }
        stop.move_to(gate->ends.a, gate->beyond, Role::fixed);
        return gate->kind;
    }

    /// Goes to the next stop, and gives its kind if it is a goal. It works in floats, with no branch but the
    /// last, for as long as no side is in doubt.
    VICINITY_APART VICINITY_FLATTEN Kind move_on(Stop& stop) noexcept {
        using Gates = Corridor<View, Ref>;
        const Floats4 eye{stop.position.x, stop.position.z, stop.position.x, stop.position.z};
        const Gate* gate = &corridor_.gate_of(stop.place);
        const Gate* left = gate;
        const Gate* right = gate;
        Floats4 wedge = gate->flat - eye;
        unsigned narrows = Gates::new_left | Gates::new_right;
        for (std::size_t seen = 1; gate->kind == Kind::opening; ++seen) {
            // From the right side to the left one is bit 3.
            const unsigned faces_away = unsigned{narrows == 3} & ~Turns(wedge, wedge).surely_left() >> 3;
            if ((faces_away | unsigned{seen == Gates::gates_kept - Gates::batch}) != 0)
                return move_on_with_care(stop, {left, right, gate, narrows == 3});
            const Gate* const last = std::exchange(gate, &corridor_.gate_of(gate->beyond));
            const Floats4 ends = gate->flat - eye;
            const Turns turns(wedge, ends);
            // Each new end must be sure against both sides.
            static constexpr std::array<std::uint8_t, 8> needed{0, 0b1001, 0b0110, 0b1111, 16, 16, 16, 16};
            if ((needed[gate->new_ends] & ~turns.sure()) != 0)
                return move_on_with_care(stop, {left, right, last, false});
            const unsigned is_left = turns.surely_left();
            narrows = gate->new_ends & (is_left ^ Gates::new_left);
            const unsigned passes_left = narrows >> 1 & is_left >> 2;
            const unsigned passes_right = narrows & ~is_left >> 3 & 1;
            if ((passes_left | passes_right) != 0) {
                const Gate& turn = *std::array{right, left}[passes_left];
                stop.move_to(*std::array{&turn.ends.b, &turn.ends.a}[passes_left], turn.beyond, Role::turn);
                const bool alternates = (~passes_left & unsigned{same_place(turn.ends.b, gate->ends.b)}) != 0;
                stop.alternates_from = std::array{stop.alternates_from, gate->beyond.index}[alternates];
                return Kind::opening;
            }
            left = std::array{left, gate}[narrows & 1];
            right = std::array{right, gate}[narrows / 2];
            // An end that is not new is on its side of the wedge, or surely beyond it.
            wedge = where_negative(pick<0, 0, 1, 1>(turns.areas(), Floats4{} - turns.areas()), ends, wedge);
        }
        stop.move_to(gate->ends.a, gate->beyond, Role::fixed);
        return gate->kind;
    }

    /// A turn that is at a goal gives way to it.
    VICINITY_APART Vec3 written_as(Stop stop) noexcept {
        if (stop.role == Role::fixed) return stop.position;
        const Gate& gate = pass_gates_at(stop);
        return gate.kind != Kind::opening && is_at(stop.position, gate.ends) ? gate.ends.a : stop.position;
    }

    bool bends(const Vec3& at, const Vec3& next) const noexcept {
        return side_of(written_.position, spot_of(at), spot_of(next)) != 0 ||
               dot(Edge{written_.position, at}.span(), Edge{at, next}.span()) < 0;
    }

    void add_turn(const Stop& stop, std::size_t arrival) noexcept {
        if (crossings_ != Crossings::none) add_crossings(stop.position, arrival - 1);
        add(stop.position, PathPoint::Kind::inner, stop.named);
        note_written(stop);
    }

    void note_written(const Stop& stop) noexcept {
        written_.position = copy_of(stop.position);
        written_.place = {stop.place.index, stop.place.is_mirrored};
    }

    /// Gives whether the path ends there.
    bool add_goal(const Stop& stop, Kind kind) noexcept {
        const bool is_last = kind == Kind::end || kind == Kind::broken;
        if (is_last) last_kind_ = PathPoint::Kind::inner;  // a connection that leads nowhere is none
        if (crossings_ != Crossings::none) add_crossings(stop.position, stop.place.index - (is_last ? 0 : 1));
        add(stop.position,
            kind == Kind::end               ? PathPoint::Kind::end
            : kind == Kind::onto_connection ? PathPoint::Kind::connection
                                            : PathPoint::Kind::inner,
            stop.place.index);
        result_.is_partial = kind == Kind::broken && result_.status == Status::ok;
        return is_last;
    }

    /// Those of the leg from the last stop that was written, up to the polygon at `index`.
    VICINITY_APART void add_crossings(const Vec3& to, std::size_t index) noexcept {
        const Edge leg{written_.position, to};
        double done = 0;
        bool has_any = false;
        for (auto place = written_.place; place.index < index && result_.status == Status::ok;) {
            const Gate gate = corridor_.gate_of(place);
            place = gate.beyond;
            // By way of the leg, in case it runs along the gate.
            const double across = cross(leg.span(), gate.ends.span());
            const Spot guess =
                across == 0 ? leg.spot_at(done)
                            : gate.ends.spot_at(std::clamp(
                                  cross(leg.span(), Edge{gate.ends.a, leg.a}.span()) / across, 0.0, 1.0));
            const Spot on_gate = gate.ends.spot_at(gate.ends.nearest_to(guess).share);
            done = leg.nearest_to(on_gate, done, 1).share;
            const Vec3 point = gate.ends.point_at(gate.ends.nearest_to(leg.spot_at(done)).share);
            if (!is_wanted(gate) || is_at(point, {to, to})) continue;
            const bool is_there = is_at(point, {last_, last_}) || is_last_point(point);
            if (has_any || !is_there) add(is_there ? last_ : point, PathPoint::Kind::inner, place.index);
            has_any |= !is_there;
        }
    }

    bool is_last_point(const Vec3& point) const noexcept {
        const Spot gap = spot_of(point) - spot_of(last_);
        const double rise = double{point.y} - last_.y;
        return result_.count > 0 && dot(gap, gap) + rise * rise < same * same;
    }

    void add(const Vec3& position, PathPoint::Kind kind, std::size_t index) noexcept {
        if (result_.status != Status::ok) return;
        // A connection whose ends are at one place must still be taken.
        if (is_last_point(position) && last_kind_ == PathPoint::Kind::connection &&
            kind == PathPoint::Kind::inner)
            return;
        last_kind_ = kind;
        if (!is_last_point(position)) {
            if (result_.count == room_) {
                result_.status = Status::buffer_too_small;
                return;
            }
            ++result_.count;
            last_ = copy_of(position);
        }
        write_(result_.count - 1,
               PathPoint{copy_of(last_), kind,
                         PolyRef{kind == PathPoint::Kind::end ? 0 : corridor_.ref_at(index)}});
    }

    Corridor<View, Ref> corridor_;
    Crossings crossings_;
    std::size_t room_;
    Write write_;

    StraightPath result_;
    Stop written_{};
    Vec3 last_{};
    PathPoint::Kind last_kind_ = PathPoint::Kind::start;
};

template <MeshView View, class Ref, class Write>
VICINITY_FLATTEN StraightPath pull_straight(const View& view, std::span<const Ref> corridor, const Vec3& from,
                                            const Vec3& to, Crossings crossings, std::size_t room,
                                            Write write) noexcept {
    const auto is_valid = [&view](Ref ref) { return view.contains(static_cast<typename View::Ref>(ref)); };
    if (corridor.empty() || !is_valid(corridor.front()) || !is_valid(corridor.back()) || !is_finite(from) ||
        !is_finite(to))
        return {.status = Status::invalid_param};
    const auto first = view.polygon(static_cast<typename View::Ref>(corridor.front()));
    const Vec3 start = nearest_of(view.outline(first), from);
    return TautLine<View, Ref, Write>(view, corridor, find_loop(view, first, corridor, start), to, crossings,
                                      room, write)
        .run(start);
}

}  // namespace vicinity::detail
