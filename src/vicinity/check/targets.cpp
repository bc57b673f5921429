#include <algorithm>
#include <stdexcept>

#include "vicinity/check/target.hpp"

// CMake writes targets.inc from targets.json.
namespace vicinity::check {

#define VICINITY_TARGET(name, ...) const Target& name##_target();
#include "vicinity/check/targets.inc"
#undef VICINITY_TARGET

std::span<const TargetRow> all_targets() {
    static const std::vector<TargetRow> rows{
#define VICINITY_TARGET(name, number, ...) {number, #name, __VA_ARGS__, name##_target()},
#include "vicinity/check/targets.inc"
#undef VICINITY_TARGET
    };
    return rows;
}

std::string Target::random_choices(std::mt19937_64& random, std::size_t most) const {
    std::string bytes(most - random() % (most * 2 / 5), '\0');
    for (char& byte : bytes) byte = static_cast<char>(random());
    return bytes;
}

const TargetRow& target_named(std::string_view name) {
    const auto found = std::ranges::find(all_targets(), name, &TargetRow::name);
    if (found != all_targets().end()) return *found;
    std::string message = "no target '" + std::string(name) + "'; there are:";
    for (const TargetRow& row : all_targets()) (message += ' ') += row.name;
    throw std::runtime_error(message);
}

const std::vector<const TargetRow*>& all_queries() {
    static const std::vector<const TargetRow*> queries = [] {
        std::vector<const TargetRow*> found;
        for (const TargetRow& row : all_targets()) {
            if (row.code.query() != nullptr) found.push_back(&row);
        }
        return found;
    }();
    return queries;
}

void require_runs_on(const TargetRow& target, const subjects::Subject& subject) {
    if (target.code.runs_on(subject)) return;
    throw subjects::Unsupported("the subject " + std::string(subject.traits().name) + " has no query '" +
                                std::string(target.name) + "' in this build");
}

}  // namespace vicinity::check
