// What it makes of given bytes is frozen, for saved inputs.

#include "harness/targets/random/random.hpp"

namespace vicinity::random {

model::Question generate_question(const generate::QuestionSite& site) {
    using Value = model::Option::Value;
    generate::Choices& choices = site.choices;
    model::Question question{
        .centre = choose_footing(site),
        .radius = static_cast<float>(site.scale * choices.pick({3.1, 1.3, 6.7, 0.0, 13.0}))};
    choose_limits(site, question);
    if (choices.one_in(2)) question.options[model::anywhere] = Value{};
    question.options[model::seed] = Value{choices.below(256)};
    // Enough to show how they are spread take as long as twenty other cases.
    question.options[model::draws] = Value{choices.one_in(24) ? 600 : choices.pick({1U, 4U, 12U})};
    if (draws_of(question) < 600 && choices.one_in(3)) question.options[model::extremes] = Value{};
    return question;
}

}  // namespace vicinity::random
