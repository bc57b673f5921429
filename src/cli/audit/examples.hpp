#pragma once

#include "cli/audit/asking.hpp"

namespace vicinity::audit {

/// Cuts small text cases out of a level. Each is empty if no part of the level fails with that cause.
struct CaseCutter {
    /// `polygons` are those that the question's answers depend on.
    std::string around_question(const model::Question& question, const std::vector<model::Ref>& polygons,
                                const check::Cause& cause) const;

    /// For a fault in adding or linking `level.tiles[index]`.
    std::string around_tile(std::size_t index, const check::Cause& cause) const;

    const io::Level& level;
    const subjects::Numbering& numbering;
    const check::Target& target;
    const subjects::Subject& subject;
};

/// Counts what goes wrong, block by block, and then works out the best examples of each cause. Tiles and refs
/// are the whole level's.
class Examples {
public:
    struct WrongAnswer {
        float harm;
        std::pair<model::Ref, std::size_t> order;  ///< settles a tie, alike for any blocks
        std::size_t tile;
        model::Ref start;
        generate::Probe probe;
    };

    struct Means {
        std::function<const LoadedBlock&(std::size_t tile)> block_with;
        const subjects::Subject& subject;
        const Options& options;
        const check::Target& first_query;  ///< faults of loading are listed under it
    };

    void add(const check::Target& query, const check::Cause& cause, const WrongAnswer& answer);
    void add_faults_of_loading(const LoadedBlock& block);

    /// The commonest first.
    std::vector<report::Finding> finish(const Means& means);

private:
    struct Group {
        std::uint64_t count = 0;
        std::vector<WrongAnswer> worst;
    };

    struct FaultOfLoading {
        const check::Cause* cause;
        std::size_t tile;
        model::Ref polygon;
        std::string what;
    };

    using Key = std::pair<const check::Target*, const check::Cause*>;

    static report::Example example_of(const Key& key, const WrongAnswer& answer, const Means& means);
    static report::Example example_of(const FaultOfLoading& fault, const Means& means);

    std::map<Key, Group> groups_;
    std::vector<FaultOfLoading> faults_;
};

}  // namespace vicinity::audit
