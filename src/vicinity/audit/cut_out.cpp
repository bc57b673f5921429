#include "vicinity/audit/cut_out.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "vicinity/check/convert.hpp"
#include "vicinity/check/finding.hpp"
#include "vicinity/scene/shrink.hpp"

namespace vicinity::audit {
namespace {

scene::WorldCase empty_world(const Numbering& numbering) {
    scene::WorldCase world{check::to_scene(numbering.options())};
    // A lone tile with no area has a cell of no size, which a case cannot have.
    for (float* size : {&world.settings.tile_width, &world.settings.tile_depth})
        *size = *size > 0 ? *size : 1;
    return world;
}

std::string shrunk_text(scene::WorldCase world, const check::Subject& subject, check::Cause cause) {
    const auto failure_of = [&](const scene::Case& candidate) -> std::optional<check::Failure> {
        const check::Verdict verdict = run_case(candidate, subject);
        const auto found = std::ranges::find(verdict.failures, cause, &check::Failure::cause);
        if (found == verdict.failures.end()) return std::nullopt;
        return *found;
    };
    const scene::Case whole{scene::Target::neighbourhood, std::move(world)};
    const std::optional<check::Failure> failure = failure_of(whole);
    if (!failure) return {};
    const scene::Case small = check::shrink_failure(whole, subject, failure->name());
    return check::text_with_failure(small, subject, failure_of(small).value_or(*failure));
}

}  // namespace

std::string cut_out_query(const io::Level& level, const Numbering& numbering, const check::Subject& subject,
                          const scene::Example& example, check::Cause cause) {
    std::set<scene::Ref> seen{example.query.start};
    for (const scene::Visit& visit : example.expected.visits) seen.insert(visit.target);
    for (const scene::Found& found : example.actual.polygons) seen.insert(found.ref);

    scene::WorldCase world = empty_world(numbering);
    scene::Ask ask{{}, example.query};
    ask.query.start = 0;
    std::vector<std::vector<bool>> kept;
    for (std::size_t i = 0; i < level.tiles.size(); ++i) {
        const scene::Ref first = numbering.tile_ref(i);
        std::vector<bool> keep(level.tiles[i].tile.polygons.size());
        const auto begin = seen.lower_bound(first);
        const auto end = seen.lower_bound(first + keep.size());
        if (begin == end) continue;

        const auto id = static_cast<std::uint32_t>(kept.size());
        std::for_each(begin, end, [&](scene::Ref ref) { keep[ref - first] = true; });
        if (example.query.start - first < keep.size())
            ask.place = {id, static_cast<std::uint32_t>(example.query.start - first)};
        world.steps.emplace_back(scene::AddTile{id, check::to_scene(level.tiles[i].tile)});
        kept.push_back(std::move(keep));
    }
    world.steps.emplace_back(ask);
    for (std::uint32_t id = 0; id < kept.size(); ++id) keep_polygons(world, id, kept[id]);
    return shrunk_text(std::move(world), subject, cause);
}

std::string cut_out_tile(const io::Level& level, const Numbering& numbering, const check::Subject& subject,
                         std::size_t index, check::Cause cause) {
    scene::WorldCase world = empty_world(numbering);
    const Tile& middle = level.tiles[index].tile;
    for (const io::StoredTile& stored : level.tiles) {
        if (std::abs(std::int64_t{stored.tile.x} - middle.x) > 1 ||
            std::abs(std::int64_t{stored.tile.y} - middle.y) > 1)
            continue;
        world.steps.emplace_back(
            scene::AddTile{static_cast<std::uint32_t>(world.steps.size()), check::to_scene(stored.tile)});
    }
    return shrunk_text(std::move(world), subject, cause);
}

}  // namespace vicinity::audit
