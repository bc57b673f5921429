#pragma once

#include "vicinity/oracle/ground.hpp"

namespace vicinity::oracle {

Ruling rule_on_boundary(Ground& ground, const model::Question& question, const model::WalkAnswer& answer,
                   const Strictness& strictness, std::span<const model::Ref> neighbourhood);

}  // namespace vicinity::oracle
