#pragma once

#include <DetourNavMeshQuery.h>

#include "harness/subjects/adapted_mesh.hpp"

// The linked Detour by its own types: for the cure, which is compiled against it, and for tests.
namespace vicinity::subjects {

/// A ref too wide for this Detour must not wrap into a valid one.
inline dtPolyRef to_detour(model::Ref ref) {
    return static_cast<dtPolyRef>(ref) == ref ? static_cast<dtPolyRef>(ref) : 0;
}

inline dtNavMesh& nav_mesh_of(const AdaptedMesh& linked) {
    return *static_cast<dtNavMesh*>(linked.handle());
}

using QueryHandle = std::unique_ptr<dtNavMeshQuery, void (*)(dtNavMeshQuery*)>;

inline QueryHandle make_query(const AdaptedMesh& linked, int nodes = 64) {
    QueryHandle query(dtAllocNavMeshQuery(), dtFreeNavMeshQuery);
    if (dtStatusFailed(query->init(&nav_mesh_of(linked), nodes)))
        throw std::runtime_error("Detour could not make a query");
    return query;
}

class DetourMesh : public AdaptedMesh {
public:
    static constexpr unsigned ref_bits = 8 * sizeof(dtPolyRef);
    static MeshOptions fit(const MeshOptions& options) {
        return AdaptedMesh::fit(*linked_adapter(), options);
    }

    explicit DetourMesh(const MeshOptions& fitted) : AdaptedMesh(*linked_adapter(), fitted) {}

    std::optional<dtTileRef> add(Tile tile, dtTileRef restore = 0) {
        return AdaptedMesh::add(std::move(tile), restore);
    }
    dtNavMesh& mesh() const { return nav_mesh_of(*this); }
    const dtMeshTile& tile(model::Ref ref) const {
        return *static_cast<const dtMeshTile*>(read_tile(ref).handle);
    }
};

}  // namespace vicinity::subjects
