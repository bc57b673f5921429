#pragma once

#include "harness/generate/questions.hpp"
#include "vicinity/io/level.hpp"

namespace vicinity::audit {

/// The part of a level that an audit looks at: an upright drum, twice as high as its radius.
struct Drum {
    model::Point centre;
    float radius = 0;

    bool lies_over(const model::Point& point) const {
        return (spot_of(point) - spot_of(centre)).length() <= radius;
    }
    bool meets(float low, float high) const { return low <= centre.y + radius && high >= centre.y - radius; }
};

/// Draws points that are evenly spread over a level's ground, by area.
class Spread {
public:
    struct Drawn {
        model::Ref polygon;  ///< the file's
        model::Point centre;
        model::Point end;
    };

    Spread(const io::Level& level, const std::optional<Drum>& within);

    /// Each has an end up to `step` from it along x and along z. A seed gives the same ones on every
    /// platform.
    std::vector<Drawn> draw(std::uint64_t count, std::uint64_t seed, float step) const;

    /// By the file's ref.
    bool reaches(model::Ref polygon) const {
        return !within_ || std::ranges::binary_search(reached_, polygon);
    }

private:
    struct Triangle {
        std::array<model::Point, 3> corners;
        model::Ref polygon;
        double area_so_far;
    };

    void add(const std::array<model::Point, 3>& whole, model::Ref polygon);

    std::optional<Drum> within_;
    std::vector<Triangle> triangles_;
    std::vector<model::Ref> reached_;
};

}  // namespace vicinity::audit
