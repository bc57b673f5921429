#include "vicinity/queries/height/parts.hpp"
#include "vicinity/subjects/walkers.hpp"

namespace vicinity::height {
namespace {

using namespace subjects;
using model::Question;
using model::WalkAnswer;

struct Own {
    static void resize(std::size_t /*room*/) {}

    template <class AnyFilter>
    std::size_t call(const Mesh& mesh, const Question& asked, AnyFilter /*filter*/, Scratch& /*scratch*/) {
        found = get_polygon_height(mesh, PolyRef{asked.start}, to_library(asked.centre));
        return found ? 1 : 0;
    }

    WalkAnswer read() const { return {.invalid_param = !found, .value = found}; }

    std::optional<float> found;
};

struct Live;
#ifdef VICINITY_WITH_DETOUR
struct Live {
    static void resize(std::size_t /*room*/) {}

    static dtStatus find(Linked linked, auto... arguments) {
        return linked.query.getPolyHeight(arguments...);
    }

    template <class Memory>
    static dtStatus find(DropIn<Memory> ours, auto... arguments) {
        return detail::height_on_detour(ours.query, arguments..., ours.tolerance);
    }

    std::size_t call(auto answerer, const Question& asked, const dtQueryFilter& /*filter*/) {
        found = std::numeric_limits<float>::quiet_NaN();
        status = find(answerer, to_detour(asked.start), to_floats(asked.centre).data(), &found);
        return dtStatusSucceed(status) ? 1 : 0;
    }

    WalkAnswer read() const {
        WalkAnswer answer = answer_with(status);
        if (!answer.invalid_param) answer.value = found;
        return answer;
    }

    float found = 0;
    dtStatus status = 0;
};
#endif

}  // namespace

std::unique_ptr<Walker> make_walker(const World& world) {
    return subjects::make_walker<Own, Live>(world);
}

}  // namespace vicinity::height
