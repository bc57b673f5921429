#include "harness/check/target.hpp"

// CMake writes targets.inc from targets.json.
namespace vicinity {

#define VICINITY_TARGET(name, ...) \
    namespace name {               \
    check::Checks checks();        \
    }
#include "targets.inc"
#undef VICINITY_TARGET

std::span<const check::Target> check::all_targets() {
    static const std::vector<Target> rows{
#define VICINITY_TARGET(name, number, ...) {vicinity::name::checks(), number, #name, __VA_ARGS__},
#include "targets.inc"
#undef VICINITY_TARGET
    };
    return rows;
}

}  // namespace vicinity
