#include <sstream>

#include "cli/audit/audit.hpp"
#include "cli/commands.hpp"
#include "cli/own_files.hpp"
#include "cli/report/report_page.hpp"
#include "harness/check/finding.hpp"
#include "harness/draw/markup.hpp"
#include "harness/subjects/adapter.hpp"

namespace vicinity::cli::audit_command {
namespace {

namespace fs = std::filesystem;
using draw::share;

std::uint64_t failed_in(const report::AuditReport& report) {
    std::uint64_t failed = 0;
    for (const report::Finding& finding : report.findings) failed += finding.accepted ? 0 : finding.count;
    for (const report::Flaw& flaw : report.flaws) failed += flaw.fails ? flaw.polygons.size() : 0;
    return failed;
}

Json to_json(const report::Finding& finding, const fs::path& folder) {
    Json places = Json::array();
    for (const report::Example& example : finding.examples) {
        places.push_back(
            {{"start", std::to_string(example.start)},
             {"centre", for_json(example.centre)},
             {"expected", example.expected.polygons},
             {"returned", example.actual.polygons},
             {"case", example.case_file.empty() ? Json() : Json((folder / example.case_file).string())}});
        if (example.end) places.back()["end"] = for_json(*example.end);
    }
    return {{"cause", finding.cause}, {"function", finding.function}, {"query", finding.query},
            {"count", finding.count}, {"accepted", finding.accepted}, {"places", places}};
}

Json to_json(const report::Routes& routes) {
    Json json{{"reachable", routes.reachable},
              {"unreachable", routes.unreachable},
              {"measured", routes.measured},
              {"too_long", routes.too_long},
              {"mean_ratio", routes.mean_ratio},
              {"worst", Json::array()},
              {"nodes", routes.nodes},
              {"out_of_nodes", routes.out_of_nodes},
              {"nodes_for_most", routes.nodes_for_most},
              {"nodes_for_all", routes.nodes_for_all},
              {"islands", Json::array()}};
    for (const auto& [start, from, to, length, shortest] : routes.worst)
        json["worst"].push_back({{"start", std::to_string(start)},
                                 {"centre", for_json(from)},
                                 {"end", for_json(to)},
                                 {"length", length},
                                 {"shortest", shortest}});
    for (const auto& [polygon, place, polygons, area] : routes.islands)
        json["islands"].push_back({{"polygon", std::to_string(polygon)},
                                   {"place", for_json(place)},
                                   {"polygons", polygons},
                                   {"area", area}});
    return json;
}

Json to_json(const report::AuditReport& report, const fs::path& folder) {
    Json json{
        {"file", report.mesh_name},      {"subject", report.subject}, {"radius", for_json(report.radius)},
        {"queries", report.queries},     {"wrong", report.wrong},     {"failed", failed_in(report)},
        {"abstained", report.abstained}, {"findings", Json::array()}, {"flaws", Json::array()}};
    json["unchecked"] = report.unchecked;
    if (report.routes) json["paths"] = to_json(*report.routes);
    for (const report::AuditedQuery& query : report.by_query)
        json["by_query"][query.name] = {{"queries", query.tally.queries}, {"wrong", query.tally.wrong}};
    for (const report::Finding& finding : report.findings)
        json["findings"].push_back(to_json(finding, folder));
    for (const report::Flaw& flaw : report.flaws) {
        Json refs = Json::array();
        for (const model::Ref ref : flaw.polygons) refs.push_back(std::to_string(ref));
        Json places = Json::array();
        for (const model::Point& place : flaw.places) places.push_back(for_json(place));
        json["flaws"].push_back({{"kind", flaw.kind},
                                 {"count", refs.size()},
                                 {"polygons", refs},
                                 {"places", places},
                                 {"remedy", flaw.remedy}});
    }
    return json;
}

void print(const report::Finding& finding, const report::AuditReport& report, const fs::path& folder) {
    const std::uint64_t queries =
        std::ranges::find(report.by_query, finding.query, &report::AuditedQuery::name)->tally.queries;
    fmt::print("\n  {}{}: {} ({}){}\n    {}\n    At fault: {}.\n", finding.cause,
               report.by_query.size() > 1 ? " in " + finding.query : "", finding.count,
               share(finding.count, queries), finding.accepted ? ", accepted" : "", finding.meaning,
               finding.function);
    for (const report::Example& example : finding.examples) {
        const auto& [x, y, z] = example.centre;
        const std::size_t expected = example.expected.polygons;
        const std::size_t returned = example.actual.polygons;
        fmt::print("    at {},{},{} in polygon {}", x, y, z, example.start);
        if (example.end) fmt::print(" to {}", check::spelt(*example.end));
        if (!example.actual.brief.empty())
            fmt::print(": {}\n      where the right answer is {}", example.actual.brief,
                       example.expected.brief);
        else if (expected != returned)
            fmt::print(": {}, where the right answer has {}", counted(returned, "polygon"), expected);
        fmt::print("\n");
        if (example.case_file.empty()) continue;
        fmt::print("      vicinity replay {}\n",
                   printable(draw::shell_word((folder / example.case_file).string()) +
                             subjects::adapter_option(draw::shell_word)));
    }
}

void print(const report::AuditReport& report, const fs::path& folder) {
    fmt::print("{}: subject {}, radius {}\n", printable(report.mesh_name), report.subject, report.radius);
    for (const std::string& sentence : report.unchecked)
        fmt::print("  Not checked: {}\n", printable(sentence));
    if (report.queries == 0) {
        fmt::print("  No answer was checked.\n");
    } else if (report.wrong == 0 && report.is_filtered_out) {
        fmt::print("  The filter let next to nothing through, so the answers show nothing.\n");
    } else if (report.wrong == 0) {
        fmt::print("  None of {} is wrong{}.\n", counted(report.queries, "answer"),
                   report.unchecked.empty() ? "" : ", in the part that was checked");
    } else {
        fmt::print("  {} of {} {} wrong ({}).\n", report.wrong, counted(report.queries, "answer"),
                   report.wrong == 1 ? "is" : "are", share(report.wrong, report.queries));
    }
    for (const auto& [query, tally, method, symptom, asked_for] : report.by_query)
        if (report.by_query.size() > 1)
            fmt::print("    {:<14}{:>9} of {:>9} ({})\n", query, tally.wrong, tally.queries,
                       share(tally.wrong, tally.queries));
    if (report.abstained != 0)
        fmt::print("  {} went unjudged: a rounding decides them, or they are past the contract.\n",
                   report.abstained);
    for (const auto& [text, places] :
         report.routes ? remarks_on(*report.routes) : std::vector<report::Remark>()) {
        fmt::print("\n  {}\n", text);
        for (const auto& [polygon, place, words] : places) fmt::print("    {}\n", words);
    }
    for (const report::Finding& finding : report.findings) print(finding, report, folder);

    for (const auto& [cure, causes] : causes_by_cure(report)) {
        fmt::print("\n  The cure for {}:\n", causes);
        std::istringstream lines(cure);
        for (std::string line; std::getline(lines, line);) fmt::print("    {}\n", line);
    }

    if (!report.flaws.empty()) {
        fmt::print("\n  In the mesh itself, which {}:\n",
                   std::ranges::any_of(report.flaws, &report::Flaw::fails)
                       ? "fails the audit"
                       : "does not fail the audit without --strict");
    }
    for (const report::Flaw& flaw : report.flaws) {
        const auto& [x, y, z] = flaw.places[0];
        fmt::print("    {}: {}, such as {} at {},{},{}. {}\n      {}\n", flaw.kind,
                   counted(flaw.polygons.size(), "polygon"), flaw.polygons[0], x, y, z, flaw.meaning,
                   flaw.remedy);
    }
}

/// Its page and its cases; or with no report, those of crashes and hangs.
void save_files(report::AuditReport& report, const fs::path& root, const fs::path& map,
                std::optional<ReportDraft>& draft) {
    for (const report::Example* example : examples_with_files(report)) {
        if (draft) draft->add(map / example->case_file, example->case_text);
        if (!draft) OwnFile::in_report(root, map / example->case_file).save(example->case_text);
    }
    if (draft)
        draft->add(map / "index.html",
                   report::report_page(report, map.empty() ? "manual.html" : "../manual.html"));
}

report::IndexEntry entry_for(const report::AuditReport& report, const fs::path& name) {
    report::IndexEntry entry{name.string(),
                             report.queries,
                             report.wrong,
                             report.findings.empty() ? "" : report.findings[0].cause,
                             {},
                             report.unchecked.empty(),
                             std::ranges::any_of(report.flaws, &report::Flaw::fails)};
    for (const report::Flaw& flaw : report.flaws)
        entry.flaws += (entry.flaws.empty() ? "" : ", ") + flaw.kind;
    return entry;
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

int run(const Arguments& arguments) {
    const subjects::Subject& subject = subject_or_detour(arguments);
    const bool wants_report = !arguments.report.empty();
    audit::Options options{{.radius = arguments.radius.value_or(usual_radius),
                            .max_results = arguments.max_results.value_or(model::unlimited),
                            .extents = arguments.extents.value_or(usual_extents)},
                           arguments.count.value_or(0),
                           arguments.seed,
                           arguments.jobs,
                           check::parse_accepted(arguments.accept),
                           arguments.noticeable,
                           wants_report,
                           arguments.nodes.value_or(usual_nodes)};

    std::vector<const check::Target*> queries;
    std::string others;
    std::string lacking;
    for (const check::Target* row : check::all_queries()) {
        if (arguments.query == "all" ? row->runs_on(subject) : row == &chosen_query(arguments)) {
            require_runs_on(*row, subject);
            queries.push_back(row);
        } else if (row->runs_on(subject)) {
            others += fmt::format(", {}", row->name);
        } else if (arguments.query == "all") {
            lacking += fmt::format(", {}", row->name);
        }
    }

    const bool is_folder = fs::is_directory(arguments.mesh);
    const fs::path root = wants_report ? arguments.report : check::findings_folder("vicinity-findings");
    std::optional<ReportDraft> draft;
    if (wants_report && fs::exists(arguments.mesh)) draft.emplace(root, arguments.mesh);
    // The audit goes on to its verdict, whatever becomes of its files.
    std::optional<std::string> unsaved;
    const auto try_to = [&](const auto& write) {
        try {
            if (!unsaved) write();
        } catch (const std::runtime_error& error) {
            unsaved = error.what();
        }
    };
    std::vector<std::string> filtered_out;
    Json maps = Json::array();
    std::vector<report::IndexEntry> index;
    Visited visited = for_each_level(arguments, [&](const io::Level& level) {
        const fs::path name = fs::path(level.name).filename();
        report::AuditReport report = [&] {
            const Progress progress("auditing " + printable(name.string()));
            options.progress = std::cref(progress);
            return run_audit(level, queries, subject, options);
        }();
        report.settings.emplace_back("Refs", describe_refs(level));
        if (const auto& refs = arguments.refs)
            report.chosen_refs = {refs->salt_bits, refs->tile_bits, refs->polygon_bits};
        for (report::Flaw& flaw : report.flaws)
            flaw.fails = arguments.strict && !options.accepted.contains(check::find_cause(flaw.kind));

        if (!lacking.empty())
            report.unchecked.push_back(
                fmt::format("The subject has none of these queries: {}.", lacking.substr(2)));
        if (report.is_filtered_out)
            filtered_out.push_back(level.name +
                                   ": too few polygons have flags, so next to nothing was checked. Set them "
                                   "as the game does, and save the level again");

        const fs::path map = is_folder ? name : fs::path();
        const fs::path folder = root / map;
        name_cases(report, root, map);
        try_to([&] { save_files(report, root, map, draft); });
        for (report::Example* example : examples_with_files(report))
            if (unsaved) example->case_file.clear();
        maps.push_back(to_json(report, folder));
        maps.back()["refs"] = {level.options.refs.salt_bits, level.options.refs.tile_bits,
                               level.options.refs.polygon_bits};
        index.push_back(entry_for(report, name));
        if (!arguments.json) print(report, folder);
        if (!arguments.json && level.options.refs.width() == 64)
            fmt::print("\n  Refs have {}.\n", describe_refs(level));
        if (is_folder && !arguments.json) fmt::print("\n");
    });
    for (const std::string& error : filtered_out) complain(visited.errors.emplace_back(error));
    const std::size_t bad_files = visited.errors.size();
    try_to([&] {
        if (draft && is_folder)
            draft->add("index.html", report::index_page(arguments.mesh.string(), index, visited.errors));
        if (draft) draft->publish();
    });
    if (unsaved) complain(visited.errors.emplace_back(*unsaved));
    if (unsaved && draft) {
        complain("the report was not written, nor any of its cases");
        for (Json& map : maps) {
            for (Json& finding : map["findings"])
                for (Json& place : finding["places"]) place["case"] = nullptr;
        }
    }

    Json all = is_folder ? sum_up(maps) : maps[0];
    all["subject"] = subject.traits().name;
    all["errors"] = visited.errors;
    if (arguments.json) print_json(all);
    if (is_folder && !arguments.json) print_summary(all, bad_files);
    if (wants_report && !unsaved && !arguments.json)
        fmt::print("\n  The report is {}\n", printable((arguments.report / "index.html").string()));
    if (arguments.query.empty() && !others.empty() && !arguments.json)
        fmt::print("\n  This was the {} query. --query all audits the others too: {}.\n", queries[0]->name,
                   others.substr(2));
    if (!visited.errors.empty()) return exit_bad_input;
    if (all["queries"] == 0 && all["failed"] == 0)
        throw std::runtime_error(arguments.mesh.string() + ": it has no ground, so nothing was checked");
    return all["failed"] == 0 ? exit_fine : exit_check_failed;
}

}  // namespace vicinity::cli::audit_command
