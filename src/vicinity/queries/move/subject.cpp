#include "vicinity/queries/move/parts.hpp"
#include "vicinity/subjects/walkers.hpp"

namespace vicinity::move {
namespace {

using namespace subjects;
using model::Question;
using model::WalkAnswer;

struct Own {
    void resize(std::size_t room) { resize_exactly(visited, room); }

    template <class AnyFilter>
    std::size_t call(const Mesh& mesh, const Question& asked, AnyFilter filter, Scratch& scratch) {
        found = move_along_surface(mesh, PolyRef{asked.start}, to_library(asked.centre),
                                   to_library(asked.end), filter, scratch, visited);
        return found.visited_count;
    }

    WalkAnswer read() const {
        WalkAnswer answer = answer_with(found.status);
        if (answer.invalid_param) return answer;
        answer.buffer_too_small |= found.is_visited_cut_short;
        answer.position = to_model(found.position);
        for (std::size_t i = 0; i < found.visited_count; ++i)
            answer.polygons.push_back(static_cast<model::Ref>(visited.at(i)));
        if (!answer.buffer_too_small && found.polygon != visited.at(found.visited_count - 1))
            throw SubjectCrash("its polygon is not the last that it visited");
        return answer;
    }

    std::vector<PolyRef> visited;
    Move found;
};

struct Live;
#ifdef VICINITY_WITH_DETOUR
struct Live {
    void resize(std::size_t room) { visited.resize(room); }

    static dtStatus find(Linked linked, auto... arguments) {
        return linked.query.moveAlongSurface(arguments...);
    }

    template <class Memory>
    static dtStatus find(DropIn<Memory> ours, auto... arguments) {
        return detail::move_on_detour(ours.memory, ours.query, arguments..., ours.tolerance);
    }

    std::size_t call(auto answerer, const Question& asked, const dtQueryFilter& filter) {
        count = -1;
        position.fill(std::numeric_limits<float>::quiet_NaN());
        status = find(answerer, to_detour(asked.start), to_floats(asked.centre).data(),
                      to_floats(asked.end).data(), &filter, position.data(), visited.data(), &count,
                      visited.room());
        return static_cast<std::size_t>(count);
    }

    WalkAnswer read() {
        WalkAnswer answer = answer_with(status);
        for (const dtPolyRef ref : visited.take(count)) answer.polygons.push_back(ref);
        if (!answer.invalid_param) answer.position = to_model(position.data());
        return answer;
    }

    PaddedBuffer<dtPolyRef> visited;
    Floats position{};
    dtStatus status = 0;
    int count = 0;
};
#endif

}  // namespace

std::unique_ptr<Walker> make_walker(const World& world) {
    return subjects::make_walker<Own, Live>(world);
}

}  // namespace vicinity::move
