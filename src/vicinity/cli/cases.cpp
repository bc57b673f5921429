#include "vicinity/cli/cases.hpp"

#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <memory>
#include <nlohmann/json.hpp>

#include "vicinity/cli/output.hpp"
#include "vicinity/io/detail/file.hpp"
#include "vicinity/scene/case_file.hpp"
#include "vicinity/scene/text.hpp"

namespace vicinity::cli {
namespace {

/// Unlike a pipe, it never fills, so the parent can simply wait.
class Spool {
public:
    Spool() {
        if (!file_) throw std::runtime_error(fmt::format("no temporary file: {}", std::strerror(errno)));
    }

    std::FILE* file() const { return file_.get(); }

    std::string read() const {
        if (std::fseek(file(), 0, SEEK_SET) != 0) return {};
        std::string text;
        for (int c = 0; (c = std::fgetc(file())) != EOF;) text += static_cast<char>(c);
        return text;
    }

private:
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{std::tmpfile(), std::fclose};
};

[[noreturn]] void run_child(const std::function<check::Verdict()>& work, const Spool& result) {
    Json sent;
    try {
        const check::Verdict verdict = work();
        sent = {{"abstained", verdict.abstained}, {"failures", Json::array()}};
        for (const check::Failure& failure : verdict.failures)
            sent["failures"].push_back({failure.check, failure.cause, failure.message});
    } catch (const std::runtime_error& error) {
        sent = {{"error", error.what()}};
    } catch (...) {
        std::terminate();  // nothing may unwind into the parent's code
    }
    std::fputs(sent.dump(-1, ' ', false, Json::error_handler_t::replace).c_str(), result.file());
    _exit(std::fflush(result.file()) == 0 ? 0 : 1);
}

check::Failure cause_of_death(int status, const std::string& said, unsigned timeout_seconds) {
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM) {
        return {"hang", check::Cause::crash, fmt::format("no answer in {} s", timeout_seconds)};
    }
    // Such as "SUMMARY: AddressSanitizer: heap-buffer-overflow file.cpp:12".
    constexpr std::string_view marker = "Sanitizer: ";
    const std::size_t summary = said.find(marker, said.find("SUMMARY: "));
    if (summary != std::string::npos) {
        const std::size_t kind = summary + marker.size();
        return {said.substr(kind, said.find_first_of(" \n", kind) - kind), check::Cause::crash,
                said.substr(0, said.find('\n', kind))};
    }
    const std::string how =
        WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : fmt::format("exit code {}", WEXITSTATUS(status));
    return {"crash", check::Cause::crash, said + "the run ended with: " + how};
}

std::optional<scene::Target> fallback_target(const Arguments& arguments) {
    if (arguments.target.empty()) return std::nullopt;
    if (const std::optional<scene::Target> target = scene::target_named(arguments.target)) return target;
    std::string names;
    for (const scene::Target target : scene::all_targets) names += fmt::format(" {}", name_of(target));
    throw std::runtime_error(fmt::format("no target '{}'; there are:{}", arguments.target, names));
}

}  // namespace

SavedCase open_case(const std::filesystem::path& file, const Arguments& arguments) {
    const Result<std::string> bytes = io::detail::read_file(file, scene::text_limits::bytes);
    if (!bytes) throw std::runtime_error(bytes.error().message);
    try {
        scene::Case read = scene::read_case(*bytes, fallback_target(arguments));
        const std::string name = !arguments.subject.empty() ? arguments.subject
                                 : !read.subject.empty()    ? read.subject
                                                            : "vicinity";
        return {*bytes, std::move(read), check::subject_named(name)};
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(file.string() + ": " + error.what());
    }
}

check::Verdict run_isolated(const std::function<check::Verdict()>& work, unsigned timeout_seconds) {
    const Spool result;
    const Spool said;
    std::fflush(nullptr);
    const pid_t child = fork();
    if (child < 0) throw std::runtime_error(fmt::format("no child process: {}", std::strerror(errno)));
    if (child == 0) {
        dup2(fileno(said.file()), STDERR_FILENO);
        alarm(timeout_seconds);
        run_child(work, result);
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }

    const Json sent = Json::parse(result.read(), nullptr, false);
    if (status != 0 || sent.is_discarded()) return {{cause_of_death(status, said.read(), timeout_seconds)}};
    if (sent.contains("error")) throw std::runtime_error(sent["error"].get<std::string>());
    check::Verdict verdict{{}, sent["abstained"].get<bool>()};
    for (const Json& failure : sent["failures"]) {
        verdict.failures.push_back(
            {failure[0].get<std::string>(), failure[1].get<check::Cause>(), failure[2].get<std::string>()});
    }
    return verdict;
}

}  // namespace vicinity::cli
