#include "cli/verify_report.hpp"

#include <fmt/ranges.h>

#include "harness/check/finding.hpp"
#include "harness/draw/markup.hpp"
#include "harness/subjects/adapter.hpp"

namespace vicinity::cli {
namespace {

void keep_earlier(std::map<std::string, VerifyTally::FirstFailure>& kept,
                  const VerifyTally::FirstFailure& failing) {
    VerifyTally::FirstFailure& first = kept.try_emplace(failing.failure.name(), failing).first->second;
    if (failing.number < first.number) first = failing;
}

std::uint64_t all_cases(const VerifyTally& tally) {
    std::uint64_t count = 0;
    for (const auto& [target, cases] : tally.cases) count += cases;
    return count;
}

/// A new fault ends its case, and may hide a known one there.
bool saw_every_cause(const VerifyReport& report) {
    return std::ranges::all_of(
        report.findings, [](const VerifyReport::Finding& finding) { return finding.failure.cause->known; });
}

enum class State : std::uint8_t { has_it, mended, not_tested };

/// A cause is tested by the fixed cases of the target that defines it.
State state_of(const check::Cause* cause, const VerifyReport& report) {
    if (report.tally.causes.contains(std::string(cause->name))) return State::has_it;
    const bool was_tested = std::ranges::any_of(check::all_targets(), [&](const check::Target& target) {
        return report.tally.cases.contains(std::string(target.name)) &&
               std::ranges::count(target.causes, cause) != 0;
    });
    return was_tested && saw_every_cause(report) ? State::mended : State::not_tested;
}

std::vector<std::string_view> causes(const VerifyReport& report, State state) {
    std::vector<std::string_view> names;
    for (const check::Cause* cause : check::known_causes())
        if (state_of(cause, report) == state) names.push_back(cause->name);
    return names;
}

}  // namespace

void VerifyTally::add(std::uint64_t number, const std::string& target, const check::Verdict& verdict,
                      const check::Accepted& accepted) {
    ++cases[target];
    abstained += verdict.is_partly_judged() ? 1 : 0;
    failed += verdict.first_not(accepted) != nullptr ? 1 : 0;
    notes.insert(verdict.notes.begin(), verdict.notes.end());
    for (const check::Failure& failure : verdict.failures) {
        if (failure.cause->known) ++causes[std::string(failure.cause->name)];
        if (!accepted.contains(failure.cause, target)) keep_earlier(first_failing, {number, failure});
    }
}

void VerifyTally::merge(const VerifyTally& other) {
    for (const auto& [target, count] : other.cases) cases[target] += count;
    for (const auto& [cause, count] : other.causes) causes[cause] += count;
    failed += other.failed;
    abstained += other.abstained;
    notes.insert(other.notes.begin(), other.notes.end());
    marks.insert(other.marks.begin(), other.marks.end());
    for (const auto& [name, failing] : other.first_failing) keep_earlier(first_failing, failing);
}

Json to_json(const VerifyReport& report) {
    Json differences = Json::array();
    for (const auto& [key, comparison] : report.comparisons)
        differences.push_back({{"target", key.first},
                               {"cause", key.second},
                               {"worse", comparison.worse.size()},
                               {"better", comparison.better}});
    const Json baseline{
        {"name", report.baseline}, {"cases", report.tally.marks.size()}, {"differences", differences}};
    Json capacities = Json::object();
    for (const auto& [name, measured, stock, or_more] : report.capacities)
        capacities[name] = {{"measured", measured}, {"or_more", or_more}, {"stock", stock}};
    Json findings = Json::array();
    for (const auto& [failure, file, text] : report.findings) {
        findings.push_back({{"check", failure.check},
                            {"cause", failure.cause->name},
                            {"function", failure.function},
                            {"message", failure.message},
                            {"case", file ? Json(file->string()) : Json()}});
        if (!file) findings.back()["text"] = text;
    }
    return {{"subject", report.subject},
            {"seed", std::to_string(report.seed)},
            {"cases", all_cases(report.tally)},
            {"failed", report.tally.failed},
            {"abstained", report.tally.abstained},
            {"targets", report.tally.cases},
            {"has", causes(report, State::has_it)},
            {"mended", causes(report, State::mended)},
            {"not_tested", causes(report, State::not_tested)},
            {"unchecked", report.unchecked},
            {"baseline", report.baseline.empty() ? Json() : baseline},
            {"capacities", capacities},
            {"notes", report.tally.notes},
            {"findings", findings}};
}

void print(const VerifyReport& report) {
    fmt::print("Subject {}, seed {}: {} of {} in {:.0f} s; the oracles abstained in {}.\n\n", report.subject,
               report.seed, counted(all_cases(report.tally), "case"),
               counted(report.tally.cases.size(), "target"), report.seconds, report.tally.abstained);
    for (const check::Cause* cause : check::known_causes()) {
        constexpr std::array words{"has it", "mended", "not tested"};
        const State state = state_of(cause, report);
        fmt::print("  {:<23}{}{}\n", cause->name, words.at(static_cast<std::size_t>(state)),
                   state == State::has_it && std::ranges::count(report.tally.first_failing, cause,
                                                                [](const auto& first) {
                                                                    return first.second.failure.cause;
                                                                }) == 0
                       ? ", accepted"
                       : "");
    }
    if (!report.capacities.empty()) fmt::print("\n");
    for (const auto& [name, measured, stock, or_more] : report.capacities) {
        fmt::print("  {:<23}{}{}{}\n", name, measured, or_more ? " or more" : "",
                   measured == stock ? "" : fmt::format(" (stock: {})", stock));
    }
    if (!report.tally.notes.empty()) fmt::print("\n  {}\n", fmt::join(report.tally.notes, "\n  "));

    fmt::print("\n  Not checked: {}.\n", fmt::join(report.unchecked, ", "));
    if (!report.baseline.empty()) {
        fmt::print("\n  Beside the baseline {}, on {}{}\n", printable(report.baseline),
                   counted(report.tally.marks.size(), "case"),
                   report.comparisons.empty() ? ", nothing differs." : ":");
    }
    for (const auto& [key, comparison] : report.comparisons)
        fmt::print("    {} in {}: {} worse, {} better\n", key.second, key.first, comparison.worse.size(),
                   comparison.better);

    for (const auto& [failure, file, text] : report.findings) {
        fmt::print("\nFINDING {} (subject {})\n{}\n", failure.name(), report.subject,
                   printable(check::indented(failure.text(), "  ")));
        if (file) {
            fmt::print(
                "  saved: {}\n  next:  vicinity replay {}\n", printable(file->string()),
                printable(draw::shell_word(file->string()) + subjects::adapter_option(draw::shell_word)));
        } else {
            fmt::print("  not saved, so here it is:\n{}", printable(text));
        }
    }
    fmt::print("\n{}\n", report.findings.empty() ? "Passed."
                         : saw_every_cause(report)
                             ? "Failed, by faults that stock Detour has too. --accept puts up with those."
                             : "Failed, by a fault that stock Detour lacks.");
}

}  // namespace vicinity::cli
