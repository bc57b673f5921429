#include "harness/check/world_run.hpp"

#include "harness/draw/pictures.hpp"
#include "harness/subjects/convert.hpp"

namespace vicinity::check {
namespace {

std::string describe(const std::optional<model::Ref>& ref) {
    return ref ? fmt::format("ref {}", *ref) : "a refusal";
}

void expect_same(std::string_view action, const char* function, model::Ref ref, bool expected, bool actual) {
    const auto word = [](bool done) -> std::string_view { return done ? "done" : "a refusal"; };
    if (expected != actual)
        stop("mesh-change", failure_text(fmt::format("{} {}", action, ref), word(expected), word(actual)),
             function);
}

}  // namespace

MeshOptions options_for(const model::WorldCase& world, const subjects::Subject& subject) {
    MeshOptions options = subjects::to_library(world.settings);
    // Detour allocates every slot at once, and a case cannot use more than it has steps.
    options.max_tiles = static_cast<std::uint32_t>(world.steps.size()) + 1;
    return subject.fit(options);
}

WorldRun::WorldRun(const model::WorldCase& world, Run& run)
    : run_(run),
      world_(run.subject.make_world(options_for(world, run.subject))),
      model_(std::make_shared<oracle::Linker>(subjects::to_model(world_->options()))) {}

model::Ref WorldRun::ref_of(const model::Place& place) const {
    const model::Ref tile = tiles_.at(place.tile);
    return tile == 0 ? 0 : tile + place.polygon;
}

bool WorldRun::change(const model::Step& step) {
    if (const auto* add = std::get_if<model::AddTile>(&step)) {
        const model::Ref restore = add->restores ? tiles_.at(*add->restores) : 0;
        const std::optional<model::Ref> expected = model_->add(add->tile, restore);
        const std::optional<model::Ref> actual = world_->add(subjects::to_library(add->tile), restore);
        if (actual != expected)
            stop("mesh-change",
                 failure_text(fmt::format("adding tile {}", add->id), describe(expected), describe(actual)),
                 "addTile");
        tiles_[add->id] = expected.value_or(0);
    } else if (const auto* remove = std::get_if<model::RemoveTile>(&step)) {
        const model::Ref ref = tiles_.at(remove->id);
        const subjects::Removal removal = world_->remove(ref);
        expect_same("removing tile", "removeTile", ref, model_->remove(ref),
                    removal != subjects::Removal::refused);
        if (removal == subjects::Removal::left_links_in_unseen_layers) {
            run_.verdict.add(
                {"stale-links", &missing_link,
                 fmt::format("removing tile {} beside a cell of over 32 layers\nexpected: no link to it\n"
                             "came:     links from the layers that Detour does not look at",
                             ref),
                 "removeTile"});
        }
    } else if (const auto* set = std::get_if<model::SetFlags>(&step)) {
        const model::Ref ref = ref_of(set->place);
        expect_same("setting the flags of", "setPolyFlags", ref, model_->set_flags(ref, set->flags),
                    world_->set_flags(ref, set->flags));
    } else {
        return false;
    }
    links_.reset();
    if (const std::optional<std::string> lost = world_->find_lost_links())
        stop("link-count", *lost, subjects::linking_functions);
    return true;
}

model::Question WorldRun::question_of(const model::Ask& ask) const {
    model::Question question = ask.question;
    question.start ^= ref_of(ask.place);
    if (ask.goal) question.goal = ref_of(*ask.goal);
    return question;
}

bool WorldRun::may_ask(const model::Question& question) {
    const model::Point& centre = question.centre;
    if ((std::isfinite(double{centre.x} + centre.y + centre.z + question.radius + question.end.x +
                       question.end.y + question.end.z + question.extents.x + question.extents.y +
                       question.extents.z) &&
         question.radius >= 0) ||
        !run_.subject.assumes_finite_numbers())
        return true;
    run_.verdict.abstained = true;
    run_.verdict.notes.insert(
        "It accepts an infinite position, so it is not asked about NaN, infinity or a negative radius.");
    return false;
}

const JudgedLinks& WorldRun::links() {
    if (links_) return *links_;
    links_.emplace(*world_, model_);
    run_.verdict.abstained |= links_->verdict.abstentions != 0;
    for (std::size_t i = 0; i < links_->causes.size(); ++i) {
        const oracle::LinkFault& fault = links_->verdict.faults[i];
        if (!links_->causes[i]->known)
            fail({"links", links_->causes[i], fault.message, std::string(subjects::linking_functions)},
                 {fault.from, fault.link.target});
    }
    show(nullptr, {});
    return *links_;
}

void WorldRun::fail(const Failure& failure, const std::vector<model::Ref>& marked) {
    show(&failure, marked);
    if (!failure.cause->known) throw Stop{failure};
    run_.verdict.add(failure);
}

void WorldRun::show(const Failure* failure, const std::vector<model::Ref>& marked) const {
    const model::Graph& graph = links_->verdict.right;
    if (run_.watcher) run_.watcher({[&] { return draw::draw_graph(graph, marked); }, failure, &graph});
}

}  // namespace vicinity::check
