#include "vicinity/check/world_run.hpp"

#include <fmt/core.h>

#include "vicinity/check/convert.hpp"

namespace vicinity::check {
namespace {

std::string describe(const std::optional<scene::Ref>& ref) {
    return ref ? fmt::format("ref {}", *ref) : "a refusal";
}

void expect_same(std::string_view action, scene::Ref ref, bool expected, bool actual) {
    if (actual == expected) return;
    const auto word = [](bool done) { return done ? "done" : "a refusal"; };
    stop("mesh-change",
         fmt::format("{} {}\nexpected: {}\ncame:     {}", action, ref, word(expected), word(actual)));
}

}  // namespace

MeshOptions options_for(const scene::WorldCase& world, const Subject& subject) {
    MeshOptions options = to_library(world.settings);
    // Detour allocates every slot at once, and a case cannot use more than it has steps.
    options.max_tiles = static_cast<std::uint32_t>(world.steps.size()) + 1;
    return subject.fit(options);
}

WorldRun::WorldRun(const scene::WorldCase& world, const Subject& subject, Verdict& verdict,
                   const Watcher& watcher)
    : traits_(subject.traits()),
      options_(options_for(world, subject)),
      world_(subject.make_world(options_)),
      model_(to_scene(options_)),
      verdict_(verdict),
      watcher_(watcher) {}

scene::Ref WorldRun::ref_of(const scene::Place& place) const {
    const scene::Ref tile = tiles_.at(place.tile);
    return tile == 0 ? 0 : tile + place.polygon;
}

bool WorldRun::change(const scene::Step& step) {
    if (const auto* add = std::get_if<scene::AddTile>(&step)) {
        const std::optional<scene::Ref> expected = model_.add(add->tile);
        const std::optional<scene::Ref> actual = world_->add(to_library(add->tile), 0);
        if (actual != expected) {
            stop("mesh-change", fmt::format("adding tile {}\nexpected: {}\ncame:     {}", add->id,
                                            describe(expected), describe(actual)));
        }
        tiles_[add->id] = expected.value_or(0);
    } else if (const auto* remove = std::get_if<scene::RemoveTile>(&step)) {
        const scene::Ref ref = tiles_.at(remove->id);
        expect_same("removing tile", ref, model_.remove(ref), world_->remove(ref));
    } else if (const auto* set = std::get_if<scene::SetFlags>(&step)) {
        const scene::Ref ref = ref_of(set->place);
        expect_same("setting the flags of", ref, model_.set_flags(ref, set->flags),
                    world_->set_flags(ref, set->flags));
    } else {
        return false;
    }
    links_.reset();
    return true;
}

scene::Query WorldRun::query_of(const scene::Ask& ask) const {
    scene::Query query = ask.query;
    query.start ^= ref_of(ask.place);
    return query;
}

const Links& WorldRun::links() {
    if (links_) return *links_;
    links_.emplace(*world_, model_, traits_);
    const oracle::Settlement& settlement = links_->settlement;
    verdict_.abstained |= settlement.abstentions != 0;
    for (std::size_t i = 0; i < settlement.faults.size(); ++i) {
        const oracle::LinkFault& fault = settlement.faults[i];
        if (!is_known(links_->causes[i]))
            fail({"links", links_->causes[i], fault.message}, {fault.from, fault.link.target});
    }
    if (watcher_) watcher_({settlement.right});
    return *links_;
}

void WorldRun::fail(const Failure& failure, std::vector<scene::Ref> marked) {
    if (watcher_) watcher_({links_->settlement.right, &failure, std::move(marked)});
    if (!is_known(failure.cause)) throw Stop{failure};
    verdict_.add(failure);
}

}  // namespace vicinity::check
