#pragma once

#include <filesystem>
#include <map>

#include "harness/check/target.hpp"

// Each command takes its checked arguments and gives the exit code. Bad input is a std::runtime_error.
namespace vicinity::cli {

inline constexpr int exit_fine = 0;
inline constexpr int exit_check_failed = 1;
inline constexpr int exit_bad_input = 2;

inline constexpr unsigned most_jobs = 1024;

/// That of the crowd in Recast's demo.
inline constexpr float usual_radius = 7.2F;

/// Each command reads those that it offers.
struct Arguments {
    bool json = false;
    std::string subject;  ///< empty for the command's default
    std::vector<std::string> accept;
    std::filesystem::path svg;

    std::filesystem::path mesh;
    std::optional<float> tolerance;
    std::optional<RefLayout> refs;
    std::string query;  ///< empty for the default
    std::optional<model::Point> centre;
    std::optional<model::Point> end;
    std::optional<float> radius;
    std::optional<float> noticeable;
    bool with_openings = false;
    std::vector<model::Ref> corridor;
    std::map<std::string_view, std::optional<model::Option::Value>> options;  ///< those that queries declare
    std::optional<std::uint64_t> start;
    std::optional<std::uint32_t> max_results;
    std::uint16_t include = 0xffff;
    std::uint16_t exclude = 0;

    std::filesystem::path report;
    bool strict = false;
    std::optional<std::uint32_t> count;  ///< of queries, or of samples
    std::uint64_t seed = 1;
    unsigned jobs = 1;
    unsigned seconds = 30;

    std::vector<std::filesystem::path> cases;
    std::string target;
    bool in_process = false;
    bool expect = false;
    unsigned timeout = 20;
    std::filesystem::path output;

    bool exhaustive = false;
};

/// The subject that is named; or else the linked Detour, or `classic` in a build that has none.
inline const subjects::Subject& subject_or_detour(const Arguments& arguments) {
    if (!arguments.subject.empty()) return subjects::subject_named(arguments.subject);
    return subjects::subject_named(subjects::find_subject("detour") != nullptr ? "detour" : "classic");
}

/// The query that is named, or else the default.
inline const check::Target& chosen_query(const Arguments& arguments) {
    return arguments.query.empty() ? check::default_query() : check::target_named(arguments.query);
}

int info(const Arguments& arguments);
int query(const Arguments& arguments);
int audit(const Arguments& arguments);
int bench(const Arguments& arguments);
int verify(const Arguments& arguments);
int replay(const Arguments& arguments);
int show(const Arguments& arguments);
int minimise(const Arguments& arguments);
int hash(const Arguments& arguments);

}  // namespace vicinity::cli
