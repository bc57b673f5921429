#pragma once

#include "props/callers/site.hpp"

// One call of one of Detour's methods, and all that it wrote.
namespace vicinity::callers {

using Names = std::vector<std::string_view>;

inline constexpr int ample = 256;

struct Call {
    std::string_view target;  ///< the harness's name for the method
    Question question;
    int room = ample;
    Names nulls;                 ///< the names of the arguments that are null
    bool is_short_form = false;  ///< these three are a ray's
    unsigned options = DT_RAYCAST_USE_COSTS;
    dtPolyRef previous = 0;
};

/// By name: each output as far as it was written, even past its room, and the `status`. One that was left
/// alone is absent. A call that hangs has none.
using Outputs = std::map<std::string_view, std::vector<double>>;
using Both = std::array<Outputs, 2>;

Outputs make(const Call& call, Site& site, Side side);

inline Both make_both(const Call& call, Site& site) {
    return {make(call, site, stock), make(call, site, cured)};
}

/// The numbers in one item of an output that is a list, and otherwise 0.
std::size_t item_size(std::string_view output);

Point point_in(const std::vector<double>& output, std::size_t at = 0);

/// Those of the question and of either answer.
std::vector<model::Ref> polygons_of(const Call& call, const Both& both);

std::string text_of(const Call& call, const Both& both);

}  // namespace vicinity::callers
