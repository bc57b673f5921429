#include "vicinity/audit/audit.hpp"

#include <fmt/core.h>

#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "vicinity/check/finding.hpp"
#include "vicinity/cli/levels.hpp"
#include "vicinity/cli/output.hpp"
#include "vicinity/draw/markup.hpp"
#include "vicinity/draw/report_page.hpp"

namespace vicinity::cli {
namespace {

namespace fs = std::filesystem;
using QueryTally = std::pair<std::string, model::Tally>;

std::uint64_t failed_in(const model::AuditReport& report) {
    std::uint64_t failed = 0;
    for (const model::Finding& finding : report.findings) failed += finding.accepted ? 0 : finding.count;
    return failed;
}

std::string share(std::uint64_t part, std::uint64_t all) {
    const double percent =
        100.0 * static_cast<double>(part) / static_cast<double>(std::max<std::uint64_t>(all, 1));
    return part != 0 && percent < 0.05 ? "under 0.1%" : fmt::format("{:.1f}%", percent);
}

Json to_json(const model::Finding& finding, const fs::path& folder) {
    Json places = Json::array();
    for (const model::Example& example : finding.examples) {
        const auto& [x, y, z] = example.centre;
        places.push_back(
            {{"start", std::to_string(example.start)},
             {"centre", {for_json(x), for_json(y), for_json(z)}},
             {"expected", example.expected.polygons},
             {"returned", example.actual.polygons},
             {"case", example.case_file.empty() ? Json() : Json((folder / example.case_file).string())}});
    }
    return {{"cause", finding.cause},
            {"query", finding.query},
            {"count", finding.count},
            {"accepted", finding.accepted},
            {"places", places}};
}

Json to_json(const model::AuditReport& report, const fs::path& folder) {
    Json json{
        {"file", report.mesh_name},      {"subject", report.subject}, {"radius", for_json(report.radius)},
        {"queries", report.queries},     {"wrong", report.wrong},     {"failed", failed_in(report)},
        {"abstained", report.abstained}, {"findings", Json::array()}, {"flaws", Json::array()}};
    for (const auto& [query, tally] : report.by_query)
        json["by_query"][query] = {{"queries", tally.queries}, {"wrong", tally.wrong}};
    for (const model::Finding& finding : report.findings)
        json["findings"].push_back(to_json(finding, folder));
    for (const model::Flaw& flaw : report.flaws) {
        Json refs = Json::array();
        for (const model::Ref ref : flaw.polygons) refs.push_back(std::to_string(ref));
        json["flaws"].push_back({{"kind", flaw.kind}, {"count", refs.size()}, {"polygons", refs}});
    }
    return json;
}

void print(const model::Finding& finding, const model::AuditReport& report, const fs::path& folder) {
    const std::uint64_t queries =
        std::ranges::find(report.by_query, finding.query, &QueryTally::first)->second.queries;
    fmt::print("\n  {}{}: {} ({}){}\n    {}\n", finding.cause,
               report.by_query.size() > 1 ? " in " + finding.query : "", finding.count,
               share(finding.count, queries), finding.accepted ? ", accepted" : "", finding.meaning);
    for (const model::Example& example : finding.examples) {
        const auto& [x, y, z] = example.centre;
        const std::size_t expected = example.expected.polygons;
        const std::size_t returned = example.actual.polygons;
        fmt::print("    at {},{},{} in polygon {}", x, y, z, example.start);
        if (!example.actual.brief.empty())
            fmt::print(": {}\n      where the right answer is {}", example.actual.brief,
                       example.expected.brief);
        else if (expected != returned)
            fmt::print(": {}, where the right answer has {}", counted(returned, "polygon"), expected);
        fmt::print("\n");
        if (example.case_file.empty()) continue;
        fmt::print("      vicinity replay {}\n",
                   printable(draw::shell_word((folder / example.case_file).string())));
    }
}

void print(const model::AuditReport& report, const fs::path& folder) {
    fmt::print("{}: subject {}, radius {}\n", printable(report.mesh_name), report.subject, report.radius);
    if (report.queries == 0) {
        fmt::print("  No answer was checked.\n");
    } else if (report.wrong == 0) {
        fmt::print("  None of {} is wrong.\n", counted(report.queries, "answer"));
    } else {
        fmt::print("  {} of {} {} wrong ({}).\n", report.wrong, counted(report.queries, "answer"),
                   report.wrong == 1 ? "is" : "are", share(report.wrong, report.queries));
    }
    for (const auto& [query, tally] : report.by_query) {
        if (report.by_query.size() > 1)
            fmt::print("    {:<14}{:>9} of {:>9} ({})\n", query, tally.wrong, tally.queries,
                       share(tally.wrong, tally.queries));
    }
    if (report.abstained != 0)
        fmt::print("  {} hung on a rounding, such as a portal at the radius, and went unjudged.\n",
                   report.abstained);
    for (const model::Finding& finding : report.findings) print(finding, report, folder);

    std::map<std::string, std::string> cures;
    std::set<std::string> named;
    for (const model::Finding& finding : report.findings) {
        if (named.insert(finding.cause).second) cures[finding.cure] += ", " + finding.cause;
    }
    for (const auto& [cure, causes] : cures) {
        fmt::print("\n  The cure for {}:\n", causes.substr(2));
        std::istringstream lines(cure);
        for (std::string line; std::getline(lines, line);) fmt::print("    {}\n", line);
    }

    if (!report.flaws.empty()) fmt::print("\n  In the mesh itself, which does not fail the audit:\n");
    for (const model::Flaw& flaw : report.flaws) {
        fmt::print("    {}: {}, such as {}. {}\n", flaw.kind, counted(flaw.polygons.size(), "polygon"),
                   flaw.polygons[0], flaw.meaning);
    }
}

Json sum_up(const Json& maps) {
    Json all{{"queries", 0U}, {"wrong", 0U}, {"failed", 0U}, {"abstained", 0U}};
    std::map<std::string, std::uint64_t> counts;
    for (const Json& map : maps) {
        for (const auto& [key, sum] : all.items())
            sum = sum.get<std::uint64_t>() + map[key].get<std::uint64_t>();
        for (const Json& finding : map["findings"])
            counts[finding["cause"]] += finding["count"].get<std::uint64_t>();
    }
    all["findings"] = Json::array();
    for (const auto& [cause, count] : counts) all["findings"].push_back({{"cause", cause}, {"count", count}});
    all["maps"] = maps;
    return all;
}

void print_summary(const Json& all, std::size_t errors) {
    const auto wrong = all["wrong"].get<std::uint64_t>();
    const auto queries = all["queries"].get<std::uint64_t>();
    fmt::print("In all: {}, {} of {} wrong ({}), {}.\n", counted(all["maps"].size(), "map"), wrong,
               counted(queries, "answer"), share(wrong, queries), counted(errors, "bad file"));
    for (const Json& finding : all["findings"])
        fmt::print("  {}: {}\n", finding["cause"].get<std::string>(), finding["count"].get<std::uint64_t>());
}

}  // namespace

int audit(const Arguments& arguments) {
    const subjects::Subject& subject = subject_or_detour(arguments);
    const bool wants_report = !arguments.report.empty();
    audit::Options options{{.radius = arguments.radius.value_or(usual_radius),
                            .max_results = arguments.max_results.value_or(model::unlimited)},
                           arguments.count.value_or(0),
                           arguments.seed,
                           arguments.jobs,
                           check::parse_accepted(arguments.accept),
                           arguments.noticeable,
                           wants_report};

    std::vector<const check::TargetRow*> queries;
    std::string others;
    for (const check::TargetRow* row : check::all_queries()) {
        if (arguments.query == "all" ? row->code.runs_on(subject) : row == &chosen_query(arguments)) {
            require_runs_on(*row, subject);
            queries.push_back(row);
        } else if (row->code.runs_on(subject)) {
            others += fmt::format(", {}", row->name);
        }
    }

    Json maps = Json::array();
    const bool is_folder = fs::is_directory(arguments.mesh);
    const Visited visited = for_each_level(arguments, [&](const io::Level& level) {
        mesh_of(level);  // refuses a level that is past the limits, whatever the subject
        const fs::path name = fs::path(level.name).filename();
        const model::AuditReport report = [&] {
            const Progress progress(printable(name.string()));
            options.progress = [&progress](std::uint64_t done, std::uint64_t all) {
                progress.show(done, all);
            };
            return run_audit(level, queries, subject, options);
        }();

        fs::path folder = wants_report ? arguments.report : check::findings_folder("vicinity-findings");
        if (is_folder) folder /= name;
        maps.push_back(to_json(report, folder));
        if (!arguments.json) print(report, folder);
        for (const model::Finding& finding : report.findings) {
            for (const model::Example& example : finding.examples) {
                if (!example.case_file.empty()) save(folder / example.case_file, example.case_text);
            }
        }
        if (wants_report) save(folder / "index.html", draw::report_page(report));
        if (wants_report && !arguments.json)
            fmt::print("\n  The report is {}\n", printable((folder / "index.html").string()));
        if (is_folder && !arguments.json) fmt::print("\n");
    });

    Json all = is_folder ? sum_up(maps) : maps[0];
    all["subject"] = subject.traits().name;
    all["errors"] = visited.errors;
    if (arguments.json) print_json(all);
    if (is_folder && !arguments.json) print_summary(all, visited.errors.size());
    if (arguments.query.empty() && !others.empty() && !arguments.json)
        fmt::print("\n  This was the {} query. --query all audits the others too: {}.\n", queries[0]->name,
                   others.substr(2));
    if (!visited.errors.empty()) return exit_bad_input;
    if (all["queries"] == 0 && all["failed"] == 0)
        throw std::runtime_error(arguments.mesh.string() + ": it has no ground, so nothing was checked");
    return all["failed"] == 0 ? exit_fine : exit_check_failed;
}

}  // namespace vicinity::cli
