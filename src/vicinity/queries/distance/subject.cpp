#include "vicinity/queries/distance/parts.hpp"
#include "vicinity/subjects/walkers.hpp"

namespace vicinity::distance {
namespace {

using namespace subjects;
using model::Question;
using model::WalkAnswer;

struct Own {
    static void resize(std::size_t /*room*/) {}

    template <class AnyFilter>
    std::size_t call(const Mesh& mesh, const Question& asked, AnyFilter filter, Scratch& scratch) {
        found = find_distance_to_wall(mesh, PolyRef{asked.start}, to_library(asked.centre), asked.radius,
                                      filter, scratch);
        return found.hit ? 1 : 0;
    }

    WalkAnswer read() const {
        WalkAnswer answer = answer_with(found.status);
        if (!answer.invalid_param) answer.value = found.distance;
        if (found.hit) {
            answer.position = to_model(found.hit->position);
            answer.normal = to_model(found.hit->normal);
        }
        return answer;
    }

    WallDistance found;
};

struct Live;
#ifdef VICINITY_WITH_DETOUR
struct Live {
    static void resize(std::size_t /*room*/) {}

    static dtStatus find(Linked linked, auto... arguments) {
        return linked.query.findDistanceToWall(arguments...);
    }

    template <class Memory>
    static dtStatus find(DropIn<Memory> ours, auto... arguments) {
        return detail::distance_on_detour(ours.memory, ours.query, arguments..., ours.tolerance);
    }

    template <class Answerer>
    std::size_t call(Answerer answerer, const Question& asked, const dtQueryFilter& filter) {
        may_spoil_normal = std::is_same_v<Answerer, Linked>;
        position = normal = unwritten;
        status = find(answerer, to_detour(asked.start), to_floats(asked.centre).data(), asked.radius, &filter,
                      &length, position.data(), normal.data());
        return position != unwritten ? 1 : 0;
    }

    WalkAnswer read() const {
        WalkAnswer answer = answer_with(status);
        if (!answer.invalid_param) answer.value = length;
        if (position != unwritten) answer.position = to_model(position.data());
        if (answer.position || (normal != unwritten && !may_spoil_normal))
            answer.normal = to_model(normal.data());
        return answer;
    }

    static constexpr Floats unwritten{-7.7e33F, -7.7e33F, -7.7e33F};

    Floats position{};
    Floats normal{};
    float length = 0;
    dtStatus status = 0;
    bool may_spoil_normal = false;  ///< with no wall, stock works one out from whatever the position held
};
#endif

}  // namespace

std::unique_ptr<Walker> make_walker(const World& world) {
    return subjects::make_walker<Own, Live>(world);
}

}  // namespace vicinity::distance
