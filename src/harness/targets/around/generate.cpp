// What it makes of given bytes is frozen, for saved inputs.

#include "harness/targets/around/around.hpp"

namespace vicinity::around {

model::Question generate_question(const generate::QuestionSite& site) {
    generate::Choices& choices = site.choices;
    model::Question question{
        .centre = choose_footing(site),
        .radius = static_cast<float>(site.scale * choices.pick({3.1, 1.3, 6.7, 0.4, 13.0, 40.0}))};
    const bool is_shape = choices.one_in(2);
    if (site.tie && !is_shape) question = {.centre = site.tie->centre, .radius = site.tie->distance};
    const model::Question sound = question;
    choose_limits(site, question);
    if (question.max_nodes != model::unlimited) question.max_nodes += 3;
    if (choices.one_in(2)) question.options[model::costs] = model::Option::Value{};
    if (!is_shape) return question;
    // Nothing is promised for a shape's odd numbers.
    question.centre = sound.centre;
    question.radius = sound.radius;
    question.options[model::corners] = {choices.pick({4U, 3U, 5U, 6U, 9U})};
    return question;
}

}  // namespace vicinity::around
