#pragma once

#include <map>

#include "vicinity/audit/asking.hpp"

namespace vicinity::audit {

/// Counts what goes wrong, block by block, and then works out the best examples of each cause. Tiles and refs
/// are the whole level's.
class Examples {
public:
    struct WrongAnswer {
        std::uint32_t harm;
        std::pair<model::Ref, std::size_t> order;  ///< settles a tie, alike for any blocks
        std::size_t tile;
        model::Ref start;
        generate::Probe probe;
    };

    struct Means {
        std::function<const LoadedBlock&(std::size_t tile)> block_with;
        const subjects::Subject& subject;
        const Options& options;
        const check::TargetRow& first_query;  ///< faults of loading are listed under it
    };

    void add(const check::TargetRow& query, const check::Cause& cause, const WrongAnswer& answer);
    void add_faults_of_loading(const LoadedBlock& block);

    /// The commonest first.
    std::vector<model::Finding> finish(const Means& means);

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

    using Key = std::pair<const check::TargetRow*, const check::Cause*>;

    static model::Example example_of(const Key& key, const WrongAnswer& answer, const Means& means);
    static model::Example example_of(const FaultOfLoading& fault, const Means& means);

    std::map<Key, Group> groups_;
    std::vector<FaultOfLoading> faults_;
};

}  // namespace vicinity::audit
