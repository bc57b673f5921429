#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "vicinity/check/verdict.hpp"
#include "vicinity/cli/output.hpp"
#include "vicinity/core/result.hpp"

// What `verify` has seen, and how it is told.
namespace vicinity::cli {

struct VerifyTally {
    struct Failing {
        std::uint64_t number = 0;  ///< in the stream of cases
        check::Failure failure;
    };

    void add(std::uint64_t number, const std::string& target, const check::Verdict& verdict,
             const check::Accepted& accepted);
    void merge(const VerifyTally& other);

    /// For the way from a worker.
    std::string to_text() const;
    static VerifyTally from_text(const std::string& text);

    std::map<std::string, std::uint64_t> cases;   ///< by target
    std::map<std::string, std::uint64_t> causes;  ///< the cases that show each known one
    std::uint64_t failed = 0;
    std::uint64_t abstained = 0;
    std::set<std::string> notes;
    std::map<std::string, Failing> first_failing;  ///< by name
};

struct VerifyReport {
    struct Capacity {
        std::string name;
        std::uint32_t measured = 0;
        std::uint32_t stock = 0;
        bool or_more = false;
    };

    struct Finding {
        check::Failure failure;
        Result<std::filesystem::path> file;
        std::string text;
    };

    std::string subject;
    std::uint64_t seed = 0;
    check::Accepted accepted;
    double seconds = 0;
    VerifyTally tally;
    std::vector<Capacity> capacities;
    std::vector<Finding> findings;
};

Json to_json(const VerifyReport& report);
void print(const VerifyReport& report);

}  // namespace vicinity::cli
