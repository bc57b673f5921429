#include "harness/subjects/subject.hpp"

#include <cstdlib>

#include "harness/subjects/adapter.hpp"
#include "harness/subjects/shared.hpp"

namespace vicinity::subjects {

bool is_circling(std::span<const model::Ref> polygons) {
    return !polygons.empty() && std::ranges::count(polygons, polygons.back()) > 16;
}

model::Answer Caller::ask(const model::Question& question, const Variant& variant) {
    if (question.interrupted)
        return ask_within(question, std::min(question.max_results, most_when_interrupted),
                          most_when_interrupted, variant);
    for (;;) {
        model::Answer answer = ask_within(question, std::min(question.max_results, room_),
                                          std::min(question.max_nodes, nodes_), variant);
        if (answer.out_of_nodes && nodes_ < std::min(question.max_nodes, 1U << 30) &&
            answer.nodes.size() < std::min(question.max_nodes, model::most_detour_nodes))
            nodes_ *= 4;
        else if (answer.buffer_too_small && (answer.found.empty() || answer.found.size() == room_) &&
                 !is_circling(answer.polygons) && room_ < std::min(question.max_results, 1U << 22))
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
    static const std::vector<const Subject*> subjects = [] {
        std::vector<const Subject*> all{&own, &classic_on_own_mesh()};
        if (linked_adapter() != nullptr)
            all = {&own, &on_linked_mesh(Implementation::cure), &on_linked_mesh(Implementation::classic)};
        if (chosen_adapter() != nullptr) all.push_back(&detour_subject());
        return all;
    }();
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
        message += ". For drop-in and detour, install Detour and configure again; or give --adapter";
    throw Unsupported(message);
}

const Subject& subject_from_environment(std::string_view usual) {
    const char* const name = std::getenv("VICINITY_SUBJECT");
    return subject_named(name != nullptr && *name != '\0' ? name : adapter_file() ? "detour" : usual);
}

}  // namespace vicinity::subjects
