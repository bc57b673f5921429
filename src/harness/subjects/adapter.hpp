#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "harness/adapter/adapter.h"

// Which Detour is the subject `detour`, and how it is called without harm.
namespace vicinity::subjects {

/// Detour's status bits.
enum : std::uint32_t {
    dt_failure = 1U << 31,
    dt_success = 1U << 30,
    dt_in_progress = 1U << 29,
    dt_invalid_param = 1U << 3,
    dt_buffer_too_small = 1U << 4,
    dt_out_of_nodes = 1U << 5,
    dt_partial_result = 1U << 6,
};

/// Of the Detour that this program is linked to. Null if there is none.
const VicinityAdapter* linked_adapter();

/// The module that VICINITY_ADAPTER names, if it names one. It is read once.
const std::optional<std::filesystem::path>& adapter_file();

/// That module's, or else the linked one. Throws a std::runtime_error if it cannot be used.
const VicinityAdapter* chosen_adapter();

/// The options that make another command use the same Detour, each after a space.
std::string adapter_option(std::string (*quote)(std::string_view));

using Handle = std::unique_ptr<void, void (*)(void*)>;

void on_failed_assert(const char* expression, const char* file, int line);
void run_guarded(void (*call)(void*), void* argument, bool is_known_to_hang, std::string_view function,
                 const void* place);

/// Runs a call into Detour, and turns a crash, a failed assert or an endless loop inside it into a
/// `SubjectCrash`. The call is abandoned without unwinding, so it must own nothing.
///
/// A hang is 2 s of processor time. Shrinking and audits meet hundreds, so it is 0.1 s for a call that is
/// known to hang, or whose `place` has hung before: by default, its place in the source. A large mesh needs
/// all of the 2 s.
template <class Call>
void guarded(Call call, bool is_known_to_hang = false, std::string_view function = {},
             const void* place = nullptr) {
    void (*const run)(void*) = [](void* erased) { (*static_cast<Call*>(erased))(); };
    run_guarded(run, &call, is_known_to_hang, function,
                place != nullptr ? place : reinterpret_cast<const void*>(run));
}

/// The same for a call that has a result. `function` is Detour's name for it.
template <class Call>
auto result_of(std::string_view function, Call call) {
    decltype(call()) result{};
    guarded([&] { result = call(); }, false, function);
    return result;
}

}  // namespace vicinity::subjects
