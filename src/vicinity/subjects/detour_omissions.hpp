#pragma once

#include <map>
#include <set>
#include <utility>
#include <vector>

#include "vicinity/model/graph.hpp"
#include "vicinity/subjects/detour_mesh.hpp"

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

    explicit StockOmissions(const dtNavMesh& mesh) : mesh_(mesh) {}

    void note_added(dtTileRef tile);
    void note_removed(dtTileRef tile);

    bool includes(model::Ref from, const model::Link& missing) const;

private:
    using GridCell = std::pair<std::int64_t, std::int64_t>;

    bool is_full(dtTileRef tile) const;

    const dtNavMesh& mesh_;
    std::map<GridCell, std::vector<dtTileRef>> cells_;     ///< oldest first
    std::set<std::pair<dtTileRef, dtTileRef>> cut_short_;  ///< the first's links to the second
};

}  // namespace vicinity::subjects
