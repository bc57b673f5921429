#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "vicinity/check/subject.hpp"
#include "vicinity/io/level.hpp"
#include "vicinity/oracle/linker.hpp"

namespace vicinity::audit {

/// A level's refs beside those of a subject that may have another width of them. The order of refs is kept.
class Numbering {
public:
    /// Throws a std::runtime_error if the subject's refs cannot count the level's tiles and polygons.
    Numbering(const io::Level& level, const check::Subject& subject);

    const MeshOptions& options() const { return options_; }

    /// What the subject is to call `level.tiles[index]`.
    scene::Ref tile_ref(std::size_t index) const { return to_subject(file_refs_[index]); }

    scene::Ref to_subject(scene::Ref ref) const;
    scene::Ref to_file(scene::Ref ref) const;
    void to_file(scene::Graph& graph) const;
    void to_file(scene::Answer& answer) const;

private:
    MeshOptions options_;
    std::vector<scene::Ref> file_refs_;  ///< by the level's order
    std::vector<scene::Ref> sorted_;     ///< slot i of the subject is sorted_[i]; empty if refs are kept
};

/// A level loaded into a subject and into the oracle.
struct Stage {
    /// A tile that crashes the subject is left out of both, and listed.
    Stage(const io::Level& level, const check::Subject& subject);

    Numbering numbering;
    std::unique_ptr<check::World> world;
    oracle::Linker model;
    std::map<std::size_t, std::string> crashes;  ///< what happened, by the tile's index

private:
    bool load(const io::Level& level, const check::Subject& subject);
};

}  // namespace vicinity::audit
