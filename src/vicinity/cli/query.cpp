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
    const auto& [x, y, z] = arguments.centre;
    const PolyRef start = arguments.start ? PolyRef{*arguments.start} : mesh.nearest_polygon({x, y, z});
    if (mesh.polygon(start)) return static_cast<model::Ref>(start);
    if (!arguments.start) throw std::runtime_error(level.name + ": it has no ground to start on");
    throw std::runtime_error(
        fmt::format("{}: --start {} is not the ref of any polygon here", level.name, *arguments.start));
}

std::string picture_of(check::Judgement judged, model::Graph graph, const subjects::Numbering& numbering) {
    using Side = check::Comparison::Side;
    numbering.to_file(graph);
    judged.answers->renumber([&numbering](model::Ref ref) { return numbering.to_file(ref); });
    return judged.answers->draw(graph, judged.answers->agrees() ? Side::expected : Side::actual);
}

}  // namespace

int query(const Arguments& arguments) {
    const check::Query& asked = *check::default_query().code.query();
    const subjects::Subject& subject =
        subjects::subject_named(arguments.subject.empty() ? "vicinity" : arguments.subject);
    const io::Level level = open_level(arguments);
    const model::Ref start = choose_start(level, arguments);
    const subjects::LoadedLevel loaded(level, subject);
    const auto& [x, y, z] = arguments.centre;
    const model::Question question{loaded.numbering.to_subject(start),
                                   {x, y, z},
                                   arguments.radius,
                                   arguments.include,
                                   arguments.exclude,
                                   arguments.max_results.value_or(model::unlimited)};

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
        save(arguments.svg, picture_of(asked.judge(*asker, *loaded.world, links)->judge(question, false),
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
