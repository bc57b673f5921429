#pragma once

#include "vicinity/audit/blocks.hpp"

// What is amiss between the border edges of a block's own tiles and those that they face.
namespace vicinity::audit {

struct BorderFlaw {
    model::Ref polygon;
    model::Point place;
    double length;
};

/// Edges that would be linked, were they not this far apart.
std::vector<BorderFlaw> find_seam_gaps(const LoadedBlock& block);

/// Linked edges that are this far apart in height at an end of their opening, which is over the climb.
std::vector<BorderFlaw> find_steep_links(const LoadedBlock& block);

}  // namespace vicinity::audit
