#pragma once

#include <functional>
#include <map>

#include "harness/subjects/subject.hpp"
#include "vicinity/io/detail/reading.hpp"
#include "vicinity/io/level.hpp"

namespace vicinity::subjects {

using ShowProgress = std::function<void(std::uint64_t done, std::uint64_t all)>;

/// Throws a std::runtime_error for a level that is past the library's limits.
Mesh mesh_of(const io::Level& level, const ShowProgress& progress = {});

std::size_t polygon_count(const io::Level& level);

/// Of `level.tiles[index]`. Where the format stores none, it is that of the tile's place in the list.
model::Ref file_ref(const io::Level& level, std::size_t index);

/// Whether the subject's refs can count so many of a level's tiles, of up to so many polygons.
bool can_number(const Subject& subject, const MeshOptions& level, std::size_t tiles,
                std::size_t most_polygons);

/// A level's refs beside those of a subject that may have another width of them. The order of refs is kept.
class Numbering {
public:
    /// Throws a std::runtime_error if the subject's refs cannot count the level's tiles and polygons.
    Numbering(const io::Level& level, const Subject& subject);

    const MeshOptions& options() const { return options_; }

    /// What the subject is to call `level.tiles[index]`.
    model::Ref tile_ref(std::size_t index) const { return to_subject(file_refs_[index]); }

    model::Ref to_subject(model::Ref ref) const;
    model::Ref to_file(model::Ref ref) const;
    void to_file(model::Graph& graph) const;

private:
    MeshOptions options_;
    std::vector<model::Ref> file_refs_;  ///< by the level's order
    std::vector<model::Ref> sorted_;     ///< slot i of the subject is sorted_[i]; empty if refs are kept
};

/// A level loaded into a subject.
struct LoadedLevel {
    /// A tile that crashes the subject is left out, and listed.
    LoadedLevel(const io::Level& level, const Subject& subject);

    Numbering numbering;
    std::unique_ptr<World> world;
    std::map<std::size_t, SubjectCrash> crashes;  ///< by the tile's index

private:
    bool load(const io::Level& level, const Subject& subject);
};

/// The level that the linked DetourTileCache builds of a tile cache's file, with no obstacles and every
/// polygon's flags 1. A layer that it gives up on is skipped, as in a game; one that crashes it is an error.
Result<io::Level> build_tile_cache(io::detail::Bytes data, const io::detail::OnProgress& progress = {});

}  // namespace vicinity::subjects
