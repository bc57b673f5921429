#include "cli/commands.hpp"
#include "cli/own_files.hpp"
#include "harness/check/corridor_search.hpp"
#include "harness/check/runner.hpp"

namespace vicinity::cli::query_command {
namespace {

model::Ref choose_start(const io::Level& level, const Mesh& mesh, const Arguments& arguments) {
    for (const model::Ref ref : arguments.corridor)
        if (!mesh.polygon(PolyRef{ref}))
            throw std::runtime_error(fmt::format(
                "{}: --corridor has {}, which is not the ref of any polygon here", level.name, ref));
    if (!arguments.corridor.empty()) return arguments.corridor.front();
    const auto [x, y, z] = arguments.centre.value_or(model::Point{});
    const PolyRef start = arguments.start ? PolyRef{*arguments.start} : mesh.nearest_polygon({x, y, z});
    if (mesh.polygon(start)) return static_cast<model::Ref>(start);
    if (!arguments.start) throw std::runtime_error(level.name + ": it has no ground to start on");
    throw std::runtime_error(
        fmt::format("{}: --start {} is not the ref of any polygon here", level.name, *arguments.start));
}

/// A query needs its points and its radius, and an option that it would not read is a mistake.
void check_options(const Arguments& arguments, const check::Target& target) {
    const model::Arguments& taken = target.query->arguments;
    const auto check = [&target](std::string_view option, bool is_given, bool is_taken, bool is_needed) {
        if (!is_given && is_needed) throw std::runtime_error(fmt::format("{} is required", option));
        if (is_given && !is_taken)
            throw std::runtime_error(fmt::format("the query '{}' takes no {}", target.name, option));
    };
    check("--centre", arguments.centre.has_value(), true, taken.centre || !arguments.start);
    check("--radius", arguments.radius.has_value(), taken.radius, taken.radius);
    check("--end", arguments.end.has_value(), taken.end, taken.end);
    check("--openings", arguments.with_openings, taken.with_openings, false);
    check("--corridor", !arguments.corridor.empty(), taken.corridor, false);
    for (const auto& [name, value] : arguments.options)
        check("--" + std::string(name), value.has_value(),
              std::ranges::count(taken.options, name, &model::Option::name) != 0, false);
    check("--max-results", arguments.max_results.has_value(), taken.max_results, false);
    check("--include or --exclude", arguments.include != 0xffff || arguments.exclude != 0, taken.filter,
          false);
    if (arguments.max_results.value_or(1) < taken.least_results)
        throw std::runtime_error(fmt::format("the query '{}' needs --max-results of 1 or more", target.name));
}

/// Leads the corridor on to the ground at `goal`, however far, or else as near as it can come. Says how it
/// falls short, if it does.
std::optional<std::string> lead_to(const model::Point& goal, const io::Level& level, const Mesh& mesh,
                                   const subjects::Numbering& numbering, const model::Graph& graph,
                                   model::Question& question) {
    const model::Ref wanted =
        numbering.to_subject(static_cast<model::Ref>(mesh.nearest_polygon({goal.x, goal.y, goal.z})));
    const auto aside = [&goal](const model::Node& node) {
        return oracle::distance(oracle::spot_of(goal), node);
    };
    const auto misses_by = [&](const model::Node& node) {
        if (node.off_mesh) return std::numeric_limits<double>::infinity();
        // On an edge, either polygon will do.
        const bool is_there =
            node.ref == wanted || std::ranges::any_of(node.links, [&](const model::Link& link) {
                return link.target == wanted &&
                       oracle::distance(oracle::spot_of(goal), node,
                                        {link.edge, link.from / 255.0, link.to / 255.0}) == 0;
            });
        return is_there ? 0 : 1 + check::shortfall(node, goal);
    };
    const char* const no_way = question.corridor.size() == 1
                                   ? "no way leads there"
                                   : "no way leads on to it that enters no polygon twice";
    check::extend_corridor(graph, question, goal, misses_by, model::unlimited);

    // Ground ends an agent's radius short of each wall, and a goal in that strip is as good as reached.
    float margin = level.options.tolerance;
    for (const io::StoredTile& stored : level.tiles) margin = std::max(margin, stored.tile.walkable_radius);
    const model::Node& last = *graph.find(question.corridor.back());
    if (misses_by(last) == 0 && aside(last) <= margin) return std::nullopt;
    return fmt::format("{},{},{} cannot be reached: {}. The path goes as near as it can.", goal.x, goal.y,
                       goal.z, misses_by(last) == 0 ? "it is off the mesh" : no_way);
}

Json to_json(const model::Answer& answer, const check::AnswerParts& parts) {
    const auto or_null = [](const auto& part) { return part ? Json(for_json(*part)) : Json(); };
    Json json{{"flags", flag_names(answer)}};
    if (!parts.value.empty()) json[std::string(parts.value)] = or_null(answer.value);
    if (parts.position) json["position"] = or_null(answer.position);
    if (parts.normal) json["normal"] = or_null(answer.normal);
    if (parts.edge_and_cost) json["edge"] = answer.edge ? Json(*answer.edge) : Json();
    if (parts.edge_and_cost) json["cost"] = or_null(answer.cost);
    if (parts.points) json["points"] = Json::array();
    for (const model::Waypoint& point : answer.points)
        json["points"].push_back({{"position", for_json(point.position)},
                                  {"kind", check::kind_of(point)},
                                  {"polygon", std::to_string(point.polygon)}});
    if (parts.segments) json["segments"] = Json::array();
    for (const auto& [from, to, beyond] : answer.segments)
        json["segments"].push_back(
            {{"from", for_json(from)}, {"to", for_json(to)}, {"beyond", std::to_string(beyond)}});
    if (parts.polygons || parts.found) json["polygons"] = Json::array();
    for (const model::Ref ref : answer.polygons) json["polygons"].push_back(std::to_string(ref));
    for (const auto& [ref, parent] : answer.found)
        json["polygons"].push_back({{"ref", std::to_string(ref)}, {"parent", std::to_string(parent)}});
    return json;
}

}  // namespace

int run(const Arguments& arguments) {
    const check::Target& target = chosen_query(arguments);
    const check::Query& asked = *target.query;
    check_options(arguments, target);
    const subjects::Subject& subject =
        subjects::subject_named(arguments.subject.empty() ? "vicinity" : arguments.subject);
    require_runs_on(target, subject);
    const io::Level level = open_level(arguments);
    const Mesh mesh = mesh_of(level);
    const model::Ref start = choose_start(level, mesh, arguments);
    const subjects::LoadedLevel loaded(level, subject);
    model::Question question{.start = loaded.numbering.to_subject(start),
                             .centre = arguments.centre.value_or(model::Point{}),
                             .radius = arguments.radius.value_or(0),
                             .include = arguments.include,
                             .exclude = arguments.exclude,
                             .max_results = arguments.max_results.value_or(model::unlimited),
                             .end = arguments.end.value_or(model::Point{}),
                             .with_openings = arguments.with_openings};
    const model::Arguments& taken = asked.arguments;
    for (std::size_t i = 0; i < taken.options.size(); ++i)
        question.options.at(i) = arguments.options.at(taken.options[i].name);
    for (const model::Ref ref : arguments.corridor)
        question.corridor.push_back(loaded.numbering.to_subject(ref));
    std::vector<std::string> unreached;
    if (taken.corridor && loaded.crashes.empty()) {
        const model::Graph graph = loaded.world->graph();
        if (question.corridor.empty()) {
            question.corridor = {question.start};
            const auto pass = [&](const model::Point& goal) {
                if (auto why = lead_to(goal, level, mesh, loaded.numbering, graph, question))
                    unreached.push_back(std::move(*why));
            };
            for (std::size_t i = 0; i < taken.options.size(); ++i)
                if (taken.options[i].kind == model::Option::Kind::point && question.options.at(i))
                    pass(question.options.at(i)->point);
            pass(question.end);
        }
        asked.complete(graph, question);
    }

    check::Runner runner(target, *loaded.world);
    model::Answer answer;
    try {
        if (!loaded.crashes.empty()) throw subjects::SubjectCrash(loaded.crashes.begin()->second);
        answer = runner.caller->ask(question);
    } catch (const subjects::SubjectCrash& crash) {
        complain(level.name + ": " + crash.what());
        return exit_check_failed;
    }
    const check::RefMap to_file = [&loaded](model::Ref ref) { return loaded.numbering.to_file(ref); };
    check::renumber(answer, to_file);
    if (arguments.json) {
        answer.partial |= !unreached.empty();
        Json json = to_json(answer, asked.gives);
        if (!unreached.empty()) json["unreached"] = unreached;
        print_json(json);
    } else {
        fmt::print("{}\n", describe(answer, asked.gives, true));
        for (const std::string& why : unreached) fmt::print("partial: {}\n", why);
    }
    if (!arguments.svg.empty()) {
        const check::JudgedLinks links(level, loaded);
        runner.use_links(links);
        check::Judgement judged = runner.judge(question, false);
        model::Graph graph = links.verdict.right;
        loaded.numbering.to_file(graph);
        judged.renumber(to_file);
        OwnFile::picture(arguments.svg).save(judged.draw(graph, judged.ruling.violation.has_value()));
    }
    return level.skipped.empty() ? exit_fine : exit_bad_input;
}

}  // namespace vicinity::cli::query_command
