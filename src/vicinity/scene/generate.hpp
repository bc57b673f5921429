#pragma once

#include "vicinity/scene/case.hpp"
#include "vicinity/scene/choices.hpp"

// The generators of byte format 1. Users' crash files and corpora are read through them, so what they make
// of given bytes is frozen: a change of meaning needs a new version beside this one.
namespace vicinity::scene {

HashCase generate_hash(Choices& choices);
PoolCase generate_pool(Choices& choices);
OverlapCase generate_overlap(Choices& choices);
WorldCase generate_world(Choices& choices);

/// The float that lies `steps` floats from `value`, or the nearest finite one.
float nudged(float value, int steps);

}  // namespace vicinity::scene
