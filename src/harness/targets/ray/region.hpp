#pragma once

#include "harness/targets/ray/ray.hpp"

namespace vicinity::oracle {

/// A part of an open opening that a ray may take.
struct Way : Opening {
    /// It is steep somewhere, and its edge has a level opening. Near its ends, either may be taken.
    bool has_rival = false;
};

/// The open openings, less where one steps more than the climb and a level one is there.
std::vector<Way> ways_from(Ground& ground, const model::Node& node, const model::Question& question,
                           const Strictness& strictness);

inline constexpr double endless = std::numeric_limits<double>::infinity();

struct Range {
    double low = endless;
    double high = -endless;

    bool empty() const { return low > high; }
    void include(double value, double pad = 0) {
        low = std::min(low, value - pad);
        high = std::max(high, value + pad);
    }
};

/// The floods of a ray, from the widest that an answer may take to the narrowest. Distances run along it.
class RayRegion {
public:
    struct Door {
        Way opening;
        std::size_t to = 0;  ///< an index of `pieces`
    };

    /// A polygon of the widest flood.
    struct Piece {
        const model::Node* node = nullptr;
        std::vector<Door> doors;
    };

    /// Indices of `pieces`.
    using Path = std::vector<std::size_t>;

    RayRegion(Ground& ground, const model::Node& start, const model::Question& question,
              const Strictness& strictness);

    const Course& course() const { return course_; }
    const std::vector<Piece>& pieces() const { return pieces_; }  ///< the start first
    double slack() const { return slack_; }

    /// What is left of the slack without the tolerance: rounding, and how far linked edges lie apart.
    double blur() const { return blur_; }
    double apart() const { return apart_; }

    bool starts_outside() const { return !on_start_; }

    /// Where the ray, grown by `radius`, first meets the start polygon. Infinite if it does not.
    double entry(double radius) const;

    /// The same, where no rounding can make it miss.
    double sure_entry() const;

    /// Where the ray, grown by `radius`, meets a segment.
    std::optional<Meeting> meeting(const Ends& ends, double radius) const;

    /// Where it leaves a polygon. Negative if it misses.
    double exit_from(const model::Node& node, double radius) const;

    /// Whether it crosses the opening with more than `margin` to spare on all sides.
    bool crosses(const Door& door, double margin) const;

    /// How far the narrowest flood from a piece takes it, through doors past `beyond`. Infinite if clear.
    double sure_reach(std::size_t from, double beyond) const;

    struct Reached {
        std::vector<std::size_t> pieces;  ///< depth first and in link order
        std::vector<std::size_t> before;  ///< by piece

        Path path_to(std::size_t piece) const;
    };

    /// What it reaches when grown by `radius`.
    Reached reached(double radius) const;

private:
    void flood(Ground& ground, const model::Node& start, const model::Question& question,
               const Strictness& strictness);
    bool passes_dent(const model::Node& node) const;
    double sure_exit_from(const model::Node& node) const;

    std::optional<Spot> on_start_;
    Ends ray_;
    Course course_;
    std::vector<Piece> pieces_;
    double apart_ = 0;
    double slack_ = 0;
    double blur_ = 0;
    double margin_ = 0;  ///< by which the narrowest flood keeps off corners; 0 if it is decided exactly
};

/// What the ray may cost along a path, if it ends at `hit`, which is infinite if it is clear. Each edge may
/// be left within `radius` of it. Empty if a polygon is not left by an edge within twice the `slack`.
Range cost_along(const Inquiry& asked, const RayRegion& region, const RayRegion::Path& path,
                 std::span<const float> area_costs, double hit, double radius, double slack);

}  // namespace vicinity::oracle
