#include "vicinity/queries/boundary/parts.hpp"
#include "vicinity/subjects/walkers.hpp"

#ifdef VICINITY_WITH_CROWD
#include <DetourLocalBoundary.h>
#endif

namespace vicinity::boundary {
namespace {

using namespace subjects;
using model::Question;
using model::WalkAnswer;

using Walls = std::array<BoundaryWall, 8>;

template <class Polygons>
WalkAnswer answer_of(const Boundary& found, const Walls& walls, const Polygons& polygons) {
    WalkAnswer answer = answer_with(found.status);
    for (std::size_t i = 0; i < found.wall_count; ++i)
        answer.segments.push_back(to_model(walls.at(i).segment));
    for (std::size_t i = 0; i < found.polygon_count; ++i)
        answer.polygons.push_back(static_cast<model::Ref>(polygons.at(i)));
    return answer;
}

struct Own {
    static void resize(std::size_t /*room*/) {}

    template <class AnyFilter>
    std::size_t call(const Mesh& mesh, const Question& asked, AnyFilter filter, Scratch& scratch) {
        found = find_local_boundary(mesh, PolyRef{asked.start}, to_library(asked.centre), asked.radius,
                                    filter, scratch, walls, polygons);
        return found.wall_count;
    }

    WalkAnswer read() const { return answer_of(found, walls, polygons); }

    Walls walls{};
    std::array<PolyRef, 16> polygons{};
    Boundary found;
};

struct Live;
#ifdef VICINITY_WITH_DETOUR
#ifdef VICINITY_WITH_CROWD
// Its polygons are private. Access is not checked in an explicit instantiation, which hands them to a friend.
std::span<const dtPolyRef> polygons_of(const dtLocalBoundary& boundary);
template <auto Polygons, auto Count>
struct Reveal {
    friend std::span<const dtPolyRef> polygons_of(const dtLocalBoundary& boundary) {
        if (boundary.*Count < 0 || boundary.*Count > std::ssize(boundary.*Polygons))
            throw SubjectCrash("it counts more polygons than it can hold");
        return {boundary.*Polygons, static_cast<std::size_t>(boundary.*Count)};
    }
};
template struct Reveal<&dtLocalBoundary::m_polys, &dtLocalBoundary::m_npolys>;
#endif

struct Live {
    static void resize(std::size_t /*room*/) {}

    template <class Memory>
    std::size_t call(DropIn<Memory> ours, const Question& asked, const dtQueryFilter& filter) {
        found = detail::boundary_on_detour(ours.memory, ours.query, to_detour(asked.start),
                                           to_floats(asked.centre).data(), asked.radius, &filter, walls,
                                           polygons, ours.tolerance);
        return found->wall_count;
    }

#ifdef VICINITY_WITH_CROWD
    std::size_t call(Linked linked, const Question& asked, const dtQueryFilter& filter) {
        crowds.update(to_detour(asked.start), to_floats(asked.centre).data(), asked.radius, &linked.query,
                      &filter);
        return static_cast<std::size_t>(crowds.getSegmentCount());
    }

    /// It has no status. One that remembers no polygon is not valid.
    WalkAnswer read_crowds() const {
        const std::span<const dtPolyRef> remembered = polygons_of(crowds);
        WalkAnswer answer{.invalid_param = remembered.empty(),
                          .polygons{remembered.begin(), remembered.end()}};
        for (int i = 0; i < crowds.getSegmentCount(); ++i)
            answer.segments.push_back({to_model(crowds.getSegment(i)), to_model(crowds.getSegment(i) + 3)});
        return answer;
    }

    dtLocalBoundary crowds;
#else
    static std::size_t call(Linked /*linked*/, const Question& /*asked*/, const dtQueryFilter& /*filter*/) {
        return 0;
    }
    static WalkAnswer read_crowds() { throw Unsupported("this Detour has no crowd"); }
#endif

    WalkAnswer read() const { return found ? answer_of(*found, walls, polygons) : read_crowds(); }

    Walls walls{};
    std::array<dtPolyRef, 16> polygons{};
    std::optional<Boundary> found;
};
#endif

}  // namespace

std::unique_ptr<Walker> make_walker(const World& world) {
    return subjects::make_walker<Own, Live>(world);
}

}  // namespace vicinity::boundary
