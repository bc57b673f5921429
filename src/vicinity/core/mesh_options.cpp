#include "vicinity/core/mesh_options.hpp"

#include <cmath>
#include <string>
#include <utility>

namespace vicinity {
namespace {

std::optional<Error> check_layout(const RefLayout& refs) {
    const auto refuse = [&](const char* rule) {
        return Error{"refs have " + std::to_string(refs.salt_bits) + " salt, " +
                     std::to_string(refs.tile_bits) + " tile and " + std::to_string(refs.polygon_bits) +
                     " polygon bits, but " + rule};
    };
    if (refs.tile_bits > 31 || refs.polygon_bits > 31) return refuse("tile and polygon take at most 31 each");
    if (refs.salt_bits < 1 || refs.salt_bits > 32) return refuse("the salt takes 1 to 32");
    if (refs.salt_bits + refs.tile_bits + refs.polygon_bits > 64) return refuse("a ref holds 64 at most");
    if (refs.width() == 32 && (refs.salt_bits < 10 || refs.salt_bits > 31)) {
        return refuse("the salt of a 32-bit ref takes 10 to 31");
    }
    return std::nullopt;
}

}  // namespace

std::optional<Error> validate(const MeshOptions& options) {
    for (const auto& [name, value] : {std::pair{"origin x", options.origin.x},
                                      {"origin y", options.origin.y},
                                      {"origin z", options.origin.z}}) {
        if (!std::isfinite(value))
            return Error{name + (" is " + std::to_string(value)) + ", which is not finite"};
    }
    for (const auto& [name, value] : {std::pair{"tile width", options.tile_width},
                                      {"tile depth", options.tile_depth},
                                      {"tolerance", options.tolerance}}) {
        if (!std::isfinite(value) || value < 0) {
            return Error{name + (" is " + std::to_string(value)) + ", but must be finite and not negative"};
        }
    }
    if (options.max_tiles == 0) return Error{"max tiles is 0, but must be at least 1"};
    return check_layout(options.refs);
}

}  // namespace vicinity
