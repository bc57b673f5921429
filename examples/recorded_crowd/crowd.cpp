// crowd LEVEL: walks 20 agents about a level for 10 seconds of its time. It knows nothing of Vicinity.

#include <DetourCrowd.h>

#include <iostream>
#include <random>

#include "../load_level.hpp"

namespace {

float next_random() {
    static std::mt19937 numbers;
    return static_cast<float>(numbers() >> 8) * 0x1p-24F;
}

}  // namespace

int main(int count, char** words) {
    std::vector<std::vector<unsigned char>> tiles;
    dtNavMesh mesh;
    dtCrowd crowd;
    constexpr int agents = 20;
    if (count != 2 || !load(words[1], mesh, tiles) || !crowd.init(agents, 0.6F, &mesh)) {
        std::cerr << "Usage: crowd LEVEL, where LEVEL is a set of tiles as RecastDemo saves it\n";
        return 2;
    }
    const dtCrowdAgentParams params{.radius = 0.6F,
                                    .height = 2,
                                    .maxAcceleration = 8,
                                    .maxSpeed = 3.5F,
                                    .collisionQueryRange = 7.2F,
                                    .pathOptimizationRange = 18,
                                    .updateFlags = DT_CROWD_OBSTACLE_AVOIDANCE | DT_CROWD_OPTIMIZE_VIS};
    for (int i = 0; i < agents; ++i) {
        dtPolyRef polygon = 0;
        std::array<float, 3> place{};
        crowd.getNavMeshQuery()->findRandomPoint(crowd.getFilter(0), next_random, &polygon, place.data());
        const int agent = crowd.addAgent(place.data(), &params);
        crowd.getNavMeshQuery()->findRandomPoint(crowd.getFilter(0), next_random, &polygon, place.data());
        crowd.requestMoveTarget(agent, polygon, place.data());
    }
    for (int frame = 0; frame < 300; ++frame) crowd.update(1.0F / 30, nullptr);
    const float* const last = crowd.getAgent(0)->npos;
    std::cout << "The first agent ends at " << last[0] << ',' << last[1] << ',' << last[2] << '\n';
}
