#pragma once

#include <filesystem>
#include <map>

#include <nlohmann/json.hpp>

#include "harness/check/target.hpp"
#include "vicinity/io/detail/reading.hpp"
#include "vicinity/io/level.hpp"

// Each command takes its checked arguments and gives the exit code. Bad input is a std::runtime_error.
namespace vicinity::cli {

inline constexpr int exit_fine = 0;
inline constexpr int exit_check_failed = 1;
inline constexpr int exit_bad_input = 2;

inline constexpr unsigned most_jobs = 1024;

/// Those of Recast's demo.
inline constexpr float usual_radius = 7.2F;
inline constexpr model::Point usual_extents{2, 4, 2};
inline constexpr std::uint32_t usual_nodes = 2048;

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
    std::optional<std::uint64_t> goal;
    std::optional<model::Point> extents;
    std::optional<std::uint32_t> nodes;
    std::optional<std::uint32_t> max_results;
    std::uint16_t include = 0xffff;
    std::uint16_t exclude = 0;
    std::vector<float> area_costs;
    std::filesystem::path saved_case;

    std::filesystem::path report;
    std::optional<model::Point> near;
    std::optional<float> within;
    std::filesystem::path calls;
    std::optional<std::uint64_t> line;
    bool strict = false;
    std::optional<std::uint32_t> count;  ///< of queries, or of samples
    std::uint64_t seed = 1;
    unsigned jobs = 1;
    unsigned seconds = 30;
    std::filesystem::path baseline;
    std::filesystem::path write_baseline;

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

// clang-format off
namespace info_command { int run(const Arguments& arguments); }
namespace query_command { int run(const Arguments& arguments); }
namespace audit_command { int run(const Arguments& arguments); }
namespace bench_command { int run(const Arguments& arguments); }
namespace verify_command { int run(const Arguments& arguments); }
namespace replay_command { int run(const Arguments& arguments); }
namespace show_command { int run(const Arguments& arguments); }
namespace minimise_command { int run(const Arguments& arguments); }
namespace hash_command { int run(const Arguments& arguments); }
// clang-format on

// Opening the MESH argument. Bad tiles of a game server's map are reported, and the rest is used.

struct Visited {
    bool is_folder = false;
    std::vector<std::string> errors;  ///< already reported
};

/// Visits each level that MESH holds. In a folder, one that fails is reported and the others go on.
Visited for_each_level(const Arguments& arguments, const std::function<void(const io::Level&)>& visit);

/// For commands that need one level: a file, or a folder with one map.
io::Level open_level(const Arguments& arguments);

Mesh mesh_of(const io::Level& level);
std::string describe_refs(const io::Level& level);

/// The files that only the command opens: gzip, EQEmu's, and tile caches.
bool can_unpack(io::detail::Bytes start);
Result<io::Level> unpack(io::detail::Bytes data, const io::detail::OnProgress& progress);

using Json = nlohmann::ordered_json;

/// The double that prints as this float does. A NaN, which is a normal that stock gives, is printed as null.
double for_json(float value);
Json for_json(const model::Point& point);

void print_json(const Json& json);

/// A file's name may hold anything, and must not steer the terminal.
std::string printable(std::string_view text);

/// One line on standard error.
void complain(std::string_view message) noexcept;

/// Such as "1 tile" or "12 tiles".
std::string counted(std::uint64_t count, std::string_view noun);

/// A line that counts up on standard error, if that is a terminal, and is wiped at the end.
class Progress {
public:
    explicit Progress(std::string label);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress();

    void operator()(std::uint64_t done, std::uint64_t all) const;

private:
    std::string label_;
    bool is_terminal_;
    mutable std::uint64_t shown_ = ~std::uint64_t{0};
};

}  // namespace vicinity::cli
