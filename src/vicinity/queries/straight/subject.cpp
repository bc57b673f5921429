#include "vicinity/queries/straight/parts.hpp"
#include "vicinity/subjects/walkers.hpp"

namespace vicinity::straight {
namespace {

using namespace subjects;
using model::Question;
using model::WalkAnswer;

/// The harness's refs have 64 bits, and a subject's may have fewer or be of another type.
template <class Ref>
void convert(const std::vector<model::Ref>& refs, std::vector<Ref>& converted) {
    converted.resize(refs.size());
    std::ranges::transform(refs, converted.begin(), [](model::Ref ref) { return static_cast<Ref>(ref); });
}

struct Own {
    void resize(std::size_t room) { resize_exactly(points, room); }

    template <class AnyFilter>
    std::size_t call(const Mesh& mesh, const Question& asked, AnyFilter /*filter*/, Scratch& /*scratch*/) {
        convert(asked.corridor, corridor);
        found = find_straight_path(mesh, corridor, to_library(asked.centre), to_library(asked.end), points,
                                   static_cast<Crossings>(crossings_of(asked)));
        return found.count;
    }

    WalkAnswer read() const {
        WalkAnswer answer = answer_with(found.status);
        answer.partial = found.is_partial;
        for (const auto& [position, kind, polygon] : std::span(points).first(found.count))
            answer.points.push_back(
                {to_model(position), static_cast<std::uint8_t>(kind), static_cast<model::Ref>(polygon)});
        return answer;
    }

    std::vector<PolyRef> corridor;
    std::vector<PathPoint> points;
    StraightPath found;
};

struct Live;
#ifdef VICINITY_WITH_DETOUR
struct Live {
    void resize(std::size_t room) {
        points.resize(3 * room);
        flags.resize(room);
        refs.resize(room);
    }

    static dtStatus find(Linked linked, auto... arguments) {
        return linked.query.findStraightPath(arguments...);
    }

    template <class Memory>
    static dtStatus find(DropIn<Memory> ours, auto... arguments) {
        return detail::straight_on_detour(ours.query, arguments...);
    }

    std::size_t call(auto answerer, const Question& asked, const dtQueryFilter& /*filter*/) {
        convert(asked.corridor, corridor);
        corridor[0] = to_detour(asked.corridor[0]);
        count = -1;
        status = find(answerer, to_floats(asked.centre).data(), to_floats(asked.end).data(), corridor.data(),
                      static_cast<int>(corridor.size()), points.data(), flags.data(), refs.data(), &count,
                      refs.room(), crossings_of(asked));
        return static_cast<std::size_t>(count);
    }

    WalkAnswer read() {
        WalkAnswer answer = answer_with(status);
        answer.partial = dtStatusDetail(status, DT_PARTIAL_RESULT);
        const std::vector<float> floats = points.take(3 * count, 3);
        const std::vector<unsigned char> kinds = flags.take(count, 1);
        const std::vector<dtPolyRef> polygons = refs.take(count, 1);
        for (std::size_t i = 0; i < polygons.size() && !answer.invalid_param; ++i)
            answer.points.push_back({to_model(&floats[3 * i]), kinds[i], polygons[i]});
        return answer;
    }

    std::vector<dtPolyRef> corridor;
    PaddedBuffer<float> points;
    PaddedBuffer<unsigned char> flags;
    PaddedBuffer<dtPolyRef> refs;
    dtStatus status = 0;
    int count = 0;
};
#endif

}  // namespace

std::unique_ptr<Walker> make_walker(const World& world) {
    return subjects::make_walker<Own, Live>(world);
}

}  // namespace vicinity::straight
