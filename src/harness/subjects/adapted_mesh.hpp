#pragma once

#include <map>
#include <set>

#include "harness/model/graph.hpp"
#include "harness/subjects/adapter.hpp"
#include "vicinity/core/mesh_options.hpp"
#include "vicinity/core/tile.hpp"

namespace vicinity::subjects {

/// A dtNavMesh behind an adapter, and its tiles' bytes.
class AdaptedMesh {
public:
    /// The same options, with a layout of refs that this Detour can have.
    static MeshOptions fit(const VicinityAdapter& detour, MeshOptions options);

    /// These throw `Unsupported` for what Detour cannot hold at all, and `add` a `SubjectCrash`.
    AdaptedMesh(const VicinityAdapter& detour, const MeshOptions& fitted);

    /// A tile with no count of links gets the one that Detour's builder would give it.
    std::optional<model::Ref> add(Tile tile, model::Ref restore = 0);
    bool remove(model::Ref tile);

    /// Hands Detour these very bytes, unchecked.
    std::optional<model::Ref> add_data(std::vector<std::byte> data, model::Ref restore = 0);

    void* handle() const { return mesh_.get(); }
    std::size_t polygons_ever() const { return polygons_ever_; }

    /// By rising ref.
    const std::vector<model::Ref>& tiles() const { return tiles_; }
    model::Ref tile_of(model::Ref polygon) const { return polygon >> polygon_bits_ << polygon_bits_; }

    struct ReadTile : VicinityTile {
        const void* handle = nullptr;
    };
    ReadTile read_tile(model::Ref tile) const;

    struct LinkCount {
        int used = 0;
        int free = 0;
    };

    /// By walking a tile's chains. Throws `SubjectCrash` if one is broken, which `node_of` does not look for.
    LinkCount count_links(model::Ref tile) const;

    /// Without its landings.
    model::Node node_of(const ReadTile& tile, model::Ref polygon) const;

    Handle make_asker(std::uint32_t nodes) const;

    const VicinityAdapter& adapter;

    /// A detail mesh with no edge flagged as its rim has them all flagged, since adding a tile beside it
    /// could crash. With this set, queries see it as it was given.
    bool shows_unflagged_rims = false;

private:
    void flag_rims(bool flagged);

    std::vector<std::vector<std::byte>> bytes_;  ///< outlives the mesh
    std::map<model::Ref, std::span<std::byte>> bytes_by_tile_;
    std::vector<std::byte*> unflagged_;
    Handle mesh_;
    std::vector<model::Ref> tiles_;
    unsigned polygon_bits_;
    std::size_t polygons_ever_ = 0;
};

/// Knows the links that stock Detour's linker leaves out. Some of that depends on how things stood when a
/// tile was added, so it must hear of every change.
class StockOmissions {
public:
    static constexpr std::uint32_t links_per_edge = 4;  ///< into one tile
    static constexpr std::uint32_t layers = 32;

    explicit StockOmissions(const AdaptedMesh& mesh) : mesh_(mesh) {}

    void note_added(model::Ref tile);

    /// Stock unlinks only the layers that it looks at. This takes the links that the others still have to the
    /// tile, which the next query would crash on, and says whether there were any.
    bool finish_removing(model::Ref tile);

    /// Both polygons must be there.
    bool includes(model::Ref from, const model::Link& missing) const;

private:
    using GridCell = std::pair<std::int64_t, std::int64_t>;

    /// Calls `visit(tile, is_unseen)` for each in the cell and the eight around it.
    template <class Visit>
    void for_each_around(GridCell middle, Visit visit) const;

    bool is_full(model::Ref tile) const;

    const AdaptedMesh& mesh_;
    std::map<GridCell, std::vector<model::Ref>> cells_;  ///< oldest first
    std::map<model::Ref, GridCell> cell_of_;
    std::set<std::pair<model::Ref, model::Ref>> cut_short_;  ///< the first's links to the second
    std::set<model::Ref> filled_;
};

}  // namespace vicinity::subjects
