#pragma once

#include "vicinity/oracle/ground.hpp"

namespace vicinity::oracle {

Ruling rule_on_height(Ground& ground, const model::Question& question, const model::WalkAnswer& answer,
                   const Strictness& strictness);

}  // namespace vicinity::oracle
