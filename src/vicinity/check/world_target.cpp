#include "vicinity/check/world_target.hpp"

#include "vicinity/casefile/shrink_world.hpp"
#include "vicinity/casefile/world_text.hpp"
#include "vicinity/check/world_run.hpp"
#include "vicinity/generate/v3/habits.hpp"
#include "vicinity/generate/world.hpp"

namespace vicinity::check {

unsigned WorldTarget::newest_version() const {
    return generate::newest_world_version;
}

model::Body WorldTarget::generate(generate::Choices& choices, unsigned version) const {
    const std::string habits = version >= 3 ? generate::v3::take_habits(choices) : "";
    model::WorldCase world = generate::generate_world(choices, version, asked_.form().generate);
    for (model::Step& step : world.steps) {
        if (auto* ask = std::get_if<model::Ask>(&step))
            ask->question = asked_.form().arguments.only(ask->question);
    }
    if (asked_.form().reshape != nullptr) asked_.form().reshape(choices, world);
    if (version >= 3) generate::v3::apply_habits(habits, asked_.form().arguments, world);
    return world;
}

model::Body WorldTarget::read(casefile::TextScanner& in) const {
    return read_world(in, asked_.form().arguments);
}

void WorldTarget::write(casefile::TextWriter& out, const model::Body& body) const {
    write_world(out, std::get<model::WorldCase>(body), asked_.form().arguments);
}

void WorldTarget::shrink(casefile::Shrinker& shrinker) const {
    shrink_world(shrinker);
}

void QueryTarget::check(const model::Body& body, Run& run) const {
    const auto& world = std::get<model::WorldCase>(body);
    WorldRun steps(world, run);
    const std::unique_ptr<Asker> asker = asked_.asker(steps.world());
    std::unique_ptr<Judge> judge;
    for (const model::Step& step : world.steps) {
        if (steps.change(step)) {
            judge.reset();
            continue;
        }
        const JudgedLinks& links = steps.links();
        if (!judge) judge = asked_.judge(*asker, steps.world(), links, 0);
        const model::Question question = steps.question_of(std::get<model::Ask>(step));
        if (!steps.may_ask(question)) continue;
        const Judgement judged = judge->judge(question, true);

        run.verdict.abstained |= judged.abstained;
        const Failure* const failure = judged.failure ? &*judged.failure : nullptr;
        if (run.watcher) {
            const auto side = failure != nullptr ? Comparison::Side::actual : Comparison::Side::expected;
            run.watcher({[&] { return judged.answers->draw(links.verdict.right, side); }, failure,
                         &links.verdict.right, &question, judged.answers.get()});
        }
        if (failure == nullptr) continue;
        if (!failure->cause->known) throw Stop{*failure};
        run.verdict.add(*failure);
    }
    steps.links();
}

}  // namespace vicinity::check
