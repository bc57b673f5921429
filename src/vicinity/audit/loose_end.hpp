#pragma once

#include <string>
#include <string_view>

#include "vicinity/audit/blocks.hpp"

namespace vicinity::audit {

struct LooseEnd {
    model::Point place;
    std::string reason;  ///< such as "its start is 2 above the ground"
    std::string_view remedy;
};

/// Of an off-mesh connection that has not landed at both ends: the first that has not, and why.
LooseEnd find_loose_end(const LoadedBlock& block, const model::Node& connection);

}  // namespace vicinity::audit
