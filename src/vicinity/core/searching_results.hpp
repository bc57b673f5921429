#pragma once

#include "vicinity/core/detail/language.hpp"
#ifdef VICINITY_HAS_CXX20

#include <cstddef>

#include "vicinity/core/ref.hpp"
#include "vicinity/core/status.hpp"
#include "vicinity/core/vec3.hpp"

// What the queries of vicinity/core/searching.hpp give.
namespace vicinity {

struct [[nodiscard]] Nearest {
    PolyRef polygon = PolyRef::none;  ///< none if the box meets no ground
    Vec3 position{};
    bool is_over = false;  ///< the centre is straight above or below the polygon
    Status status = Status::ok;
};

struct [[nodiscard]] PolygonList {
    std::size_t count = 0;
    Status status = Status::ok;
};

struct [[nodiscard]] Path {
    std::size_t count = 0;
    /// With `out_of_nodes`, the path may be partial or longer than it need be.
    Status status = Status::ok;
    bool is_partial = false;    ///< it ends short of the goal, at the nearest polygon that the search met
    bool is_cut_short = false;  ///< by the buffer; the status says so too, unless it is `out_of_nodes`
    PolyRef polygon = PolyRef::none;  ///< the last, even if the buffer is too short to hold it
};

}  // namespace vicinity

#endif
