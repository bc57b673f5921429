#pragma once

#include <map>
#include <set>

#include "harness/model/graph.hpp"
#include "harness/subjects/detour_mesh.hpp"

namespace vicinity::subjects {

/// Counts a tile's links by walking its chains. Throws `SubjectCrash` if one is broken.
struct LinkCount {
    explicit LinkCount(const dtMeshTile& tile);

    int used = 0;
    int free = 0;
};

/// Knows the links that stock Detour's linker leaves out. Some of that depends on how things stood when a
/// tile was added, so it must hear of every change.
class StockOmissions {
public:
    static constexpr std::uint32_t links_per_edge = 4;  ///< into one tile
    static constexpr std::uint32_t layers = 32;

    explicit StockOmissions(const DetourMesh& mesh) : mesh_(mesh) {}

    void note_added(dtTileRef tile);

    /// Stock unlinks only the layers that it looks at. This takes the links that the others still have to the
    /// tile, which the next query would crash on, and says whether there were any.
    bool finish_removing(dtTileRef tile);

    bool includes(model::Ref from, const model::Link& missing) const;

private:
    using GridCell = std::pair<std::int64_t, std::int64_t>;

    /// Calls `visit(tile, is_unseen)` for each in the cell and the eight around it.
    template <class Visit>
    void for_each_around(GridCell middle, Visit visit) const;

    bool is_full(dtTileRef tile) const;

    const DetourMesh& mesh_;
    std::map<GridCell, std::vector<dtTileRef>> cells_;  ///< oldest first
    std::map<dtTileRef, GridCell> cell_of_;
    std::set<std::pair<dtTileRef, dtTileRef>> cut_short_;  ///< the first's links to the second
    std::set<dtTileRef> filled_;
};

}  // namespace vicinity::subjects
