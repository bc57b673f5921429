#include "vicinity/cli/isolate.hpp"

#include <fmt/core.h>

#include <cstring>
#include <nlohmann/json.hpp>

namespace vicinity::cli {
namespace {

std::string encode_verdict(const check::Verdict& verdict) {
    Json sent{{"abstained", verdict.abstained}, {"notes", verdict.notes}, {"failures", Json::array()}};
    for (const check::Failure& failure : verdict.failures) sent["failures"].push_back(encode(failure));
    return sent.dump(-1, ' ', false, Json::error_handler_t::replace);
}

check::Verdict decode_verdict(const Json& sent) {
    check::Verdict verdict{{}, sent["abstained"].get<bool>(), sent["notes"].get<std::set<std::string>>()};
    for (const Json& failure : sent["failures"]) verdict.failures.push_back(decode_failure(failure));
    return verdict;
}

}  // namespace

Json encode(const check::Failure& failure) {
    return {failure.check, failure.cause->name, failure.message};
}

check::Failure decode_failure(const Json& sent) {
    return {sent[0], check::find_cause(sent[1].get<std::string>()), sent[2]};
}

check::Failure cause_of_death(const Child::Ending& ending, unsigned timeout_seconds) {
    if (ending.hung) return {"hang", &check::hang, fmt::format("no answer in {} s", timeout_seconds)};

    // Such as "SUMMARY: AddressSanitizer: heap-buffer-overflow file.cpp:12".
    constexpr std::string_view marker = "Sanitizer: ";
    const std::string& said = ending.errors;
    const std::size_t summary = said.find(marker, said.find("SUMMARY: "));
    if (summary != std::string::npos) {
        const std::size_t kind = summary + marker.size();
        return {said.substr(kind, said.find_first_of(" \n", kind) - kind), &check::crash,
                said.substr(0, said.find('\n', kind))};
    }
    const std::string how =
        ending.signal != 0 ? strsignal(ending.signal) : fmt::format("exit code {}", ending.exit_code);
    return {"crash", &check::crash, said + "the run ended with: " + how};
}

check::Verdict run_isolated(const std::function<check::Verdict()>& work, unsigned timeout_seconds) {
    const Child::Ending ending = Child([&] { return encode_verdict(work()); }, timeout_seconds).wait();
    return ending.result ? decode_verdict(Json::parse(*ending.result))
                         : check::Verdict{{cause_of_death(ending, timeout_seconds)}};
}

}  // namespace vicinity::cli
