#pragma once

namespace vicinity::subjects {

void run_guarded(void (*call)(void*), void* argument);

/// Runs a call into Detour, and turns a crash, a failed assert or an endless loop inside it into a
/// `SubjectCrash`. The call is abandoned without unwinding, so it must own nothing.
template <class Call>
void guarded(Call call) {
    run_guarded([](void* erased) { (*static_cast<Call*>(erased))(); }, &call);
}

}  // namespace vicinity::subjects
