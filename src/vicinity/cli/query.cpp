#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "vicinity/audit/stage.hpp"
#include "vicinity/check/judge.hpp"
#include "vicinity/cli/levels.hpp"
#include "vicinity/cli/output.hpp"
#include "vicinity/scene/picture.hpp"

namespace vicinity::cli {
namespace {

scene::Ref choose_start(const io::Level& level, const Arguments& arguments) {
    const Mesh mesh = mesh_of(level);
    const auto& [x, y, z] = arguments.centre;
    const PolyRef start = arguments.start ? PolyRef{*arguments.start} : mesh.nearest_polygon({x, y, z});
    if (mesh.polygon(start)) return static_cast<scene::Ref>(start);
    if (!arguments.start) throw std::runtime_error(level.name + ": it has no ground to start on");
    throw std::runtime_error(
        fmt::format("{}: --start {} is not the ref of any polygon here", level.name, *arguments.start));
}

std::string draw(const audit::Stage& stage, const check::Subject& subject, const scene::Query& query,
                 const scene::Answer& answer) {
    check::Links links(*stage.world, stage.model, subject.traits());
    scene::Graph& graph = links.settlement.right;
    stage.numbering.to_file(graph);
    const scene::Trace expected =
        oracle::ReferenceSearch(graph, stage.numbering.options().tolerance).run(query);
    return draw_query(graph, query, expected, answer == expected.answer ? nullptr : &answer);
}

void print(const scene::Answer& answer, bool as_json) {
    Json flags = Json::array();
    if (answer.invalid_param) flags.push_back("invalid_param");
    if (answer.buffer_too_small) flags.push_back("buffer_too_small");
    if (answer.out_of_nodes) flags.push_back("out_of_nodes");
    if (as_json) {
        Json polygons = Json::array();
        for (const auto& [ref, parent] : answer.polygons)
            polygons.push_back({{"ref", std::to_string(ref)}, {"parent", std::to_string(parent)}});
        return print_json({{"flags", flags}, {"polygons", polygons}});
    }
    fmt::print("{}", counted(answer.polygons.size(), "polygon"));
    for (const Json& flag : flags) fmt::print(", {}", flag.get<std::string>());
    fmt::print("\n");
    for (const auto& [ref, parent] : answer.polygons)
        fmt::print("  {}{}\n", ref, parent == 0 ? "" : fmt::format("  from {}", parent));
}

}  // namespace

int query(const Arguments& arguments) {
    const check::Subject& subject =
        check::subject_named(arguments.subject.empty() ? "vicinity" : arguments.subject);
    const io::Level level = open_level(arguments);
    const auto& [x, y, z] = arguments.centre;
    const scene::Query query{choose_start(level, arguments),
                             {x, y, z},
                             arguments.radius,
                             arguments.include,
                             arguments.exclude,
                             arguments.max_results.value_or(scene::unlimited)};

    const audit::Stage stage(level, subject);
    scene::Answer answer;
    try {
        if (!stage.crashes.empty()) throw check::SubjectCrash(stage.crashes.begin()->second);
        scene::Query renumbered = query;
        renumbered.start = stage.numbering.to_subject(query.start);
        answer = stage.world->asker()->ask(renumbered, 0);
    } catch (const check::SubjectCrash& crash) {
        complain(level.name + ": " + crash.what());
        return exit_check_failed;
    }
    stage.numbering.to_file(answer);

    if (!arguments.svg.empty()) save(arguments.svg, draw(stage, subject, query, answer));
    print(answer, arguments.json);
    return level.skipped.empty() ? exit_fine : exit_bad_input;
}

}  // namespace vicinity::cli
