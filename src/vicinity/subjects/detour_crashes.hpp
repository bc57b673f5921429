#pragma once

namespace vicinity::subjects {

void run_guarded(void (*call)(void*), void* argument, bool is_known_to_hang);

/// Runs a call into Detour, and turns a crash, a failed assert or an endless loop inside it into a
/// `SubjectCrash`. The call is abandoned without unwinding, so it must own nothing.
///
/// A hang is 2 s of processor time. Shrinking and audits meet hundreds, so it is 0.1 s for a call that is
/// known to hang, or whose place in the source has hung before. Others keep their 2 s: a large mesh is slow
/// to make.
template <class Call>
void guarded(Call call, bool is_known_to_hang = false) {
    run_guarded([](void* erased) { (*static_cast<Call*>(erased))(); }, &call, is_known_to_hang);
}

}  // namespace vicinity::subjects
