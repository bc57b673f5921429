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

const TargetRow& target_named(std::string_view name) {
    const auto found = std::ranges::find(all_targets(), name, &TargetRow::name);
    if (found != all_targets().end()) return *found;
    std::string message = "no target '" + std::string(name) + "'; there are:";
    for (const TargetRow& row : all_targets()) (message += ' ') += row.name;
    throw std::runtime_error(message);
}

const TargetRow& default_query() {
    return *std::ranges::find_if(all_targets(),
                                 [](const TargetRow& row) { return row.code.query() != nullptr; });
}

}  // namespace vicinity::check
