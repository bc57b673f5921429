// Saved inputs are read through this, so what it makes of given bytes is frozen.

#include "harness/targets/node_queue/node_queue.hpp"

namespace vicinity::node_queue {

model::Body generate_case(generate::Choices& choices) {
    using enum model::QueueStep::Kind;
    // Some faults show only many levels down, so a heap is often filled first.
    model::QueueCase made{
        choices.pick({8U, 1U, 2U, 7U, 33U, 64U, 300U, 300U, choices.one_in(8) ? 2048U : 100U})};
    const float unit = choices.pick({1.0F, 1.0F, 0.001F, 1e-7F, 4097.0F});
    const float base = choices.pick({0.0F, 0.0F, 1000.0F});
    const unsigned totals = choices.pick({256U, 256U, 4U});
    if (choices.one_in(2))
        made.steps.push_back(
            {fill, base + unit * 256, made.capacity - choices.below(std::min(made.capacity, 4U))});
    while (!choices.used_up()) {
        model::QueueStep step{choices.one_in(100) ? clear
                                                  : choices.pick({push, push, push, pop, pop, lower, lower})};
        if (step.kind == push || step.kind == lower)
            step.total = (step.kind == push ? base : 0) + unit * static_cast<float>(choices.below(totals));
        if (step.kind == lower) step.index = choices.below(made.capacity);
        made.steps.push_back(step);
    }
    return made;
}

}  // namespace vicinity::node_queue
