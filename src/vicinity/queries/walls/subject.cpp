#include "vicinity/queries/walls/parts.hpp"
#include "vicinity/subjects/walkers.hpp"

namespace vicinity::walls {
namespace {

using namespace subjects;
using model::Question;
using model::WalkAnswer;

struct Own {
    void resize(std::size_t room) {
        resize_exactly(segments, room);
        resize_exactly(beyond, std::max<std::size_t>(room, 1));  // or no openings would be listed
    }

    template <class AnyFilter>
    std::size_t call(const Mesh& mesh, const Question& asked, AnyFilter filter, Scratch& /*scratch*/) {
        has_openings = asked.with_openings;
        found = get_wall_segments(mesh, PolyRef{asked.start}, filter, segments,
                                  std::span(beyond).first(has_openings ? beyond.size() : 0));
        return found.count;
    }

    WalkAnswer read() const {
        WalkAnswer answer = answer_with(found.status);
        for (std::size_t i = 0; i < found.count; ++i)
            answer.segments.emplace_back(to_model(segments.at(i))).beyond =
                has_openings ? static_cast<model::Ref>(beyond[i]) : 0;
        return answer;
    }

    std::vector<Segment> segments;
    std::vector<PolyRef> beyond;
    WallSegments found;
    bool has_openings = false;
};

struct Live;
#ifdef VICINITY_WITH_DETOUR
struct Live {
    void resize(std::size_t room) {
        ends.resize(6 * room);
        beyond.resize(room);
    }

    static dtStatus find(Linked linked, auto... arguments) {
        return linked.query.getPolyWallSegments(arguments...);
    }

    template <class Memory>
    static dtStatus find(DropIn<Memory> ours, auto... arguments) {
        return detail::walls_on_detour(ours.query, arguments..., ours.tolerance);
    }

    std::size_t call(auto answerer, const Question& asked, const dtQueryFilter& filter) {
        has_openings = asked.with_openings;
        count = -1;
        status = find(answerer, to_detour(asked.start), &filter, ends.data(),
                      has_openings ? beyond.data() : nullptr, &count, beyond.room());
        return static_cast<std::size_t>(count);
    }

    WalkAnswer read() {
        WalkAnswer answer = answer_with(status);
        const std::vector<dtPolyRef> refs = beyond.take(count);
        const std::vector<float> xyz = ends.take(6 * count);
        for (std::size_t i = 0; i < refs.size(); ++i)
            answer.segments.push_back(
                {to_model(&xyz[6 * i]), to_model(&xyz[6 * i + 3]), has_openings ? refs[i] : 0});
        return answer;
    }

    PaddedBuffer<float> ends;
    PaddedBuffer<dtPolyRef> beyond;
    dtStatus status = 0;
    int count = 0;
    bool has_openings = false;
};
#endif

}  // namespace

std::unique_ptr<Walker> make_walker(const World& world) {
    return subjects::make_walker<Own, Live>(world);
}

}  // namespace vicinity::walls
