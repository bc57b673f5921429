#pragma once

#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <set>

#include <DetourNavMesh.h>
#include <DetourNavMeshQuery.h>

#include "harness/model/graph.hpp"
#include "vicinity/core/mesh_options.hpp"
#include "vicinity/core/tile.hpp"

namespace vicinity::subjects {

/// A ref too wide for this Detour must not wrap into a valid one.
inline dtPolyRef to_detour(model::Ref ref) {
    return ref <= std::numeric_limits<dtPolyRef>::max() ? static_cast<dtPolyRef>(ref) : 0;
}

/// dtNavMeshQuery::getPortalPoints, which is private.
dtStatus detour_portal_points(const dtNavMeshQuery& query, dtPolyRef from, dtPolyRef to, float* left,
                              float* right);

/// A dtNavMesh of the linked Detour, and its tiles' bytes.
class DetourMesh {
public:
    static constexpr unsigned ref_bits = 8 * sizeof(dtPolyRef);

    /// The same options, with a layout of refs that this Detour can have.
    static MeshOptions fit(MeshOptions options);

    /// These throw `Unsupported` for what Detour cannot hold at all, and `add` a `SubjectCrash`.
    explicit DetourMesh(const MeshOptions& fitted);

    /// A tile with no count of links gets the one that Detour's builder would give it.
    std::optional<dtTileRef> add(Tile tile, dtTileRef restore = 0);
    bool remove(dtTileRef tile);

    /// Hands Detour these very bytes, unchecked.
    std::optional<dtTileRef> add_data(std::vector<std::byte> data, dtTileRef restore = 0);

    dtNavMesh& mesh() const { return *mesh_; }
    std::size_t polygons_ever() const { return polygons_ever_; }

    /// By rising ref.
    const std::vector<dtTileRef>& tiles() const { return tiles_; }
    const dtMeshTile& tile(dtTileRef ref) const;

    using QueryHandle = std::unique_ptr<dtNavMeshQuery, void (*)(dtNavMeshQuery*)>;
    /// Few queries use its main pool, so that can be small.
    QueryHandle make_query(int nodes = 64) const;

private:
    std::vector<std::vector<std::byte>> bytes_;  ///< outlives the mesh
    std::unique_ptr<dtNavMesh, void (*)(dtNavMesh*)> mesh_;
    std::vector<dtTileRef> tiles_;
    unsigned polygon_bits_;
    std::size_t polygons_ever_ = 0;
};

void run_guarded(void (*call)(void*), void* argument, bool is_known_to_hang);

/// Runs a call into Detour, and turns a crash, a failed assert or an endless loop inside it into a
/// `SubjectCrash`. The call is abandoned without unwinding, so it must own nothing.
///
/// A hang is 2 s of processor time. Shrinking and audits meet hundreds, so it is 0.1 s for a call that is
/// known to hang, or whose place in the source has hung before. A large mesh needs all of the 2 s.
template <class Call>
void guarded(Call call, bool is_known_to_hang = false) {
    run_guarded([](void* erased) { (*static_cast<Call*>(erased))(); }, &call, is_known_to_hang);
}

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
