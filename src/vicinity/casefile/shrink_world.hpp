#pragma once

#include <span>
#include <utility>
#include <vector>

#include "vicinity/casefile/shrinker.hpp"

namespace vicinity::casefile {

/// Makes a question plainer in one way. False if it was so already.
using Simplification = bool (*)(model::Question& question);

/// The simplification that gives one argument its default.
template <auto Argument>
bool reset_argument(model::Question& question) {
    return std::exchange(question.*Argument, model::Question{}.*Argument) != model::Question{}.*Argument;
}

/// One pass at dropping steps, tiles, polygons, detail meshes and arguments.
void shrink_world(Shrinker& shrinker, std::span<const Simplification> simplifications);

/// Drops the polygons and connections of one tile whose entry in `keep` is false. Edges that led to them
/// become walls, steps that named them go, and the rest are renumbered.
void keep_polygons(model::WorldCase& world, std::uint32_t tile, const std::vector<bool>& keep);

}  // namespace vicinity::casefile
