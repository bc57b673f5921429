#include "harness/subjects/subject.hpp"

#include <cstdlib>

#include "harness/subjects/shared.hpp"

namespace vicinity::subjects {

model::Answer Caller::ask(const model::Question& question, const Variant& variant) {
    for (;;) {
        model::Answer answer = ask_within(question, std::min(question.max_results, room_),
                                          std::min(question.max_nodes, nodes_), variant);
        if (answer.out_of_nodes && nodes_ < std::min(question.max_nodes, 1U << 30))
            nodes_ *= 4;
        else if (answer.buffer_too_small && (answer.found.empty() || answer.found.size() == room_) &&
                 room_ < std::min(question.max_results, 1U << 22))
            room_ *= 4;
        else
            return answer;
    }
}

const Subject& classic_on_own_mesh() {
    static const OwnSubject subject({"classic", Implementation::classic});
    return subject;
}

std::span<const Subject* const> all_subjects() {
    static const OwnSubject own({"vicinity"});
#ifdef VICINITY_WITH_DETOUR
    static const std::array<const Subject*, 4> subjects{&own, &on_detour_mesh(Implementation::cure),
                                                        &on_detour_mesh(Implementation::classic),
                                                        &on_detour_mesh(Implementation::detour)};
#else
    static const std::array<const Subject*, 2> subjects{&own, &classic_on_own_mesh()};
#endif
    return subjects;
}

const Subject* find_subject(std::string_view name) {
    for (const Subject* subject : all_subjects())
        if (subject->traits().name == name) return subject;
    return nullptr;
}

const Subject& subject_named(std::string_view name) {
    if (const Subject* subject = find_subject(name)) return *subject;
    std::string message = "no subject '" + std::string(name) + "' in this build, which has:";
    for (const Subject* subject : all_subjects()) (message += ' ') += subject->traits().name;
    if (find_subject("detour") == nullptr)
        message += ". For drop-in and detour, install Detour and configure again";
    throw Unsupported(message);
}

const Subject& subject_from_environment() {
    const char* const name = std::getenv("VICINITY_SUBJECT");
    return subject_named(name != nullptr && *name != '\0' ? name : "vicinity");
}

}  // namespace vicinity::subjects
