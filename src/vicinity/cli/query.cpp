#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "vicinity/check/query.hpp"
#include "vicinity/check/target.hpp"
#include "vicinity/cli/levels.hpp"
#include "vicinity/cli/output.hpp"

namespace vicinity::cli {
namespace {

model::Ref choose_start(const io::Level& level, const Arguments& arguments) {
    const Mesh mesh = mesh_of(level);
    for (const model::Ref ref : arguments.corridor) {
        if (!mesh.polygon(PolyRef{ref}))
            throw std::runtime_error(fmt::format(
                "{}: --corridor has {}, which is not the ref of any polygon here", level.name, ref));
    }
    if (!arguments.corridor.empty()) return arguments.corridor.front();
    const auto [x, y, z] = arguments.centre.value_or(model::Point{});
    const PolyRef start = arguments.start ? PolyRef{*arguments.start} : mesh.nearest_polygon({x, y, z});
    if (mesh.polygon(start)) return static_cast<model::Ref>(start);
    if (!arguments.start) throw std::runtime_error(level.name + ": it has no ground to start on");
    throw std::runtime_error(
        fmt::format("{}: --start {} is not the ref of any polygon here", level.name, *arguments.start));
}

/// A query needs its points and its radius, and an option that it would not read is a mistake.
void check_options(const Arguments& arguments, const check::TargetRow& target) {
    const model::Arguments& taken = target.code.query()->form().arguments;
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

std::string picture_of(check::Judgement judged, model::Graph graph, const subjects::Numbering& numbering) {
    using Side = check::Comparison::Side;
    numbering.to_file(graph);
    judged.answers->renumber([&numbering](model::Ref ref) { return numbering.to_file(ref); });
    return judged.answers->draw(graph, judged.answers->agrees() ? Side::expected : Side::actual);
}

}  // namespace

int query(const Arguments& arguments) {
    const check::TargetRow& target = chosen_query(arguments);
    const check::Query& asked = *target.code.query();
    check_options(arguments, target);
    const subjects::Subject& subject =
        subjects::subject_named(arguments.subject.empty() ? "vicinity" : arguments.subject);
    require_runs_on(target, subject);
    const io::Level level = open_level(arguments);
    const model::Ref start = choose_start(level, arguments);
    const subjects::LoadedLevel loaded(level, subject);
    model::Question question{.start = loaded.numbering.to_subject(start),
                             .centre = arguments.centre.value_or(model::Point{}),
                             .radius = arguments.radius.value_or(0),
                             .include = arguments.include,
                             .exclude = arguments.exclude,
                             .max_results = arguments.max_results.value_or(model::unlimited),
                             .end = arguments.end.value_or(model::Point{}),
                             .with_openings = arguments.with_openings};
    const model::Arguments& taken = asked.form().arguments;
    for (std::size_t i = 0; i < taken.options.size(); ++i)
        question.options.at(i) = arguments.options.at(taken.options[i].name);
    for (const model::Ref ref : arguments.corridor)
        question.corridor.push_back(loaded.numbering.to_subject(ref));
    if (taken.corridor) asked.complete(loaded.world->graph(), question);

    const std::unique_ptr<check::Asker> asker = asked.asker(*loaded.world);
    check::Reply reply;
    try {
        if (!loaded.crashes.empty()) throw subjects::SubjectCrash(loaded.crashes.begin()->second);
        reply = asker->reply(question, [&loaded](model::Ref ref) { return loaded.numbering.to_file(ref); });
    } catch (const subjects::SubjectCrash& crash) {
        complain(level.name + ": " + crash.what());
        return exit_check_failed;
    }
    if (!arguments.svg.empty()) {
        const check::JudgedLinks links(level, loaded);
        save(arguments.svg, picture_of(asked.judge(*asker, *loaded.world, links, 0)->judge(question, false),
                                       links.verdict.right, loaded.numbering));
    }
    if (arguments.json) {
        print_json(Json::parse(reply.json));
    } else {
        fmt::print("{}", reply.text);
    }
    return level.skipped.empty() ? exit_fine : exit_bad_input;
}

}  // namespace vicinity::cli
