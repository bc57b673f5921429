#pragma once

#include <sys/types.h>

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

namespace vicinity::cli {

/// Work done in a process of its own. It reports through pipes, so it needs no room on any disk.
class Child {
public:
    struct Ending {
        std::optional<std::string> result;  ///< what the work returned; none if it died first
        std::string errors;                 ///< its standard error
        int signal = 0;
        int exit_code = 0;
        bool hung = false;
    };

    /// It hangs if it computes or is blocked for `timeout_seconds`. Time in which it is suspended, or waits
    /// for a processor or a disk, does not count. The count starts again whenever it changes `step`, which
    /// must be in shared memory.
    Child(const std::function<std::string()>& work, unsigned timeout_seconds,
          const std::atomic<std::uint64_t>* step = nullptr);
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child();

    /// Hears from them all, and ends those that hang, until one has ended. Gives its index.
    static std::size_t wait_for_any(std::span<Child* const> children);

    /// Throws the work's std::runtime_error, or one of its own if the machine ended the work.
    Ending wait();

private:
    using Clock = std::chrono::steady_clock;

    void hear(std::size_t pipe);
    void end_if_hung();

    pid_t process_ = -1;
    std::array<int, 2> pipes_{-1, -1};  ///< the result's and standard error's, while they are open
    std::array<std::string, 2> heard_;

    std::chrono::seconds timeout_;
    Clock::duration spent_{};
    bool hung_ = false;
    const std::atomic<std::uint64_t>* step_;
    // As they were at the last look.
    Clock::time_point looked_at_ = Clock::now();
    Clock::duration processor_time_{};
    std::uint64_t last_step_ = 0;
};

}  // namespace vicinity::cli
