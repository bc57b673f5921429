#include "cli/audit/audit.hpp"
#include "cli/audit/corridor.hpp"
#include "cli/commands.hpp"
#include "cli/own_files.hpp"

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
    check("--area-costs", !arguments.area_costs.empty(), model::takes_costs(taken), false);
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

/// In the subject's refs.
model::Question question_of(const Arguments& arguments, const model::Arguments& taken, const io::Level& level,
                            const Mesh& mesh, const subjects::Numbering& numbering) {
    model::Question question{
        .start = numbering.to_subject(choose_start(level, mesh, arguments)),
        .centre = arguments.centre.value_or(model::Point{}),
        .radius = arguments.radius.value_or(0),
        .include = arguments.include,
        .exclude = arguments.exclude,
        .max_results = arguments.max_results.value_or(model::unlimited),
        .max_nodes = arguments.nodes.value_or(taken.needs_goal ? usual_nodes : model::unlimited),
        .end = arguments.end.value_or(model::Point{}),
        .with_openings = arguments.with_openings};
    for (std::size_t i = 0; i < taken.options.size(); ++i)
        question.options.at(i) = arguments.options.at(taken.options[i].name);
    if (!arguments.area_costs.empty()) set_area_costs(question, arguments.area_costs);
    if (taken.extents) question.extents = arguments.extents.value_or(usual_extents);
    if (taken.needs_goal || arguments.goal)
        question.goal =
            numbering.to_subject(choose_polygon(level, mesh, "--goal", arguments.goal, question.end));
    for (const model::Ref ref : arguments.corridor) question.corridor.push_back(numbering.to_subject(ref));
    return question;
}

Json verdict_of(const check::Judgement& judged) {
    Json verdict{{"right", !judged.failure}, {"cause", nullptr}, {"abstained", judged.is_unjudged()}};
    if (!judged.failure) return verdict;
    verdict["cause"] = judged.failure->cause->name;
    verdict["function"] = judged.failure->function;
    verdict["difference"] = what_differs(judged);
    verdict["expected"] = to_json(judged.ruling.expected, judged.query->gives);
    return verdict;
}

void print_verdict(const check::Judgement& judged) {
    if (!judged.failure)
        return fmt::print(
            "verdict: {}\n",
            judged.is_unjudged()
                ? "right, as far as it can be judged: a rounding decides the rest, or it is past the contract"
                : "right");
    fmt::print("verdict: wrong\n  {}\ncause: {}, in {}\n  {}\nthe right answer: {}\n", what_differs(judged),
               judged.failure->cause->name, judged.failure->function, judged.failure->cause->meaning,
               describe(judged.ruling.expected, judged.query->gives, true));
}

}  // namespace

int run(const Arguments& arguments) {
    const check::Target& target = chosen_query(arguments);
    check_options(arguments, target);
    const subjects::Subject& subject =
        subjects::subject_named(!arguments.subject.empty() ? arguments.subject
                                : subjects::adapter_file() ? "detour"
                                                           : target.usual_subject());
    require_runs_on(target, subject);
    const io::Level level = open_level(arguments);
    const Mesh mesh = mesh_of(level);
    const subjects::LoadedLevel loaded(level, subject);
    model::Question question = question_of(arguments, target.query->arguments, level, mesh, loaded.numbering);
    if (!loaded.crashes.empty()) {
        complain(level.name + ": " + loaded.crashes.begin()->second.what());
        return exit_check_failed;
    }
    const check::JudgedLinks links(level, loaded);
    const std::vector<std::string> unreached = audit::find_corridor(
        *target.query, mesh, audit::margin_of(level), loaded.numbering, links.claimed, question);

    check::Runner runner(target, *loaded.world);
    if (!runner.caller->can_ask(question))
        throw std::runtime_error(subject.traits().stock_queries()
                                     ? "this Detour is too old to have the method for that"
                                     : "only --subject detour has the method for that");
    runner.use_links(links, arguments.noticeable.value_or(audit::noticeable_on(level)));
    check::Judgement judged = runner.judge(question, false);
    const std::string case_text =
        arguments.saved_case.empty()
            ? ""
            : audit::CaseCutter{level, loaded.numbering, target, subject}.around_answer(judged);
    judged.renumber([&loaded](model::Ref ref) { return loaded.numbering.to_file(ref); });

    if (judged.is_unanswered()) complain(level.name + ": " + judged.failure->message);
    if (arguments.json) {
        model::Answer answer = judged.actual;
        answer.partial |= !unreached.empty();
        Json json = judged.is_unanswered() ? Json::object() : to_json(answer, target.query->gives);
        if (!unreached.empty()) json["unreached"] = unreached;
        json["verdict"] = verdict_of(judged);
        print_json(json);
    } else {
        if (!judged.is_unanswered()) fmt::print("{}\n", describe(judged.actual, target.query->gives, true));
        for (const std::string& why : unreached) fmt::print("partial: {}\n", why);
        print_verdict(judged);
    }
    if (!arguments.svg.empty()) {
        model::Graph shown = links.verdict.right;
        loaded.numbering.to_file(shown);
        OwnFile::picture(arguments.svg).save(judged.draw(shown, judged.ruling.violation.has_value()));
    }
    if (!arguments.saved_case.empty()) {
        if (case_text.empty())
            throw std::runtime_error(arguments.saved_case.string() +
                                     ": no case was saved, since none gives the same verdict. A case cannot "
                                     "hold a corridor, your area costs or a tile's limit on links");
        OwnFile::text_case(arguments.saved_case).save(case_text);
    }
    return !level.skipped.empty() ? exit_bad_input : judged.is_unanswered() ? exit_check_failed : exit_fine;
}

}  // namespace vicinity::cli::query_command
