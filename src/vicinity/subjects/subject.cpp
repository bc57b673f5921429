#include "vicinity/subjects/subject.hpp"

#include <array>
#include <cstdlib>

#include "vicinity/subjects/own.hpp"
#include "vicinity/subjects/walker.hpp"

namespace vicinity::subjects {

bool has_crowd() {
#ifdef VICINITY_WITH_CROWD
    return true;
#else
    return false;
#endif
}

std::span<const Subject* const> all_subjects() {
#ifdef VICINITY_WITH_DETOUR
    static const std::array subjects{&own_subject(), &drop_in_subject(), &classic_on_detour_subject(),
                                     &detour_subject()};
#else
    static const std::array subjects{&own_subject(), &classic_subject()};
#endif
    return subjects;
}

const Subject* find_subject(std::string_view name) {
    for (const Subject* subject : all_subjects()) {
        if (subject->traits().name == name) return subject;
    }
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
