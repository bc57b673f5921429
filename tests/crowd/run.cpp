// One run of a real dtCrowd: crowd_stock LEVEL SEED AGENTS SECONDS. crowd_cured is the same, with
// vicinity::cure linked. Our own mesh is only the yardstick.

#include "tests/crowd/run.hpp"

#include <DetourCommon.h>
#include <DetourCrowd.h>

#include <chrono>
#include <cmath>
#include <iostream>
#include <random>

#include "tests/detour/nav_mesh.hpp"
#include "vicinity/core/walking.hpp"
#include "vicinity/io/build_mesh.hpp"

namespace vicinity::crowd {
namespace {

using Floats = std::array<float, 3>;

constexpr int frames_in_second = 30;
constexpr std::size_t tracked_agents = 40;

Vec3 to_vec3(const float* xyz) {
    return {xyz[0], xyz[1], xyz[2]};
}
float level_distance(const Vec3& a, const Vec3& b) {
    return std::hypot(a.x - b.x, a.z - b.z);
}

class Simulation {
public:
    Simulation(const io::Level& level, unsigned seed, int agents)
        : navmesh_(level),
          yardstick_(samples::must(io::build_mesh(level))),
          radius_(level.tiles.at(0).tile.walkable_radius) {
        if (!crowd_->init(agents, radius_, &*navmesh_) || dtStatusFailed(query_.init(&*navmesh_, 65535)))
            throw std::runtime_error("Detour could not make a crowd");
        // As Recast's demo sets them, for an agent of 0.6 m.
        dtCrowdAgentParams params{radius_,
                                  level.tiles[0].tile.walkable_height,
                                  8 * radius_ / 0.6F,
                                  3.5F * radius_ / 0.6F,
                                  12 * radius_,
                                  30 * radius_,
                                  2};
        params.updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OBSTACLE_AVOIDANCE | DT_CROWD_OPTIMIZE_VIS |
                             DT_CROWD_OPTIMIZE_TOPO;
        for (int i = 0; i < agents; ++i) {
            // Each has its own generator, so that it has the same goals in both runs, whatever the others do.
            Agent& agent =
                agents_.emplace_back(Agent{std::mt19937(seed * 100003 + static_cast<unsigned>(i))});
            const Floats start = choose_place(agent).second;
            crowd_->addAgent(start.data(), &params);
            send_on(i);
        }
        run_.tracks.resize(std::min(tracked_agents, agents_.size()));
    }

    Run run(int seconds) && {
        const int frames = seconds * frames_in_second;
        std::chrono::duration<double> spent{};
        for (int frame = 1; frame <= frames; ++frame) {
            for (int i = 0; i < std::ssize(agents_); ++i)
                agents_[i].before = to_vec3(crowd_->getAgent(i)->npos);
            const auto start = std::chrono::steady_clock::now();
            crowd_->update(1.0F / frames_in_second, nullptr);
            spent += std::chrono::steady_clock::now() - start;
            for (int i = 0; i < std::ssize(agents_); ++i) observe(i, frame);
        }
        const auto agents = static_cast<double>(agents_.size());
        for (const Agent& agent : agents_)
            run_.first_arrival += agent.first_arrival.value_or(frames) / agents / frames_in_second;
        run_.against_walls /= agents * frames;
        run_.walls_unseen /= std::max(boundaries_, 1);
        run_.update_seconds = spent.count() / frames;
        return std::move(run_);
    }

private:
    struct Agent {
        std::mt19937 random;
        Vec3 before{};
        Vec3 boundary_centre{};
        std::optional<int> first_arrival;
    };

    std::pair<dtPolyRef, Floats> choose_place(Agent& agent) const {
        const dtPolyRef ref = navmesh_.ground()[agent.random() % navmesh_.ground().size()];
        const dtMeshTile* tile = nullptr;
        const dtPoly* polygon = nullptr;
        (*navmesh_).getTileAndPolyByRefUnsafe(ref, &tile, &polygon);
        std::array<double, 3> sum{};
        double weights = 0;
        for (int i = 0; i < polygon->vertCount; ++i) {
            const auto weight = static_cast<double>(1 + agent.random() % 16);
            for (int axis = 0; axis < 3; ++axis)
                sum[axis] += weight * tile->verts[3 * polygon->verts[i] + axis];
            weights += weight;
        }
        const auto mean = [&](int axis) { return static_cast<float>(sum[axis] / weights); };
        return {ref, {mean(0), mean(1), mean(2)}};
    }

    /// To a goal that can be reached, if a few tries find one.
    void send_on(int index) {
        const dtCrowdAgent& member = *crowd_->getAgent(index);
        std::array<dtPolyRef, 256> path{};
        for (int tries = 0; tries < 32; ++tries) {
            const auto [ref, goal] = choose_place(agents_[index]);
            int count = 0;
            query_.findPath(member.corridor.getFirstPoly(), ref, member.npos, goal.data(),
                            crowd_->getFilter(0), path.data(), &count, int{path.size()});
            crowd_->requestMoveTarget(index, ref, goal.data());
            if (count != 0 && path[count - 1] == ref) return;
        }
    }

    void observe(int index, int frame) {
        const dtCrowdAgent& member = *crowd_->getAgent(index);
        Agent& agent = agents_[index];
        const Vec3 at = to_vec3(member.npos);
        const bool has_jumped =
            member.state == DT_CROWDAGENT_STATE_WALKING && level_distance(agent.before, at) > radius_ / 0.6F;
        if (has_jumped) run_.jumps.push_back({{agent.before.x, agent.before.z}, {at.x, at.z}});
        if (index < std::ssize(run_.tracks) && frame % 15 == 1) run_.tracks[index].push_back({at.x, at.z});

        const PolyRef polygon = yardstick_.nearest_polygon(at);
        run_.against_walls +=
            find_distance_to_wall(yardstick_, polygon, at, radius_ / 60, Filter{}, scratch_).hit ? 1 : 0;
        const Vec3 centre = to_vec3(member.boundary.getCenter());
        if (std::exchange(agent.boundary_centre, centre) != centre && level_distance(centre, at) < radius_) {
            ++boundaries_;
            run_.walls_unseen += lacks_a_wall(member, centre) ? 1 : 0;
        }
        if (level_distance(at, to_vec3(member.targetPos)) < 2 * radius_) {
            ++run_.arrivals;
            agent.first_arrival = agent.first_arrival.value_or(frame);
            send_on(index);
        }
    }

    /// Its nth wall is farther than the right nth wall, by what a player could notice, or it has no nth wall.
    bool lacks_a_wall(const dtCrowdAgent& member, const Vec3& centre) {
        std::array<BoundaryWall, 8> right{};
        const float noticeable = radius_ / 12;
        const Boundary found =
            find_local_boundary(yardstick_, yardstick_.nearest_polygon(centre), centre,
                                member.params.collisionQueryRange - noticeable, Filter{}, scratch_, right);
        for (int i = 0; i < static_cast<int>(found.wall_count); ++i) {
            if (i >= member.boundary.getSegmentCount()) return true;
            const float* const ends = member.boundary.getSegment(i);
            float share = 0;
            if (std::sqrt(dtDistancePtSegSqr2D(member.boundary.getCenter(), ends, ends + 3, share)) >
                right[i].distance + noticeable)
                return true;
        }
        return false;
    }

    samples::NavMesh navmesh_;
    Mesh yardstick_;
    Scratch scratch_;
    float radius_;
    dtNavMeshQuery query_;
    std::unique_ptr<dtCrowd, void (*)(dtCrowd*)> crowd_{dtAllocCrowd(), dtFreeCrowd};
    std::vector<Agent> agents_;
    int boundaries_ = 0;
    Run run_;
};

}  // namespace
}  // namespace vicinity::crowd

int main(int count, char** words) try {
    using namespace vicinity;
    if (count != 5) throw std::runtime_error("usage: LEVEL SEED AGENTS SECONDS; crowd_benchmark runs this");
    const io::Level level = samples::must(io::read_level(words[1]));
    crowd::Simulation simulation(level, static_cast<unsigned>(std::stoul(words[2])), std::stoi(words[3]));
    std::cout << nlohmann::json(std::move(simulation).run(std::stoi(words[4])));
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
