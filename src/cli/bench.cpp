#include "cli/bench/bench.hpp"
#include "cli/commands.hpp"

namespace vicinity::cli::bench_command {

int run(const Arguments& arguments) {
    constexpr unsigned rounds = 9;
    const io::Level level = open_level(arguments);
    mesh_of(level);  // refuses a level that is past the limits, in the library's words
    const check::Target& target = chosen_query(arguments);
    const bool is_default = &target == &check::default_query();
    const bool is_far = target.query->arguments.needs_goal;
    const bench::Work work{arguments.radius.value_or(usual_radius),
                           arguments.max_results.value_or(is_default ? subjects::polygon_count(level)
                                                          : is_far   ? 256
                                                                     : 64),
                           arguments.count.value_or(is_far ? 1000 : 20000),
                           arguments.seed,
                           arguments.extents.value_or(usual_extents),
                           arguments.nodes.value_or(usual_nodes)};
    std::vector<const subjects::Subject*> timed;
    std::ranges::copy_if(subjects::all_subjects(), std::back_inserter(timed),
                         [&target](const subjects::Subject* subject) { return target.runs_on(*subject); });
    if (timed.empty()) require_runs_on(target, subjects::subject_named(target.usual_subject()));
    const std::vector<bench::Timing> timings =
        time_in_turns(make_workloads(level, target, work, timed), rounds);

    if (arguments.json) {
        Json subjects = Json::object();
        for (const bench::Timing& timing : timings)
            subjects[timing.name] = {{"ns_per_query", timing.ns_per_query},
                                     {"mean_polygons", timing.mean_polygons}};
        print_json({{"query", target.name},
                    {"queries", work.queries},
                    {"radius", for_json(work.radius)},
                    {"max_results", work.max_results},
                    {"subjects", subjects}});
    } else {
        const bench::Timing& stock = timings.back();
        fmt::print("{}: {} random queries, radius {}, room for {}; the median of {} rounds\n\n",
                   printable(level.name), work.queries, work.radius, work.max_results, rounds);
        fmt::print("  {:<10}{:>12}{:>12}{:>12}\n", "subject", "ns a query",
                   is_default ? "polygons" : "results", "x " + stock.name);
        for (const bench::Timing& timing : timings) {
            fmt::print("  {:<10}{:>12.0f}{:>12.2f}{:>12.1f}\n", timing.name, timing.ns_per_query,
                       timing.mean_polygons, stock.ns_per_query / timing.ns_per_query);
        }
        if (is_default && stock.mean_polygons < 0.9 * timings.front().mean_polygons) {
            fmt::print("\n  {} returns too few polygons here, which saves it time. See vicinity audit.\n",
                       stock.name);
        }
    }
    return level.skipped.empty() ? exit_fine : exit_bad_input;
}

}  // namespace vicinity::cli::bench_command
