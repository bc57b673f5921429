#pragma once

#include <limits>
#include <memory>
#include <optional>

#include <DetourNavMesh.h>
#include <DetourNavMeshQuery.h>

#include "harness/model/point.hpp"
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
/// known to hang, or whose place in the source has hung before. Others keep their 2 s: a large mesh is slow
/// to make.
template <class Call>
void guarded(Call call, bool is_known_to_hang = false) {
    run_guarded([](void* erased) { (*static_cast<Call*>(erased))(); }, &call, is_known_to_hang);
}

}  // namespace vicinity::subjects
