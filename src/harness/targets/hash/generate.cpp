// Saved inputs are read through this, so what it makes of given bytes is frozen.

#include "harness/targets/hash/hash.hpp"

namespace vicinity::hash {

using namespace model;

Body generate_case(generate::Choices& choices) {
    HashCase made;
    do {
        const unsigned kind = choices.below(4);
        const std::uint64_t value = kind < 2 ? choices.bits(8) : std::uint64_t{1} << choices.below(64);
        made.values.push_back(kind == 3 ? value - 1 : value);
    } while (!choices.used_up() && made.values.size() < 16);
    return made;
}

}  // namespace vicinity::hash
