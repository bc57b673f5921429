#include "vicinity/queries/ray/parts.hpp"
#include "vicinity/subjects/walkers.hpp"

namespace vicinity::ray {
namespace {

using namespace subjects;
using model::Question;
using model::WalkAnswer;

struct Own {
    void resize(std::size_t room) { resize_exactly(path, room); }

    template <class AnyFilter>
    std::size_t call(const Mesh& mesh, const Question& asked, AnyFilter filter, Scratch& scratch) {
        with_costs = asked.options[costs].has_value();
        found = cast_ray(mesh, PolyRef{asked.start}, to_library(asked.centre), to_library(asked.end), filter,
                         scratch, path, costs_of(asked));
        return found.path_count;
    }

    WalkAnswer read() const {
        WalkAnswer answer = answer_with(found.status);
        if (answer.invalid_param) return answer;
        answer.buffer_too_small |= found.is_path_cut_short;
        answer.value = found.t;
        if (with_costs) answer.cost = found.cost;
        if (found.hit) {
            answer.normal = to_model(found.hit->normal);
            if (found.hit->edge != RayHit::no_edge) answer.edge = static_cast<int>(found.hit->edge);
        }
        for (std::size_t i = 0; i < found.path_count; ++i)
            answer.polygons.push_back(static_cast<model::Ref>(path.at(i)));
        if (!answer.buffer_too_small && found.path_count > 0 &&
            found.polygon != path.at(found.path_count - 1))
            throw SubjectCrash("its polygon is not the last of its path");
        return answer;
    }

    std::vector<PolyRef> path;
    Ray found;
    bool with_costs = false;
};

struct Live;
#ifdef VICINITY_WITH_DETOUR
/// With costs it calls the form that takes a dtRaycastHit, and without, the other.
struct Live {
    static constexpr bool is_known_to_hang = true;

    void resize(std::size_t room) { path.resize(room); }

    dtStatus cast(Linked linked, auto... arguments) {
        if (with_costs) return linked.query.raycast(arguments..., DT_RAYCAST_USE_COSTS, &hit, previous);
        return linked.query.raycast(arguments..., &hit.t, hit.hitNormal, hit.path, &hit.pathCount,
                                    hit.maxPath);
    }

    template <class Memory>
    dtStatus cast(DropIn<Memory> ours, auto... arguments) {
        const auto fill = [&](dtRaycastHit* filled) {
            return detail::ray_on_detour(ours.memory, ours.query, arguments...,
                                         with_costs ? DT_RAYCAST_USE_COSTS : 0, filled, previous,
                                         ours.tolerance);
        };
        if (with_costs) return fill(&hit);
        return detail::ray_in_parts(&hit.t, hit.hitNormal, hit.path, &hit.pathCount, hit.maxPath, fill);
    }

    std::size_t call(auto answerer, const Question& asked, const dtQueryFilter& given) {
        with_costs = asked.options[costs].has_value();
        const dtQueryFilter* filter = &given;
        if (with_costs) {
            filter = &(priced = given);
            for (std::size_t area = 0; area < area_costs.size(); ++area)
                priced.setAreaCost(static_cast<int>(area), area_costs.at(area));
        }
        previous = with_costs ? to_detour(asked.start) : 0;
        constexpr float unset = std::numeric_limits<float>::quiet_NaN();
        hit = {unset, {unset, unset, unset}, -1,   path.room() == 0 ? nullptr : path.data(),
               -1,    path.room(),           unset};
        status = cast(answerer, to_detour(asked.start), to_floats(asked.centre).data(),
                      to_floats(asked.end).data(), filter);
        return static_cast<std::size_t>(hit.pathCount);
    }

    WalkAnswer read() {
        WalkAnswer answer = answer_with(status);
        for (const dtPolyRef ref : path.take(hit.pathCount)) answer.polygons.push_back(ref);
        if (answer.invalid_param) return answer;
        answer.partial = dtStatusDetail(status, DT_PARTIAL_RESULT);
        answer.value = hit.t;
        if (hit.t != std::numeric_limits<float>::max()) answer.normal = to_model(hit.hitNormal);
        if (with_costs) answer.cost = hit.pathCost;
        if (with_costs && hit.hitEdgeIndex != -1) answer.edge = hit.hitEdgeIndex;
        return answer;
    }

    PaddedBuffer<dtPolyRef> path;
    dtQueryFilter priced;
    dtRaycastHit hit{};
    dtPolyRef previous = 0;
    dtStatus status = 0;
    bool with_costs = false;
};
#endif

}  // namespace

std::unique_ptr<Walker> make_walker(const World& world) {
    return subjects::make_walker<Own, Live>(world);
}

}  // namespace vicinity::ray
