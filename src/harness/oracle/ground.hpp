#pragma once

#include <any>
#include <functional>
#include <unordered_map>

#include "harness/model/question.hpp"
#include "harness/model/tile.hpp"
#include "harness/oracle/plane.hpp"

// Openings, seams, walls and floods, as docs/walking.md defines them.
namespace vicinity::oracle {

/// The opening of one link to the ground.
struct Opening : Stretch {
    model::Ref target = 0;
    /// The strip between the two linked edges. Empty if they meet or overlap.
    std::vector<Spot> seam;
    Ends own;          ///< at `from` and `to`; an end that is a corner of either polygon has no rounding
    Ends facing;       ///< the same on the target's edge, if openings are shared; otherwise `own`
    double apart = 0;  ///< the widest gap or overlap between the two linked edges
    std::array<double, 2> rise{};  ///< to the target's edge, at `from` and `to`
};

/// The first is the contract's. The others are coarser readings of a link across a border.
enum class OpeningEnds : std::uint8_t {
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
    Ground(const model::Graph& graph, PolygonSource polygons, ClimbSource climb, float tolerance,
           OpeningEnds ends = OpeningEnds::shared)
        : source(std::move(polygons)),
          climb_of(std::move(climb)),
          least_tolerance(tolerance),
          graph_(graph),
          ends_(ends) {}

    const model::Graph& graph() const { return graph_; }

    /// The mesh's tolerance, or 4 float steps at the polygon's largest |x| or |z|.
    double tolerance(const model::Node& node) const {
        return std::max<double>(least_tolerance, 4 * float_step_at(node));
    }

    /// By edge, the last edge first and then from edge 0, and within an edge in link order. An off-mesh
    /// connection has none.
    const std::vector<Opening>& openings_of(const model::Node& node);

    /// Those that the question's filter leaves open.
    std::vector<Opening> open_ones(const model::Node& node, const model::Question& question);

    /// The longest stretches that no open opening covers, however short, in the same order of edges.
    std::vector<Stretch> walls(const model::Node& node, const model::Question& question);

    /// In breadth-first order, from the question's start, through open openings within `radius` of `centre`.
    /// A connection in that disc leads to the ground at its ends. It stops once it has more than `enough`.
    std::vector<const model::Node*> flood(const model::Question& question, Spot centre, double radius,
                                          std::size_t enough = model::unlimited);

    /// Whether that flood has more polygons than the question has nodes. It looks no farther than it must.
    bool outgrows_nodes(const model::Question& question, Spot centre, double radius);

    /// An index of this mesh, made of `from` on first asking. One kind is kept at a time.
    template <class Index>
    const Index& kept(const auto& from) {
        const Index* const index = std::any_cast<Index>(&index_);
        return index != nullptr ? *index : index_.emplace<Index>(from);
    }

    const PolygonSource source;
    const ClimbSource climb_of;
    const float least_tolerance;

private:
    const model::Graph& graph_;
    OpeningEnds ends_;
    std::any index_;
    std::unordered_map<model::Ref, std::vector<Opening>> known_;
};

bool is_on_rim(Spot spot, const model::Node& node, double leeway);

/// Twice the area, negative in Detour's winding, of the fan from an edge to a polygon's corners.
double fan_from(const model::Point& a, const model::Point& b, const model::Outline& corners);

/// Negative in Detour's winding.
double signed_area(const model::Node& node);

/// How the polygon beyond an opening may fail to lie against it. No baker makes either; but Detour keeps one
/// place for a connection's end, which lies elsewhere if it has landed on another layer too.
enum class Detached : std::uint8_t { elsewhere, elsewhere_or_folded_back };

using LinkTest = std::function<bool(const model::Node&, const model::Link&)>;
bool has_detached_neighbour(const model::Graph& graph, std::span<const model::Ref> polygons, Detached kind,
                            const LinkTest& matters = {});

// The heights of a polygon's detail mesh.

using Triangle = std::array<model::Point, 3>;

struct Heights {
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();

    void add(double height) {
        low = std::min(low, height);
        high = std::max(high, height);
    }
};

/// Those of its detail mesh, or else a fan from its first corner.
std::vector<Triangle> triangles_of(const model::Polygon& polygon);

/// Within `radius` of the place, or of the triangles' nearest points if they do not reach it.
Heights heights_near(const std::vector<Triangle>& triangles, Spot place, double radius);

}  // namespace vicinity::oracle
