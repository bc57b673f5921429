#pragma once

#include <atomic>

#include "cli/audit/blocks.hpp"
#include "cli/audit/spread.hpp"
#include "cli/report/audit_report.hpp"
#include "harness/check/runner.hpp"

namespace vicinity::audit {

struct Options {
    model::Question question{.radius = 7.2F, .extents = {2, 4, 2}};  ///< but for where it is asked
    std::uint64_t sample = 0;  ///< this many evenly spread questions and no others; or 0
    std::uint64_t seed = 1;
    unsigned jobs = 1;
    check::Accepted accepted;
    std::optional<float>
        noticeable;  ///< the least error in a position that counts; or else by the agents' radius
    bool for_page =
        false;  ///< give every example pictures and a text case; a crash or a hang always gets a case
    std::uint32_t nodes = 2048;            ///< in the game's pool, for paths
    std::size_t block_polygons = 300'000;  ///< a larger level is audited in blocks of about this many
    std::function<void(std::uint64_t done, std::uint64_t all)> progress;  ///< called on the caller's thread
    std::optional<Drum> near;
};

/// A twelfth of an agent's radius, which is 5 cm for a person.
float noticeable_on(const io::Level& level);

/// For the map of a report's page.
void show_level(const io::Level& level, report::AuditReport& report);

using Queries = std::span<const check::Target* const>;

/// Asks the subject each query all over the level, and judges each answer by the oracle. The report does not
/// depend on the number of jobs, nor on the blocks. Throws a std::runtime_error if the level does not fit.
report::AuditReport run_audit(const io::Level& level, Queries queries, const subjects::Subject& subject,
                              const Options& options);

/// Each takes a while to tell from a slow answer, so after this many the audit asks that query no more.
inline constexpr std::size_t most_hangs = 20;

/// How far from its start an audit's query may go.
double reach_of(const check::Query& query, const Options& options);

model::Question question_at(model::Ref start, const generate::Probe& probe, const check::Query& query,
                            const Options& options);

/// What became of one probe.
struct Mark {
    bool asked = false;
    bool abstained = false;
    float harm = 0;
    const check::Cause* cause = nullptr;
    std::unique_ptr<oracle::RouteFigures> route;
    std::string options;  ///< of a wrong answer's question, for a page

    static Mark of(const check::Judgement& judged);
};

/// Calls `work(job)` on up to `jobs` threads, and meanwhile `wait()` now and then.
void in_parallel(
    std::size_t jobs, const std::function<void(std::size_t)>& work,
    const std::function<void()>& wait = [] {});

/// A mark for each probe of the block's graph, on all the options' threads. It adds to `hangs`.
std::vector<Mark> ask_everywhere(const LoadedBlock& block, const check::Target& target,
                                 std::span<const generate::Probe> probes, const Options& options,
                                 std::atomic<std::size_t>& hangs, const subjects::ShowProgress& progress);

/// Cuts small text cases out of a level. Each is empty if no part of the level gives that verdict.
struct CaseCutter {
    /// With the same cause, or with none if the answer is right.
    std::string around_answer(const check::Judgement& judged) const;

    /// For a fault in adding or linking `level.tiles[index]`.
    std::string around_tile(std::size_t index, const check::Cause& cause) const;

    const io::Level& level;
    const subjects::Numbering& numbering;
    const check::Target& target;
    const subjects::Subject& subject;
};

inline constexpr std::size_t examples_per_cause = 3;

report::Finding blank_finding(const check::Target& target, const check::Cause& cause, const Options& options);

/// Whether a finding has room for an example there, out of the others' reach.
bool wants_example(const report::Finding& finding, const model::Point& place, const Options& options);

/// Of a wrong answer on that block.
report::Example example_of(const LoadedBlock& block, const check::Target& target,
                           const subjects::Subject& subject, check::Judgement judged, const Options& options);

void add_example(report::Finding& finding, report::Example example);

/// The commonest first.
void rank(std::vector<report::Finding>& findings);

/// Counts what goes wrong, block by block, and then works out the best examples of each cause. Tiles and refs
/// are the whole level's.
class Examples {
public:
    struct WrongAnswer {
        float harm;
        std::pair<model::Ref, std::size_t> order;  ///< settles a tie, alike for any blocks
        std::size_t tile;
        model::Ref start;
        generate::Probe probe;  ///< with its goal as the file has it
    };

    struct Means {
        /// `as_audited`, or else the least that will do.
        std::function<const LoadedBlock&(std::size_t tile, bool as_audited)> block_with;
        const subjects::Subject& subject;
        const Options& options;
        const check::Target& first_query;  ///< faults of loading are listed under it
    };

    void add(const check::Target& query, const check::Cause& cause, const WrongAnswer& answer, bool is_even);
    void add_faults_of_loading(const LoadedBlock& block, const Spread& spread);

    std::vector<report::Finding> finish(const Means& means);

private:
    struct Group {
        std::uint64_t count = 0;
        std::uint64_t even = 0;
        std::vector<WrongAnswer> worst;
    };

    struct FaultOfLoading {
        const check::Cause* cause;
        std::size_t tile;
        model::Ref polygon;
        std::string what;
    };

    using Key = std::pair<const check::Target*, const check::Cause*>;

    static report::Example ask_again(const Key& key, const WrongAnswer& answer, const Means& means);
    static report::Example load_again(const FaultOfLoading& fault, const Means& means);

    std::map<Key, Group> groups_;
    std::vector<FaultOfLoading> faults_;
};

}  // namespace vicinity::audit
