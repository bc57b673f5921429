#include "cli/audit_output.hpp"

#include <sstream>

#include <fmt/format.h>

#include "harness/check/runner.hpp"
#include "harness/draw/markup.hpp"
#include "harness/subjects/adapter.hpp"

namespace vicinity::cli::audit_command {
namespace {

namespace fs = std::filesystem;
using draw::share;

Json to_json(const report::Tally& tally) {
    return {{"queries", tally.queries}, {"wrong", tally.wrong}};
}

std::uint64_t failed_in(const report::AuditReport& report) {
    std::uint64_t failed = 0;
    for (const report::Finding& finding : report.findings) failed += finding.accepted ? 0 : finding.count;
    for (const report::Flaw& flaw : report.flaws) failed += flaw.fails ? flaw.polygons.size() : 0;
    return failed;
}

Json to_json(const report::Finding& finding, const report::AuditReport& report, const fs::path& folder) {
    Json places = Json::array();
    for (const report::Example& example : finding.examples) {
        places.push_back(
            {{"start", std::to_string(example.start)},
             {"centre", for_json(example.centre)},
             {"expected", example.expected.polygons},
             {"returned", example.actual.polygons},
             {"case", example.case_file.empty() ? Json() : Json((folder / example.case_file).string())}});
        if (example.end) places.back()["end"] = for_json(*example.end);
        if (example.line != 0) places.back()["line"] = example.line;
        if (example.options.empty()) continue;
        places.back()["difference"] = example.difference;
        places.back()["command"] = report.command + " " + example.options;
    }
    Json json{{"cause", finding.cause}, {"function", finding.function}, {"query", finding.query},
              {"count", finding.count}, {"even", finding.even},         {"accepted", finding.accepted},
              {"places", places}};
    if (report.log) json["lines"] = Json::array();
    return json;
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

void print(const report::Finding& finding, const report::AuditReport& report, const fs::path& folder) {
    const report::AuditedQuery& query = report.query_of(finding);
    std::vector<std::string> counts;
    if (finding.even != 0)
        counts.push_back(fmt::format("{} ({})", finding.even, share(finding.even, query.even.queries)));
    if (finding.count != finding.even)
        counts.push_back(
            fmt::format("{}{}", finding.count - finding.even, query.aimed.wrong != 0 ? " aimed" : ""));
    fmt::print("\n  {}{}: {}{}\n    {}\n    At fault: {}.\n", finding.cause,
               report.by_query.size() > 1 ? " in " + finding.query : "", fmt::join(counts, ", and "),
               finding.accepted ? ", accepted" : "", finding.meaning, finding.function);
    if (report.log) fmt::print("    On {}.\n", finding.lines.in_words());
    for (const report::Example& example : finding.examples) {
        fmt::print("    {}at {} in polygon {}{}\n",
                   example.line != 0 ? fmt::format("line {}, ", example.line) : "",
                   check::spelt(example.centre), example.start,
                   example.end ? " to " + check::spelt(*example.end) : "");
        if (!example.options.empty())
            fmt::print("      {}\n      {} {}\n", example.difference, printable(report.command),
                       example.options);
        if (example.case_file.empty()) continue;
        fmt::print("      vicinity replay {}\n",
                   printable(draw::shell_word((folder / example.case_file).string()) +
                             subjects::adapter_option(draw::shell_word)));
    }
}

}  // namespace

Json json_of(const report::AuditReport& report, const fs::path& folder) {
    Json json{
        {"file", report.mesh_name},      {"subject", report.subject}, {"radius", for_json(report.radius)},
        {"queries", report.queries},     {"wrong", report.wrong},     {"failed", failed_in(report)},
        {"abstained", report.abstained}, {"findings", Json::array()}, {"flaws", Json::array()}};
    json["unchecked"] = report.unchecked;
    if (report.routes) json["paths"] = to_json(*report.routes);
    json["not_asked"] = report.not_asked;
    json["even"] = to_json(report.even());
    json["aimed"] = to_json(report.aimed());
    json["by_query"] = Json::object();
    std::uint64_t cure_changes = 0;
    for (const report::AuditedQuery& query : report.by_query) {
        if (report.log && query.even.queries == 0) continue;
        Json& row = json["by_query"][query.name] = to_json(query.even + query.aimed);
        row.update({{"even", to_json(query.even)}, {"aimed", to_json(query.aimed)}});
        if (report.log) row["cure_changes"] = query.cure_changes;
        cure_changes += query.cure_changes;
    }
    if (const auto& log = report.log)
        json["calls"] = {{"file", log->file},
                         {"line_count", log->lines},
                         {"answered", log->answered},
                         {"cure_changes", cure_changes},
                         {"bad", {{"count", log->bad.size()}, {"lines", Json::array()}}}};
    for (const report::Finding& finding : report.findings)
        json["findings"].push_back(to_json(finding, report, folder));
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

void print_report(const report::AuditReport& report, const fs::path& folder) {
    fmt::print("{}: subject {}, {}\n", printable(report.mesh_name), report.subject,
               report.log ? fmt::format("the calls of {}", printable(report.log->file))
                          : fmt::format("radius {}", report.radius));
    for (const std::string& sentence : report.unchecked)
        fmt::print("  Not checked: {}\n", printable(sentence));
    for (const std::string& sentence : report.not_asked) fmt::print("  {}\n", printable(sentence));
    for (const std::string& sentence : verdict_of(report)) fmt::print("  {}\n", sentence);
    const auto cell = [](const report::Tally& tally) {
        return tally.queries == 0 ? ""
                                  : fmt::format("{:>7} of {:>7} ({})", tally.wrong, tally.queries,
                                                share(tally.wrong, tally.queries));
    };
    const auto print_row = [](std::string_view name, std::string_view first, std::string_view second) {
        fmt::print("    {:<14}{:<{}}{}\n", name, first, second.empty() ? 0 : 32, second);
    };
    if (report.by_query.size() > 1 && report.queries != 0) {
        print_row("wrong", report.log ? "  calls" : "  evenly spread",
                  report.log                    ? "the cure would change"
                  : report.aimed().queries != 0 ? "  aimed"
                                                : "");
        for (const report::AuditedQuery& query : report.by_query)
            if (!report.log || query.even.queries != 0)
                print_row(query.name, cell(query.even),
                          report.log ? std::to_string(query.cure_changes) : cell(query.aimed));
    }
    if (report.abstained != 0)
        fmt::print("  {} went unjudged: a rounding decides them, or they are past the contract.\n",
                   report.abstained);
    for (const auto& [text, places] :
         report.routes ? remarks_on(*report.routes) : std::vector<report::Remark>()) {
        fmt::print("\n  {}\n", text);
        for (const auto& [polygon, place, words] : places) fmt::print("    {}\n", words);
    }
    for (const report::Finding& finding : report.findings) {
        const bool is_first_rare =
            finding.even == 0 && (&finding == report.findings.data() || (&finding)[-1].even != 0);
        if (is_first_rare && report.aimed().queries != 0)
            fmt::print("\n  No evenly spread question met the causes below.\n");
        print(finding, report, folder);
    }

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

Json sum_up(const Json& maps) {
    Json all{{"queries", 0U}, {"wrong", 0U}, {"failed", 0U}, {"abstained", 0U}};
    std::map<std::string, std::uint64_t> counts;
    for (const Json& map : maps) {
        for (const auto& [key, sum] : all.items())
            sum = sum.get<std::uint64_t>() + map[key].get<std::uint64_t>();
        for (const Json& finding : map["findings"])
            counts[finding["cause"]] += finding["count"].get<std::uint64_t>();
    }
    for (const char* kind : {"even", "aimed"}) {
        report::Tally sum;
        for (const Json& map : maps) sum = sum + report::Tally{map[kind]["queries"], map[kind]["wrong"]};
        all[kind] = to_json(sum);
    }
    all["findings"] = Json::array();
    for (const auto& [cause, count] : counts) all["findings"].push_back({{"cause", cause}, {"count", count}});
    all["maps"] = maps;
    return all;
}

void print_summary(const Json& all, std::size_t errors) {
    const auto wrong = all["even"]["wrong"].get<std::uint64_t>();
    const auto queries = all["even"]["queries"].get<std::uint64_t>();
    fmt::print("In all: {}, {}. {} of {} get a wrong answer ({}), and {} aimed ones.\n",
               counted(all["maps"].size(), "map"), counted(errors, "bad file"), wrong,
               counted(queries, "evenly spread question"), share(wrong, queries),
               all["aimed"]["wrong"].get<std::uint64_t>());
    for (const Json& finding : all["findings"])
        fmt::print("  {}: {}\n", finding["cause"].get<std::string>(), finding["count"].get<std::uint64_t>());
}

void print_with_lines(const Json& json, const report::AuditReport& report) {
    const std::string text = json.dump(2, ' ', false, Json::error_handler_t::replace);
    constexpr std::string_view opening = "\"lines\": [";
    std::size_t done = 0;
    const auto fill_next = [&](const report::Lines& lines) {
        const std::size_t end = text.find(opening, done) + opening.size();
        fmt::print("{}", std::string_view(text).substr(done, end - done));
        done = end;
        const char* between = "";
        lines.all_of([&between](std::uint64_t line) {
            fmt::print("{}{}", std::exchange(between, ", "), line);
            return true;
        });
    };
    for (const report::Finding& finding : report.findings) fill_next(finding.lines);
    fill_next(report.log->bad);
    fmt::print("{}\n", std::string_view(text).substr(done));
}

}  // namespace vicinity::cli::audit_command
