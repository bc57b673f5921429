#include "cli/audit/log.hpp"
#include "cli/audit_output.hpp"
#include "cli/commands.hpp"
#include "cli/own_files.hpp"
#include "cli/report/report_page.hpp"
#include "harness/check/finding.hpp"
#include "harness/draw/markup.hpp"
#include "harness/subjects/adapter.hpp"
#include "vicinity/core/searching.hpp"

namespace vicinity::cli::audit_command {
namespace {

namespace fs = std::filesystem;

/// Its page and its cases; or with no report, those of crashes and hangs.
void save_files(report::AuditReport& report, const fs::path& root, const fs::path& map,
                std::optional<ReportDraft>& draft) {
    for (const report::Example* example : examples_with_files(report)) {
        if (draft) draft->add(map / example->case_file, example->case_text);
        if (!draft) OwnFile::in_report(root, map / example->case_file).save(example->case_text);
    }
    if (draft) draft->add(map / "index.html", report::report_page(report, !map.empty()));
}

report::IndexEntry entry_for(const report::AuditReport& report, const fs::path& name) {
    report::IndexEntry entry{name.string(),
                             report.even(),
                             report.aimed(),
                             report.findings.empty() ? "" : report.findings[0].cause,
                             {},
                             report.unchecked.empty(),
                             std::ranges::any_of(report.flaws, &report::Flaw::fails)};
    for (const report::Flaw& flaw : report.flaws)
        entry.flaws += (entry.flaws.empty() ? "" : ", ") + flaw.kind;
    return entry;
}

/// With what it needs to judge as this audit does.
std::string command_for(const Arguments& arguments, const std::string& mesh,
                        const subjects::Subject& subject) {
    // A name that begins with a dash would be read as an option.
    const auto path = [](const std::string& name) {
        return draw::shell_word(name.size() > 1 && name[0] == '-' ? "./" + name : name);
    };
    std::string command = arguments.calls.empty() ? "vicinity query" : "vicinity audit";
    if (!mesh.empty()) command += " " + path(mesh);
    if (!arguments.calls.empty()) command += " --calls " + path(arguments.calls);
    command +=
        fmt::format(" --subject {}{}", subject.traits().name, subjects::adapter_option(draw::shell_word));
    if (const auto& refs = arguments.refs)
        command += fmt::format(" --refs {}/{}/{}", refs->salt_bits, refs->tile_bits, refs->polygon_bits);
    if (arguments.tolerance) command += fmt::format(" --tolerance {}", *arguments.tolerance);
    if (arguments.noticeable) command += fmt::format(" --noticeable {}", *arguments.noticeable);
    if (!arguments.calls.empty() && arguments.nodes) command += fmt::format(" --nodes {}", *arguments.nodes);
    if (!arguments.calls.empty() && arguments.extents)
        command += " --extents " + check::spelt(*arguments.extents);
    return command;
}

void require_ground(const io::Level& level, const audit::Drum& near) {
    if (!audit::Spread(level, near).draw(100, 1, 0).empty()) return;
    const auto [x, y, z] = near.centre;
    const Nearest nearest = find_nearest_polygon(mesh_of(level), {x, y, z}, {3e38F, 3e38F, 3e38F},
                                                 [](PolyRef, const Polygon&) { return true; });
    const auto [to_x, to_y, to_z] = nearest.position;
    throw std::runtime_error(fmt::format(
        "{}: there is no ground within {} of {}. {}", level.name, near.radius, check::spelt(near.centre),
        nearest.polygon == PolyRef::none
            ? "It has none at all"
            : fmt::format("The nearest is at {},{},{}, {:.4g} away. In a navmesh, y is up", to_x, to_y, to_z,
                          std::hypot(double{to_x} - x, double{to_y} - y, double{to_z} - z))));
}

}  // namespace

int run(const Arguments& arguments) {
    const bool has_log = !arguments.calls.empty();
    if (arguments.mesh.empty() && !has_log)
        throw std::runtime_error("MESH is required, unless --calls names a log that makes its own");
    if (arguments.within == 0) throw std::runtime_error("--within must be more than 0");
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

    if (arguments.near)
        options.near = {
            *arguments.near,
            arguments.within.value_or(options.question.radius > 0 ? options.question.radius : usual_radius)};
    const bool asks_all = arguments.query.empty() || arguments.query == "all";
    std::vector<const check::Target*> queries;
    std::string lacking;
    for (const check::Target* row : check::all_queries()) {
        if (asks_all ? row->runs_on(subject) : row->name == arguments.query) {
            require_runs_on(*row, subject);
            queries.push_back(row);
        } else if (asks_all && !has_log) {
            lacking += fmt::format(", {}", row->name);
        }
    }

    const bool is_folder = !has_log && !arguments.near && fs::is_directory(arguments.mesh);
    const fs::path root = wants_report ? arguments.report : check::findings_folder("vicinity-findings");
    std::optional<ReportDraft> draft;
    if (wants_report && (has_log || fs::exists(arguments.mesh))) draft.emplace(root, arguments.mesh);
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
    std::optional<report::AuditReport> logged;
    const auto audit = [&](const io::Level* level) {
        const fs::path name = fs::path(level != nullptr ? level->name : "").filename();
        if (options.near) require_ground(*level, *options.near);
        report::AuditReport report = [&] {
            const Progress progress("auditing " + printable(name.string()));
            options.progress = std::cref(progress);
            return has_log ? audit_log(arguments.calls, level, queries, subject, options, arguments.line)
                           : run_audit(*level, queries, subject, options);
        }();
        report.command = command_for(arguments, level != nullptr ? level->name : "", subject);
        if (level != nullptr) report.settings.emplace_back("Refs", describe_refs(*level));
        for (report::Flaw& flaw : report.flaws)
            flaw.fails = arguments.strict && !options.accepted.contains(check::find_cause(flaw.kind));

        if (!asks_all)
            report.not_asked.push_back(fmt::format(
                "Only the {} query was asked. Audit without --query to ask the others.", arguments.query));
        if (!lacking.empty())
            report.unchecked.push_back(
                fmt::format("The subject has none of these queries: {}.", lacking.substr(2)));
        if (report.is_filtered_out)
            filtered_out.push_back(report.mesh_name +
                                   ": too few polygons have flags, so next to nothing was checked. Set them "
                                   "as the game does, and save the level again");

        const fs::path map = is_folder ? name : fs::path();
        const fs::path folder = root / map;
        name_cases(report, root, map);
        try_to([&] { save_files(report, root, map, draft); });
        for (report::Example* example : examples_with_files(report))
            if (unsaved) example->case_file.clear();
        maps.push_back(json_of(report, folder));
        const RefLayout* const refs = level != nullptr ? &level->options.refs : nullptr;
        if (refs != nullptr) maps.back()["refs"] = {refs->salt_bits, refs->tile_bits, refs->polygon_bits};
        index.push_back(entry_for(report, name));
        if (!arguments.json) print_report(report, folder);
        if (!arguments.json && refs != nullptr && refs->width() == 64)
            fmt::print("\n  Refs have {}.\n", describe_refs(*level));
        if (is_folder && !arguments.json) fmt::print("\n");
        if (has_log) logged = std::move(report);
    };
    Visited visited;
    if (arguments.mesh.empty()) {
        audit(nullptr);
    } else if (has_log || options.near) {
        const io::Level level = open_level(arguments);
        for (const Error& error : level.skipped) visited.errors.push_back(error.message);
        audit(&level);
    } else {
        visited = for_each_level(arguments, [&](const io::Level& level) { audit(&level); });
    }
    for (const std::string& error : logged ? logged->log->errors : std::vector<std::string>())
        complain(visited.errors.emplace_back(error));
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
    if (arguments.json) logged ? print_with_lines(all, *logged) : print_json(all);
    if (is_folder && !arguments.json) print_summary(all, bad_files);
    if (wants_report && !unsaved && !arguments.json)
        fmt::print("\n  The report is {}\n", printable((arguments.report / "index.html").string()));
    if (!visited.errors.empty()) return exit_bad_input;
    if (all["queries"] == 0 && all["failed"] == 0)
        throw std::runtime_error(has_log ? arguments.calls.string() + ": it has no call that could be judged"
                                         : arguments.mesh.string() +
                                               ": it has no ground, so nothing was checked");
    return all["failed"] == 0 ? exit_fine : exit_check_failed;
}

}  // namespace vicinity::cli::audit_command
