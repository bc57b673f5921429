#pragma once

#include "cli/saved_case.hpp"
#include "vicinity/core/result.hpp"

// What `verify` has seen, and how it is told.
namespace vicinity::cli {

struct VerifyTally {
    struct FirstFailure {
        std::uint64_t number = 0;  ///< in the stream of cases
        check::Failure failure;
    };

    void add(std::uint64_t number, const std::string& target, const check::Verdict& verdict,
             const check::Accepted& accepted);
    void merge(const VerifyTally& other);

    std::map<std::string, std::uint64_t> cases;   ///< by target
    std::map<std::string, std::uint64_t> causes;  ///< the cases that show each known one
    std::uint64_t failed = 0;
    std::uint64_t abstained = 0;
    std::set<std::string> notes;
    std::map<std::string, FirstFailure> first_failing;  ///< by name
    std::map<std::uint64_t, std::string> marks;         ///< of the baseline's cases, by their numbers
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(VerifyTally::FirstFailure, number, failure)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(VerifyTally, cases, causes, failed, abstained, notes, first_failing, marks)

/// The cases of one target in which one cause sets a subject apart from its baseline.
struct Comparison {
    std::vector<std::uint64_t> worse;
    std::size_t better = 0;

    /// Other roundings spoil about as many cases as they mend. This is over three standard deviations more.
    bool is_plainly_worse() const {
        return worse.size() > better &&
               (worse.size() - better) * (worse.size() - better) > 10 * (worse.size() + better);
    }
};

struct VerifyReport {
    struct Finding {
        check::Failure failure;
        Result<std::filesystem::path> file;
        std::string text;
    };

    std::string subject;
    std::uint64_t seed = 0;

    double seconds = 0;
    VerifyTally tally;
    std::vector<check::Capacity> capacities;
    std::vector<Finding> findings;
    std::vector<std::string_view> unchecked;                                ///< Detour's functions
    std::string baseline;                                                   ///< its name, if there is one
    std::map<std::pair<std::string, std::string>, Comparison> comparisons;  ///< by target and cause
};

Json to_json(const VerifyReport& report);
void print(const VerifyReport& report);

}  // namespace vicinity::cli
