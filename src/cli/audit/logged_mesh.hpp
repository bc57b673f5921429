#pragma once

#include "cli/audit/audit.hpp"
#include "cli/audit/log_line.hpp"

namespace vicinity::audit {

/// Some of a logged mesh's tiles, in the subject and in the cure.
struct Stage {
    struct Asker {
        Asker(const check::Target& target, const subjects::World& world) : runner(target, world) {}

        check::Runner runner;
        std::unique_ptr<subjects::Caller> cure;  ///< null if the cure leaves the query alone
    };

    Stage(io::Level tiles, const subjects::Subject& subject, const Options& options, float least_error);

    /// Each job has its own.
    Asker& asker(std::size_t job, const check::Target& target);

    io::Level level;
    LoadedBlock block;
    subjects::LoadedLevel cured;
    float noticeable;
    std::vector<std::map<const check::Target*, std::unique_ptr<Asker>>> askers;
};

/// A game's mesh as its log changes it. The oracle links by brute force, so after a change only the tiles
/// around the next calls are linked again, until that has cost as much as all of them would. What fails
/// throws a std::runtime_error, and changes nothing.
class LoggedMesh {
public:
    LoggedMesh(const io::Level& level, const subjects::Subject& subject, const Options& options);

    void change(AddTile added);
    void change(const RemoveTile& removed);
    void change(const SetPolygon& set);

    const Mesh& mesh() const { return mesh_; }
    float margin() const { return margin_; }

    /// What some calls depend on.
    struct Need {
        std::set<BlockCutter::Place> cells;
        double reach = 0;
        bool is_all = false;
        bool reads_areas = false;
    };
    void add_need(const Call& call, Need& need) const;

    /// Null if that is more than the subject's refs can number, or needlessly large.
    Stage* stage_for(const Need& need, bool may_be_large);

    void drop_stage() {
        stage_.reset();
        linked_since_change_ = 0;
    }

    /// Its tiles, and the removed ones whose place no other has taken.
    io::Level last_seen() const;

    std::unordered_map<model::Ref, report::Place> places;
    std::uint64_t wrong = 0;

private:
    /// Of a polygon or a tile that is present; or the end.
    std::map<model::Ref, std::size_t>::const_iterator find(model::Ref ref) const;
    io::Level level_of(const std::vector<std::size_t>& tiles) const;

    const subjects::Subject& subject_;
    const Options& options_;
    io::Level empty_;
    Mesh mesh_;
    std::map<std::size_t, io::StoredTile> tiles_;  ///< by their order of arrival
    std::map<model::Ref, std::size_t> present_;
    std::map<std::array<std::int32_t, 3>, std::size_t> last_at_;
    std::size_t arrivals_ = 0;
    std::size_t polygons_ = 0;
    float least_radius_ = std::numeric_limits<float>::infinity();
    float margin_;
    BlockCutter cutter_;
    std::optional<Stage> stage_;
    Need staged_;
    bool has_new_areas_ = false;
    std::size_t linked_since_change_ = 0;  ///< polygons
};

}  // namespace vicinity::audit
