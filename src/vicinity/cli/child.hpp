#pragma once

#include <sys/types.h>

#include <array>
#include <functional>
#include <optional>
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
    };

    /// SIGALRM ends it after `timeout_seconds`.
    Child(const std::function<std::string()>& work, unsigned timeout_seconds);
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child();

    /// Throws the work's std::runtime_error, or one of its own if the machine ended the work.
    Ending wait();

private:
    pid_t process_ = -1;
    std::array<int, 2> pipes_{-1, -1};  ///< the result's and standard error's
};

}  // namespace vicinity::cli
