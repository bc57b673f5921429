#pragma once

#include <string>

#include "vicinity/audit/stage.hpp"
#include "vicinity/check/cause.hpp"
#include "vicinity/scene/audit_report.hpp"

// Small text cases, cut out of a level. Each is empty if no part of the level fails in the same way.
namespace vicinity::audit {

std::string cut_out_query(const io::Level& level, const Numbering& numbering, const check::Subject& subject,
                          const scene::Example& example, check::Cause cause);

/// For a fault in adding or linking `level.tiles[index]`.
std::string cut_out_tile(const io::Level& level, const Numbering& numbering, const check::Subject& subject,
                         std::size_t index, check::Cause cause);

}  // namespace vicinity::audit
