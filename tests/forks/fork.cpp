// Reads FORK once, as the module loads.
#include "fork.hpp"

namespace forks {
namespace {

const std::string_view* choose() {
    const char* name = std::getenv("FORK");
    if (!name) return nullptr;
    const std::string_view* entry = std::ranges::find(names, std::string_view(name));
    if (entry == std::end(names)) {
        std::fprintf(stderr, "forks: FORK=%s names no stand-in; see tests/forks/forks.txt\n", name);
        std::abort();
    }
    return entry;
}

}  // namespace

const std::string_view* const chosen = choose();

}  // namespace forks
