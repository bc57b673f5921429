#pragma once

#include "vicinity/oracle/ruling.hpp"

namespace vicinity::oracle {

/// A part of an open opening that a ray may take.
struct Way : Passage {
    /// It is steep somewhere, and its edge has a level opening. Near its ends, either may be taken.
    bool has_rival = false;
};

/// The open openings, less where one steps more than the climb and a level one is there.
std::vector<Way> ways_from(Ground& ground, const model::Node& node, const model::Question& question,
                           const Strictness& strictness);

}  // namespace vicinity::oracle
