#include "cli/audit/audit.hpp"
#include "harness/casefile/shrink.hpp"
#include "harness/check/cases.hpp"
#include "harness/check/finding.hpp"
#include "harness/subjects/convert.hpp"

namespace vicinity::audit {
namespace {

model::WorldCase empty_world(const subjects::Numbering& numbering) {
    model::WorldCase world{subjects::to_model(numbering.options())};
    // A lone tile with no area has a cell of no size, which a case cannot have.
    for (float* size : {&world.settings.tile_width, &world.settings.tile_depth})
        *size = *size > 0 ? *size : 1;
    return world;
}

std::string shrunk_text(model::WorldCase world, const check::Target& target, const subjects::Subject& subject,
                        const check::Cause& cause) {
    const auto run = [&subject](const model::Case& candidate) { return check::run_case(candidate, subject); };
    check::Failing failing{{std::string(target.name), std::move(world)}};
    const check::Verdict verdict = run(failing.shown);
    const auto found = std::ranges::find(verdict.failures, &cause, &check::Failure::cause);
    if (found == verdict.failures.end()) return {};
    failing.failure = *found;
    failing.shrink(run);
    return failing.text(subject);
}

/// The question, on these polygons alone or on their whole tiles.
model::WorldCase asked_on(const io::Level& level, const subjects::Numbering& numbering,
                          const model::Question& question, const std::set<model::Ref>& seen,
                          bool whole_tiles) {
    model::WorldCase world = empty_world(numbering);
    model::Ask ask{{}, question};
    ask.question.start = ask.question.goal = 0;
    // No case stores these.
    ask.question.corridor.clear();
    ask.question.area_costs.clear();
    ask.question.corridor_reach = model::Question().corridor_reach;

    std::vector<std::vector<bool>> kept;
    for (std::size_t i = 0; i < level.tiles.size(); ++i) {
        const model::Ref first = numbering.tile_ref(i);
        std::vector<bool> keep(level.tiles[i].tile.polygons.size(), whole_tiles);
        const auto begin = seen.lower_bound(first);
        const auto end = seen.lower_bound(first + keep.size());
        if (begin == end) continue;

        const auto id = static_cast<std::uint32_t>(kept.size());
        std::for_each(begin, end, [&](model::Ref ref) { keep[ref - first] = true; });
        if (question.start - first < keep.size())
            ask.place = {id, static_cast<std::uint32_t>(question.start - first)};
        if (question.goal - first < keep.size())
            ask.goal = {id, static_cast<std::uint32_t>(question.goal - first)};
        world.steps.emplace_back(model::AddTile{id, subjects::to_model(level.tiles[i].tile)});
        kept.push_back(std::move(keep));
    }
    world.steps.emplace_back(ask);
    for (std::uint32_t id = 0; id < kept.size(); ++id) casefile::keep_polygons(world, id, kept[id]);
    return world;
}

}  // namespace

std::string CaseCutter::around_answer(const check::Judgement& judged) const {
    const model::Question& question = judged.question;
    const std::vector<model::Ref> involved = judged.polygons();
    std::set<model::Ref> seen(involved.begin(), involved.end());
    seen.insert(question.goal);
    std::set<model::Ref> corridor(question.corridor.begin(), question.corridor.end());
    std::set<model::Ref> searched = seen;
    for (const model::SearchNode& node : judged.actual.nodes) searched.insert(node.polygon);

    // On its polygons alone, a case can find no other corridor. A fault of linking may need a whole tile.
    for (const std::set<model::Ref>* polygons : {&seen, &corridor, &searched}) {
        if (polygons->empty()) continue;
        model::WorldCase world = asked_on(level, numbering, question, *polygons, polygons == &searched);
        if (world.steps.size() < 2) continue;
        if (judged.failure) {
            std::string text = shrunk_text(std::move(world), target, subject, *judged.failure->cause);
            if (!text.empty()) return text;
            continue;
        }
        const model::Case right{std::string(target.name), std::move(world),
                                std::string(subject.traits().name)};
        if (check::run_case(right, subject).failures.empty())
            return "# The answer is right.\n" + check::to_text(right);
    }
    return {};
}

std::string CaseCutter::around_tile(std::size_t index, const check::Cause& cause) const {
    model::WorldCase world = empty_world(numbering);
    const Tile& middle = level.tiles[index].tile;
    for (const io::StoredTile& stored : level.tiles) {
        if (std::abs(std::int64_t{stored.tile.x} - middle.x) > 1 ||
            std::abs(std::int64_t{stored.tile.y} - middle.y) > 1)
            continue;
        world.steps.emplace_back(
            model::AddTile{static_cast<std::uint32_t>(world.steps.size()), subjects::to_model(stored.tile)});
    }
    // A known fault of linking fails only the target that defines it.
    const auto defines_it = [&cause](const check::Target& row) {
        return std::ranges::count(row.causes, &cause) != 0;
    };
    return shrunk_text(std::move(world),
                       cause.known ? *std::ranges::find_if(check::all_targets(), defines_it) : target,
                       subject, cause);
}

}  // namespace vicinity::audit
