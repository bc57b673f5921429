#pragma once

#include <nlohmann/json.hpp>

#include <array>
#include <vector>

namespace vicinity::crowd {

/// What became of one crowd. A run prints it as JSON.
struct Run {
    struct Jump {
        std::array<float, 2> from;  ///< x and z
        std::array<float, 2> to;
        NLOHMANN_DEFINE_TYPE_INTRUSIVE(Jump, from, to)
    };

    std::vector<Jump> jumps;   ///< of over 1 m in a frame
    double against_walls = 0;  ///< the share of the agents' time
    double walls_unseen = 0;  ///< the share of the boundaries that lack a nearer wall than one that they have
    int arrivals = 0;         ///< at one goal after another
    double first_arrival = 0;   ///< the agents' mean time to their first goal, or to the end of the run
    double update_seconds = 0;  ///< the mean
    std::vector<std::vector<std::array<float, 2>>> tracks;  ///< of some of the agents
    NLOHMANN_DEFINE_TYPE_INTRUSIVE(Run, jumps, against_walls, walls_unseen, arrivals, first_arrival,
                                   update_seconds, tracks)
};

}  // namespace vicinity::crowd
