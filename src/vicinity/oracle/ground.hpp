#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "vicinity/model/question.hpp"
#include "vicinity/model/tile.hpp"
#include "vicinity/oracle/plane.hpp"

// Openings, seams, walls and floods, as docs/walking.md defines them.
namespace vicinity::oracle {

/// The opening of one link to the ground.
struct Passage : Stretch {
    model::Ref target = 0;
    /// The strip between the two linked edges. Empty if they meet or overlap.
    std::vector<Spot> seam;
    Ends own;          ///< at `from` and `to`; an end that is a corner of either polygon has no rounding
    Ends facing;       ///< the same on the target's edge, if openings are shared; otherwise `own`
    double apart = 0;  ///< the widest gap or overlap between the two linked edges
    std::array<double, 2> rise{};  ///< to the target's edge, at `from` and `to`
};

/// The first is the contract's. The others are how stock Detour's queries read a link across a border.
enum class Openings : std::uint8_t {
    shared,       ///< the stretch that the two linked edges really share
    stepped,      ///< from `from`/255 to `to`/255, with no seam
    whole_edges,  ///< all of the edge, with no seam
};

/// A ground polygon as its tile gave it: for the kinds of its edges, and its detail mesh.
using PolygonSource = std::function<const model::Polygon&(model::Ref)>;

/// The climb of a polygon's tile.
using ClimbSource = std::function<float(model::Ref)>;

/// A linked mesh, for one thread. It works out a polygon's parts when they are first asked for, so it is
/// cheap to make, however large the graph. What it is given must outlive it.
class Ground {
public:
    Ground(const model::Graph& graph, PolygonSource source, ClimbSource climb, float tolerance,
           Openings openings = Openings::shared);
    Ground(Ground&&) noexcept;
    ~Ground();

    const model::Graph& graph() const;
    const model::Polygon& source(model::Ref ref) const;
    float climb_of(model::Ref ref) const;

    /// The mesh's tolerance, or 4 float steps at the polygon's largest |x| or |z|.
    double tolerance(const model::Node& node) const;

    /// By edge, the last edge first and then from edge 0, and within an edge in link order. An off-mesh
    /// connection has none.
    const std::vector<Passage>& passages(const model::Node& node);

    /// Those that the question's filter leaves open.
    std::vector<Passage> open_passages(const model::Node& node, const model::Question& question);

    /// The longest stretches that no open passage covers, however short, in the same order of edges.
    std::vector<Stretch> walls(const model::Node& node, const model::Question& question);

    /// In breadth-first order, from the question's start, through open passages within `radius` of `centre`.
    /// A connection in that disc leads to the ground at its ends.
    std::vector<const model::Node*> flood(const model::Question& question, Spot centre, double radius);

    /// Whether that flood has more polygons than the question has nodes. It looks no farther than it must.
    bool outgrows_nodes(const model::Question& question, Spot centre, double radius);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace vicinity::oracle
