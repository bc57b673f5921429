#pragma once

#include <span>

#include "vicinity/generate/question_site.hpp"
#include "vicinity/generate/v2/frame.hpp"

// Points that are aimed at something in the tiles now present.
namespace vicinity::generate::v2 {

using Tiles = std::span<const model::Tile* const>;

/// From this tile to ground in it or around it, or to where such ground may come to be.
model::Connection choose_connection(Choices& choices, const Frame& frame, const model::Tile& tile,
                                    Tiles present);

/// A point that is just about at some distance from one of the polygon's openings: from its side, or from an
/// end, which across a tile border lies at the 255th that a linker would round it to.
NearTie choose_tie(Choices& choices, const Frame& frame, const model::Polygon& polygon, Tiles present);

}  // namespace vicinity::generate::v2
