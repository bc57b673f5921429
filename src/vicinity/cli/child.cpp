#include "vicinity/cli/child.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "vicinity/check/process.hpp"

namespace vicinity::cli {
namespace {

// What the first byte from the child says of the rest.
constexpr char result_mark = 'R';
constexpr char error_mark = 'E';

[[noreturn]] void refuse(const char* what) {
    throw std::runtime_error(std::string(what) + ": " + std::strerror(errno));
}

[[noreturn]] void run_child(const std::function<std::string()>& work, int pipe) {
    std::string sent;
    try {
        sent = result_mark + work();
    } catch (const std::runtime_error& error) {
        sent = error_mark + std::string(error.what());
    } catch (...) {
        std::terminate();  // nothing may unwind into the parent's code
    }
    for (std::string_view rest = sent; !rest.empty();) {
        const ssize_t written = write(pipe, rest.data(), rest.size());
        if (written < 0 && errno != EINTR) _exit(1);
        rest.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
    }
    _exit(0);
}

/// Both at once, or the child could block on the one that is not being read.
std::array<std::string, 2> drain(const std::array<int, 2>& pipes) {
    std::array<std::string, 2> texts;
    std::array<pollfd, 2> open{{{pipes[0], POLLIN, 0}, {pipes[1], POLLIN, 0}}};
    while (open[0].fd >= 0 || open[1].fd >= 0) {
        if (poll(open.data(), open.size(), -1) < 0) {
            if (errno != EINTR) refuse("cannot hear from a child process");
            continue;
        }
        for (std::size_t i = 0; i < open.size(); ++i) {
            if (open[i].revents == 0) continue;
            std::array<char, 4096> block{};
            const ssize_t count = read(open[i].fd, block.data(), block.size());
            if (count > 0) texts[i].append(block.data(), static_cast<std::size_t>(count));
            if (count == 0 || (count < 0 && errno != EINTR)) open[i].fd = -1;
        }
    }
    return texts;
}

/// In our own words, or in a sanitizer's.
bool lacked_memory(const std::string& errors) {
    for (const std::string_view sign :
         {check::out_of_memory, std::string_view("Sanitizer: out-of-memory"),
          std::string_view("Sanitizer: out of memory"), std::string_view("Sanitizer failed to allocate")}) {
        if (errors.find(sign) != std::string::npos) return true;
    }
    return false;
}

}  // namespace

Child::Child(const std::function<std::string()>& work, unsigned timeout_seconds) {
    std::array<int, 2> result{};
    std::array<int, 2> errors{};
    if (pipe(result.data()) != 0 || pipe(errors.data()) != 0) refuse("no pipe for a child process");
    std::fflush(nullptr);
    process_ = fork();
    if (process_ < 0) refuse("no child process");
    if (process_ == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(errors[1], STDERR_FILENO);
        alarm(timeout_seconds);
        run_child(work, result[1]);
    }
    close(result[1]);
    close(errors[1]);
    pipes_ = {result[0], errors[0]};
}

Child::~Child() {
    for (const int pipe : pipes_) close(pipe);
    if (process_ <= 0) return;
    kill(process_, SIGKILL);
    waitpid(process_, nullptr, 0);
}

Child::Ending Child::wait() {
    auto [sent, errors] = drain(pipes_);
    int status = 0;
    while (waitpid(process_, &status, 0) < 0 && errno == EINTR) {
    }
    process_ = -1;

    Ending ending{std::nullopt, std::move(errors), WIFSIGNALED(status) ? WTERMSIG(status) : 0,
                  WIFEXITED(status) ? WEXITSTATUS(status) : 0};
    if (status == 0 && sent.starts_with(error_mark)) throw std::runtime_error(sent.substr(1));
    if (status == 0 && sent.starts_with(result_mark)) {
        ending.result = sent.substr(1);
    } else if (lacked_memory(ending.errors)) {
        throw std::runtime_error(std::string(check::out_of_memory));
    } else if (ending.signal == SIGKILL) {
        throw std::runtime_error("the run was killed from outside, as when the machine runs out of memory");
    }
    return ending;
}

}  // namespace vicinity::cli
