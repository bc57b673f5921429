#include "cli/commands.hpp"
#include "cli/own_files.hpp"
#include "harness/check/corridor_search.hpp"
#include "harness/check/runner.hpp"
#include "harness/subjects/adapter.hpp"

namespace vicinity::cli::query_command {
namespace {

/// The one that is given with the option, or else the one nearest the point.
model::Ref choose_polygon(const io::Level& level, const Mesh& mesh, std::string_view option,
                          std::optional<model::Ref> given, const model::Point& near) {
    const PolyRef chosen = given ? PolyRef{*given} : mesh.nearest_polygon({near.x, near.y, near.z});
    if (mesh.polygon(chosen)) return static_cast<model::Ref>(chosen);
    if (!given) throw std::runtime_error(level.name + ": it has no ground to start on");
    throw std::runtime_error(
        fmt::format("{}: {} {} is not the ref of any polygon here", level.name, option, *given));
}

model::Ref choose_start(const io::Level& level, const Mesh& mesh, const Arguments& arguments) {
    for (const model::Ref ref : arguments.corridor)
        if (!mesh.polygon(PolyRef{ref}))
            throw std::runtime_error(fmt::format(
                "{}: --corridor has {}, which is not the ref of any polygon here", level.name, ref));
    if (!arguments.corridor.empty()) return arguments.corridor.front();
    return choose_polygon(level, mesh, "--start", arguments.start, arguments.centre.value_or(model::Point{}));
}

/// A query needs its points and its radius, and an option that it would not read is a mistake.
void check_options(const Arguments& arguments, const check::Target& target) {
    const model::Arguments& taken = target.query->arguments;
    const auto check = [&target](std::string_view option, bool is_given, bool is_taken, bool is_needed) {
        if (!is_given && is_needed) throw std::runtime_error(fmt::format("{} is required", option));
        if (is_given && !is_taken)
            throw std::runtime_error(fmt::format("the query '{}' takes no {}", target.name, option));
    };
    const bool has_place = std::ranges::none_of(taken.options, [&](const model::Option& option) {
        return option.needs_no_place && arguments.options.at(option.name);
    });
    check("--centre", arguments.centre.has_value(), true, has_place && (taken.centre || !arguments.start));
    check("--radius", arguments.radius.has_value(), taken.radius, has_place && taken.radius);
    check("--extents", arguments.extents.has_value(), taken.extents, false);
    check("--goal", arguments.goal.has_value(), taken.goal, false);
    check("--nodes", arguments.nodes.has_value(), taken.goal, false);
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
    if (parts.polygon) json["polygon"] = answer.polygon ? Json(std::to_string(*answer.polygon)) : Json();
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
    if (parts.polygons || parts.found || (parts.polygon && !answer.polygon)) json["polygons"] = Json::array();
    for (const model::Ref ref : answer.polygons)
        json[parts.found ? "path" : "polygons"].push_back(std::to_string(ref));
    for (std::size_t i = 0; i < answer.found.size(); ++i) {
        json["polygons"].push_back({{"ref", std::to_string(answer.found[i].ref)},
                                    {"parent", std::to_string(answer.found[i].parent)}});
        if (i < answer.costs.size()) json["polygons"].back()["cost"] = for_json(answer.costs[i]);
    }
    return json;
}

}  // namespace

int run(const Arguments& arguments) {
    const check::Target& target = chosen_query(arguments);
    const check::Query& asked = *target.query;
    check_options(arguments, target);
    const subjects::Subject& subject =
        subjects::subject_named(!arguments.subject.empty() ? arguments.subject
                                : subjects::adapter_file() ? "detour"
                                                           : target.usual_subject());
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
    if (taken.extents) question.extents = arguments.extents.value_or(usual_extents);
    question.max_nodes = arguments.nodes.value_or(taken.needs_goal ? usual_nodes : model::unlimited);
    if (taken.needs_goal || arguments.goal)
        question.goal =
            loaded.numbering.to_subject(choose_polygon(level, mesh, "--goal", arguments.goal, question.end));
    const model::Graph graph = (taken.corridor || taken.needs_goal) && loaded.crashes.empty()
                                   ? loaded.world->graph()
                                   : model::Graph();
    for (const model::Ref ref : arguments.corridor)
        question.corridor.push_back(loaded.numbering.to_subject(ref));
    std::vector<std::string> unreached;
    if (taken.corridor && loaded.crashes.empty()) {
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
    }
    if (loaded.crashes.empty()) asked.complete(graph, question);

    check::Runner runner(target, *loaded.world);
    model::Answer answer;
    try {
        if (!loaded.crashes.empty()) throw subjects::SubjectCrash(loaded.crashes.begin()->second);
        if (!runner.caller->can_ask(question))
            throw std::runtime_error("this Detour is too old to have the method for that");
        answer = runner.ask(question, graph);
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
        model::Graph shown = links.verdict.right;
        loaded.numbering.to_file(shown);
        judged.renumber(to_file);
        OwnFile::picture(arguments.svg).save(judged.draw(shown, judged.ruling.violation.has_value()));
    }
    return level.skipped.empty() ? exit_fine : exit_bad_input;
}

}  // namespace vicinity::cli::query_command
