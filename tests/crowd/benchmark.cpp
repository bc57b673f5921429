// A stock crowd beside a cured one, from the same seeds. A method is replaced for a whole program, so each
// run is a process, and the two kinds take turns.

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <fstream>

#include "harness/draw/canvas.hpp"
#include "harness/draw/markup.hpp"
#include "harness/subjects/convert.hpp"
#include "tests/core/samples.hpp"
#include "tests/crowd/run.hpp"

namespace vicinity::crowd {
namespace {

constexpr std::array<std::string_view, 2> kinds{"stock", "cured"};
using Runs = std::array<std::vector<Run>, kinds.size()>;

struct Options {
    std::string level;
    unsigned seeds = 10;
    unsigned agents = 200;
    unsigned seconds = 60;
    std::string svg;
    bool json = false;
};

Run run_once(std::string_view kind, const Options& options, unsigned seed) {
    const std::filesystem::path program =
        std::filesystem::canonical("/proc/self/exe").replace_filename(fmt::format("crowd_{}", kind));
    const std::string command =
        fmt::format("{} {} {} {} {}", draw::shell_word(program.string()), draw::shell_word(options.level),
                    seed, options.agents, options.seconds);
    FILE* const output = popen(command.c_str(), "r");
    const nlohmann::json run =
        output != nullptr ? nlohmann::json::parse(output, nullptr, false) : nlohmann::json();
    if (output == nullptr || pclose(output) != 0)
        throw std::runtime_error(options.level + ": " + program.string() + " failed");
    return run.get<Run>();
}

struct Row {
    std::string_view key;
    std::string_view label;
    double (*of)(const Run&);
};

const std::array<Row, 6> rows{{
    {"jumps", "jumps of over 1 m in a frame",
     [](const Run& run) { return static_cast<double>(run.jumps.size()); }},
    {"against_walls_percent", "time against a wall, %",
     [](const Run& run) { return 100 * run.against_walls; }},
    {"walls_unseen_percent", "boundaries that lack a wall, %",
     [](const Run& run) { return 100 * run.walls_unseen; }},
    {"arrivals", "arrivals", [](const Run& run) { return static_cast<double>(run.arrivals); }},
    {"first_arrival_seconds", "seconds to the first goal", [](const Run& run) { return run.first_arrival; }},
    {"update_microseconds", "microseconds for an update",
     [](const Run& run) { return 1e6 * run.update_seconds; }},
}};

/// The mean, and its standard error.
std::pair<double, double> mean_of(const std::vector<Run>& runs, const Row& row) {
    const auto count = static_cast<double>(runs.size());
    double mean = 0;
    double variance = 0;
    for (const Run& run : runs) mean += row.of(run) / count;
    for (const Run& run : runs) variance += std::pow(row.of(run) - mean, 2) / std::max(count - 1, 1.0);
    return {mean, std::sqrt(variance / count)};
}

void print(const Options& options, const Runs& runs) {
    nlohmann::json json;
    std::string table = fmt::format(
        "{} agents for {} s; the mean of {} seeds, and its standard error\n\n  {:<32}{:>12}{:>21}\n",
        options.agents, options.seconds, options.seeds, "", kinds[0], kinds[1]);
    for (const Row& row : rows) {
        table += fmt::format("  {:<32}", row.label);
        for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
            const auto [mean, error] = mean_of(runs[kind], row);
            json[kinds[kind]][row.key] = mean;
            table += fmt::format("{:>12.2f} ± {:<6.2f}", mean, error);
        }
        table += '\n';
    }
    fmt::print("{}", options.json ? json.dump() + '\n' : table);
}

std::string draw_tracks(const io::Level& level, const Run& run, std::string_view kind) {
    using draw::Spot;
    std::vector<model::Outline> ground;
    draw::Box box;
    for (const io::StoredTile& stored : level.tiles) {
        for (const model::Polygon& polygon : subjects::to_model(stored.tile).polygons)
            box.add(ground.emplace_back(polygon.corners));
    }
    draw::Canvas canvas(box);
    const auto spot = [](const std::array<float, 2>& xz) { return Spot{xz[0], xz[1]}; };
    for (const model::Outline& outline : ground) canvas.polygon(outline, {"ground", "#eef1f4", "#d5dae0"});
    for (const auto& track : run.tracks) {
        std::vector<Spot> spots(track.size());
        std::ranges::transform(track, spots.begin(), spot);
        canvas.track(std::move(spots), {"tracks of some agents", "none", "#4b9ccc", 0.7});
    }
    for (const Run::Jump& jump : run.jumps)
        canvas.arrow(spot(jump.from), spot(jump.to), {"jump of any agent", "none", "#c25400", 2});
    return canvas.finish(fmt::format("The {} crowd: {}", kind, draw::counted(run.jumps.size(), "jump")), {});
}

int run(int count, char** words) {
    Options options;
    CLI::App app("Run a stock dtCrowd and a cured one from the same seeds.", "crowd_benchmark");
    app.add_option("LEVEL", options.level, "A navmesh file")->required();
    app.add_option("--seeds", options.seeds)->capture_default_str()->check(CLI::Range(1, 1000));
    app.add_option("--agents", options.agents)->capture_default_str()->check(CLI::Range(1, 10000));
    app.add_option("--seconds", options.seconds, "Of the game's time")
        ->capture_default_str()
        ->check(CLI::Range(1, 3600));
    app.add_option("--svg", options.svg,
                   "Draw the first seed's tracks, to PREFIX_stock.svg and PREFIX_cured.svg")
        ->type_name("PREFIX");
    app.add_flag("--json", options.json);
    try {
        app.parse(count, words);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }

    const io::Level level = samples::must(io::read_level(options.level));
    Runs runs;
    for (unsigned seed = 1; seed <= options.seeds; ++seed) {
        for (std::size_t kind = 0; kind < kinds.size(); ++kind)
            runs[kind].push_back(run_once(kinds[kind], options, seed));
    }
    print(options, runs);
    for (std::size_t kind = 0; !options.svg.empty() && kind < kinds.size(); ++kind) {
        const std::string file = fmt::format("{}_{}.svg", options.svg, kinds[kind]);
        if (!(std::ofstream(file) << draw_tracks(level, runs[kind][0], kinds[kind]) << std::flush))
            throw std::runtime_error(file + ": it cannot be written");
    }
    return 0;
}

}  // namespace
}  // namespace vicinity::crowd

int main(int count, char** words) try {
    return vicinity::crowd::run(count, words);
} catch (const std::exception& error) {
    std::fprintf(stderr, "crowd_benchmark: %s\n", error.what());
    return 2;
}
