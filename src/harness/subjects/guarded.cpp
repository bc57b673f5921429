#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <new>

#include "harness/subjects/adapter.hpp"
#include "harness/subjects/subject.hpp"

namespace vicinity::subjects {
namespace {

constexpr std::array fatal_signals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
std::array<struct sigaction, NSIG> earlier_actions;

thread_local sigjmp_buf* escape = nullptr;
thread_local std::array<char, 256> failed_assert;

// Each thread's processor time is counted in ticks, so that a busy machine does not pass for a hang.
constexpr int tick_signal = SIGVTALRM;
constexpr long tick_nanoseconds = 50'000'000;
thread_local volatile std::sig_atomic_t ticks_left = 0;

void on_tick(int signal) {
    if (escape == nullptr) return;
    ticks_left = ticks_left - 1;
    if (ticks_left <= 0) siglongjmp(*escape, signal);
}

/// The places whose calls have hung. They are shared with child processes,
/// since each attempt at shrinking has one of its own.
using Places = std::array<std::atomic<const void*>, 64>;
Places& hung_places = []() -> Places& {
    static Places unshared;
    void* const memory =
        mmap(nullptr, sizeof(Places), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? unshared : *new (memory) Places{};
}();

class Ticker {
public:
    Ticker() { start(); }
    Ticker(const Ticker&) = delete;
    Ticker& operator=(const Ticker&) = delete;
    ~Ticker() { timer_delete(timer_); }

    void start() {
        sigevent event{};
        event.sigev_notify = SIGEV_THREAD_ID;
        event.sigev_signo = tick_signal;
        event._sigev_un._tid = gettid();
        const itimerspec period{{0, tick_nanoseconds}, {0, tick_nanoseconds}};
        if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer_) != 0 ||
            timer_settime(timer_, 0, &period, nullptr) != 0)
            throw std::runtime_error(std::string("no timer to catch hangs with: ") + std::strerror(errno));
        is_running = true;
    }

    static inline thread_local bool is_running = false;  ///< a child process inherits no timer

private:
    timer_t timer_{};
};

void on_signal(int signal) {
    if (escape != nullptr) siglongjmp(*escape, signal);
    // Not Detour's doing: hand it to the sanitizer, the fuzzer or the system. A fault recurs by itself.
    sigaction(signal, &earlier_actions[signal], nullptr);
    if (signal == SIGABRT || signal == SIGTRAP) std::raise(signal);
}

bool install_handlers() {
    struct sigaction action{};
    action.sa_handler = on_signal;
    action.sa_flags = SA_NODEFER | SA_ONSTACK;  // leaving by a jump must not leave the signal blocked
    for (const int signal : fatal_signals) sigaction(signal, &action, &earlier_actions[signal]);
    action.sa_handler = on_tick;
    action.sa_flags = SA_NODEFER | SA_RESTART;
    sigaction(tick_signal, &action, nullptr);
    pthread_atfork(nullptr, nullptr, [] { Ticker::is_running = false; });
    return true;
}

/// Lets the handler run when the fault is an overflowed stack.
class SignalStack {
public:
    SignalStack() {
        stack_t present{};
        sigaltstack(nullptr, &present);
        if ((present.ss_flags & SS_DISABLE) == 0) return;
        memory_.resize(std::size_t{1} << 16);
        const stack_t ours{.ss_sp = memory_.data(), .ss_size = memory_.size()};
        sigaltstack(&ours, nullptr);
    }

    ~SignalStack() {
        const stack_t none{.ss_flags = SS_DISABLE};
        if (!memory_.empty()) sigaltstack(&none, nullptr);
    }

private:
    std::vector<char> memory_;
};

}  // namespace

void on_failed_assert(const char* expression, const char* file, int line) {
    std::snprintf(failed_assert.data(), failed_assert.size(), "Detour asserted %s at %s:%d", expression, file,
                  line);
    if (escape != nullptr) siglongjmp(*escape, -1);
    std::fprintf(stderr, "%s\n", failed_assert.data());
    std::abort();
}

void run_guarded(void (*call)(void*), void* argument, bool is_known_to_hang, std::string_view function,
                 const void* place) {
    [[maybe_unused]] static const bool installed = install_handlers();
    thread_local const SignalStack stack;
    thread_local Ticker ticker;
    if (!Ticker::is_running) ticker.start();

    // Its own slot, or the first that is free.
    auto* const volatile slot =
        &*std::find_if(hung_places.begin(), hung_places.end() - 1,
                       [place](const auto& held) { return held == place || held == nullptr; });
    sigjmp_buf here;
    const int cause = sigsetjmp(here, 0);
    if (cause == 0) {
        ticks_left = is_known_to_hang || *slot == place ? 2 : 40;
        escape = &here;
        call(argument);
    }
    escape = nullptr;
    if (cause < 0) throw SubjectCrash(failed_assert.data(), function);
    if (cause == tick_signal) {
        *slot = place;
        throw SubjectCrash("Detour is in a loop that does not end", function, true);
    }
    if (cause > 0) throw SubjectCrash(std::string("Detour crashed: ") + strsignal(cause), function);
}

}  // namespace vicinity::subjects
