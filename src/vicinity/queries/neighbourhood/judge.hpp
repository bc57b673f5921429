#pragma once

#include "vicinity/queries/neighbourhood/subject.hpp"

namespace vicinity::neighbourhood {

std::unique_ptr<check::Judge> make_judge(Searcher& searcher, const subjects::World& world,
                                         const check::JudgedLinks& links);

}  // namespace vicinity::neighbourhood
