#include "cli/child.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <utility>

#include "harness/check/finding.hpp"
#include "vicinity/io/detail/file.hpp"

namespace vicinity::cli {
namespace {

// What the first byte from the child says of the rest.
constexpr char result_mark = 'R';
constexpr char error_mark = 'E';

constexpr std::chrono::milliseconds between_looks{100};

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

std::chrono::nanoseconds processor_time_of(pid_t process) {
    clockid_t clock{};
    timespec time{};
    if (clock_getcpuclockid(process, &clock) == 0) clock_gettime(clock, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

/// Asleep, and so not running, ready to run, stopped or waiting for a disk. Without /proc it may always be.
bool may_be_blocked(pid_t process) {
    const Result<std::string> stat =
        io::detail::read_file("/proc/" + std::to_string(process) + "/stat", 4096);
    return !stat || stat->find(") S ") != std::string::npos;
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

Child::Child(const std::function<std::string()>& work, unsigned timeout_seconds,
             const std::atomic<std::uint64_t>* step)
    : timeout_(timeout_seconds), step_(step) {
    std::array<int, 2> result{};
    std::array<int, 2> errors{};
    if (pipe(result.data()) != 0 || pipe(errors.data()) != 0) refuse("no pipe for a child process");
    std::fflush(nullptr);
    process_ = fork();
    if (process_ < 0) refuse("no child process");
    if (process_ == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(errors[1], STDERR_FILENO);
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

void Child::hear(std::size_t pipe) {
    std::array<char, 4096> block{};
    const ssize_t count = read(pipes_[pipe], block.data(), block.size());
    if (count > 0) heard_[pipe].append(block.data(), static_cast<std::size_t>(count));
    if (count == 0 || (count < 0 && errno != EINTR)) close(std::exchange(pipes_[pipe], -1));
}

void Child::end_if_hung() {
    const Clock::duration passed = Clock::now() - looked_at_;
    if (passed < between_looks) return;
    looked_at_ += passed;
    const Clock::duration before = std::exchange(processor_time_, processor_time_of(process_));
    // After a long gap we were held up ourselves, and cannot tell what it did meanwhile.
    spent_ += std::min<Clock::duration>(may_be_blocked(process_) ? passed : processor_time_ - before,
                                        2 * between_looks);
    if (const std::uint64_t step = step_ != nullptr ? step_->load() : 0;
        std::exchange(last_step_, step) != step)
        spent_ = {};
    if (spent_ < timeout_) return;
    hung_ = true;
    kill(process_, SIGKILL);
    for (int& pipe : pipes_) close(std::exchange(pipe, -1));
}

std::size_t Child::wait_for_any(std::span<Child* const> children) {
    for (;;) {
        // All pipes at once, or a child could block on one that is not being read.
        std::vector<pollfd> pipes;
        for (std::size_t i = 0; i < children.size(); ++i) {
            if (children[i]->pipes_ == std::array{-1, -1}) return i;
            for (const int pipe : children[i]->pipes_) pipes.push_back({pipe, POLLIN, 0});
        }
        if (poll(pipes.data(), pipes.size(), between_looks.count()) < 0 && errno != EINTR)
            refuse("cannot hear from a child process");
        for (std::size_t i = 0; i < pipes.size(); ++i)
            if (pipes[i].revents != 0) children[i / 2]->hear(i % 2);
        for (Child* child : children) child->end_if_hung();
    }
}

Child::Ending Child::wait() {
    wait_for_any(std::array{this});
    auto& [sent, errors] = heard_;
    int status = 0;
    while (waitpid(process_, &status, 0) < 0 && errno == EINTR) {
    }
    process_ = -1;

    Ending ending{std::nullopt, std::move(errors), WIFSIGNALED(status) ? WTERMSIG(status) : 0,
                  WIFEXITED(status) ? WEXITSTATUS(status) : 0, hung_};
    if (hung_) return ending;
    if (status == 0 && sent.starts_with(error_mark)) throw std::runtime_error(sent.substr(1));
    if (status == 0 && sent.starts_with(result_mark))
        ending.result = sent.substr(1);
    else if (lacked_memory(ending.errors))
        throw std::runtime_error(std::string(check::out_of_memory));
    else if (ending.signal == SIGKILL)
        throw std::runtime_error("the run was killed from outside, as when the machine runs out of memory");
    return ending;
}

}  // namespace vicinity::cli
