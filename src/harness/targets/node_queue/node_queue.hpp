#pragma once

#include "harness/generate/choices.hpp"
#include "harness/model/case.hpp"

namespace vicinity::node_queue {

model::Body generate_case(generate::Choices& choices);

}  // namespace vicinity::node_queue
