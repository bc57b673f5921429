#include "harness/subjects/shared.hpp"
#include "vicinity/core/classic.hpp"
#include "vicinity/core/mesh/scratch_state.hpp"
#include "vicinity/core/query.hpp"
#include "vicinity/core/searching.hpp"
#include "vicinity/core/walking.hpp"

// The queries on a `Mesh`. Each `call_` makes the call and no more, since it is timed. It gives the number of
// results, and a function that reads the answer.
namespace vicinity::subjects {
namespace {

using model::Answer;
using model::Question;

/// What a call works with. Each buffer is exactly as long as asked, so that a sanitizer sees a write past it.
struct OnMesh {
    const Mesh& mesh;
    std::size_t room = 0;
    bool with_parents = true;
    std::optional<Scratch> scratch;
    std::optional<PathScratch> path_scratch;
    std::optional<Landmarks> landmarks;
    Buffer<PolyRef> refs;
    Buffer<PolyRef> parents;
    std::vector<Segment> segments;
    std::vector<PathPoint> points;
    std::vector<PolyRef> corridor;
    std::array<BoundaryWall, 8> walls{};
    std::array<PolyRef, 16> remembered{};

    template <class T>
    std::span<T> sized(std::vector<T>& buffer) const {
        if (buffer.size() != room) buffer = std::vector<T>(room);
        return buffer;
    }

    /// A move's or a ray's polygons, which must end with the one that it names.
    void read_chain(Answer& answer, std::size_t count, bool is_cut_short, PolyRef last) {
        answer.buffer_too_small |= is_cut_short;
        answer.polygons = to_model_refs<PolyRef>(refs.take(count));
        if (!answer.buffer_too_small && count > 0 && PolyRef{answer.polygons.back()} != last)
            throw SubjectCrash("its polygon is not the last of its list");
    }
};

template <bool IsClassic>
constexpr auto call_neighbourhood = [](OnMesh& on, const Question& asked, auto filter) {
    const std::span refs = on.refs.with_room(on.room);
    const std::span parents = on.parents.with_room(on.room).first(on.with_parents ? on.room : 0);
    const Vec3 centre = to_library(asked.centre);
    const Neighbourhood found =
        IsClassic ? classic::find_local_neighbourhood(on.mesh, PolyRef{asked.start}, centre, asked.radius,
                                                      {asked.include, asked.exclude}, refs, parents)
                  : find_local_neighbourhood(on.mesh, PolyRef{asked.start}, centre, asked.radius, filter,
                                             *on.scratch, refs, parents);
    return std::pair(found.count, [=, &on] {
        Answer answer = answer_with(found.status);
        const std::vector<model::Ref> from = to_model_refs<PolyRef>(on.parents.take(found.count));
        for (const model::Ref ref : to_model_refs<PolyRef>(on.refs.take(found.count)))
            answer.found.push_back({ref, on.with_parents ? from[answer.found.size()] : 0});
        if (!on.refs.is_blank_at(found.count) || !on.parents.is_blank_at(found.count))
            throw SubjectCrash("it writes past its count");
        return answer;
    });
};

constexpr auto call_walls = [](OnMesh& on, const Question& asked, auto filter) {
    // With no room for them, no openings would be listed.
    const std::span beyond = on.refs.with_room(asked.with_openings ? std::max<std::size_t>(on.room, 1) : 0);
    const WallSegments found =
        get_wall_segments(on.mesh, PolyRef{asked.start}, filter, on.sized(on.segments), beyond);
    return std::pair(found.count, [=, &on] {
        Answer answer = answer_with(found.status);
        for (std::size_t i = 0; i < found.count; ++i)
            answer.segments.push_back({to_model(on.segments.at(i).from), to_model(on.segments[i].to),
                                       beyond.empty() ? 0 : static_cast<model::Ref>(beyond[i])});
        return answer;
    });
};

constexpr auto call_distance = [](OnMesh& on, const Question& asked, auto filter) {
    const WallDistance found = find_distance_to_wall(on.mesh, PolyRef{asked.start}, to_library(asked.centre),
                                                     asked.radius, filter, *on.scratch);
    return std::pair(found.hit ? 1 : 0, [=] {
        Answer answer = answer_with(found.status);
        if (!answer.invalid_param) answer.value = found.distance;
        if (found.hit) answer.position = to_model(found.hit->position);
        if (found.hit) answer.normal = to_model(found.hit->normal);
        return answer;
    });
};

constexpr auto call_boundary = [](OnMesh& on, const Question& asked, auto filter) {
    const Boundary found = find_local_boundary(on.mesh, PolyRef{asked.start}, to_library(asked.centre),
                                               asked.radius, filter, *on.scratch, on.walls, on.remembered);
    return std::pair(found.wall_count, [=, &on] {
        Answer answer = answer_with(found.status);
        for (const BoundaryWall& wall : std::span(on.walls).first(found.wall_count))
            answer.segments.push_back({to_model(wall.segment.from), to_model(wall.segment.to)});
        answer.polygons = to_model_refs<PolyRef>(std::span(on.remembered).first(found.polygon_count));
        return answer;
    });
};

constexpr auto call_move = [](OnMesh& on, const Question& asked, auto filter) {
    const Move found =
        move_along_surface(on.mesh, PolyRef{asked.start}, to_library(asked.centre), to_library(asked.end),
                           filter, *on.scratch, on.refs.with_room(on.room));
    return std::pair(found.visited_count, [=, &on] {
        Answer answer = answer_with(found.status);
        if (answer.invalid_param) return answer;
        answer.position = to_model(found.position);
        on.read_chain(answer, found.visited_count, found.is_visited_cut_short, found.polygon);
        return answer;
    });
};

constexpr auto call_height = [](OnMesh& on, const Question& asked, auto /*filter*/) {
    const std::optional<float> found =
        get_polygon_height(on.mesh, PolyRef{asked.start}, to_library(asked.centre));
    return std::pair(found ? 1 : 0, [=] { return Answer{.invalid_param = !found, .value = found}; });
};

constexpr auto call_straight = [](OnMesh& on, const Question& asked, auto /*filter*/) {
    on.corridor.clear();
    for (const model::Ref ref : asked.corridor) on.corridor.push_back(PolyRef{ref});
    const StraightPath found =
        find_straight_path(on.mesh, on.corridor, to_library(asked.centre), to_library(asked.end),
                           on.sized(on.points), static_cast<Crossings>(crossings_of(asked)));
    return std::pair(found.count, [=, &on] {
        Answer answer = answer_with(found.status);
        answer.partial = found.is_partial;
        for (const auto& [position, kind, polygon] : std::span(on.points).first(found.count))
            answer.points.push_back(
                {to_model(position), static_cast<std::uint8_t>(kind), static_cast<model::Ref>(polygon)});
        return answer;
    });
};

constexpr auto call_ray = [](OnMesh& on, const Question& asked, auto filter) {
    const Ray found = cast_ray(on.mesh, PolyRef{asked.start}, to_library(asked.centre), to_library(asked.end),
                               filter, *on.scratch, on.refs.with_room(on.room), costs_of(asked));
    return std::pair(found.path_count, [=, &on, &asked] {
        Answer answer = answer_with(found.status);
        if (answer.invalid_param) return answer;
        answer.value = found.t;
        if (asked.options[model::costs]) answer.cost = found.cost;
        if (found.hit) answer.normal = to_model(found.hit->normal);
        if (found.hit && found.hit->edge != RayHit::no_edge) answer.edge = static_cast<int>(found.hit->edge);
        on.read_chain(answer, found.path_count, found.is_path_cut_short, found.polygon);
        return answer;
    });
};

constexpr auto call_nearest = [](OnMesh& on, const Question& asked, auto filter) {
    const Vec3 centre = to_library(asked.centre);
    const Vec3 extents = to_library(asked.extents);
    const bool lists = asked.options[model::list].has_value();
    const PolygonList listed =
        lists ? query_polygons(on.mesh, centre, extents, filter, on.refs.with_room(on.room)) : PolygonList{};
    const Nearest found =
        lists ? Nearest{.status = listed.status} : find_nearest_polygon(on.mesh, centre, extents, filter);
    return std::pair(lists ? listed.count : 1, [=, &on] {
        Answer answer = answer_with(found.status);
        if (lists) answer.polygons = to_model_refs<PolyRef>(on.refs.take(listed.count));
        if (!lists && !answer.invalid_param) answer.polygon = static_cast<model::Ref>(found.polygon);
        if (found.polygon == PolyRef::none) return answer;
        answer.position = to_model(found.position);
        answer.is_over = found.is_over;
        return answer;
    });
};

constexpr auto call_path = [](OnMesh& on, const Question& asked, auto filter) {
    if (asked.options[model::prepared] && !(on.landmarks && on.landmarks->is_current(on.mesh)))
        on.landmarks.emplace(on.mesh);
    const Path found =
        find_path(on.mesh, PolyRef{asked.start}, PolyRef{asked.goal}, to_library(asked.centre),
                  to_library(asked.end), filter, *on.path_scratch, on.refs.with_room(on.room),
                  {costs_of(asked), asked.options[model::prepared] ? &*on.landmarks : nullptr});
    return std::pair(found.count, [=, &on] {
        Answer answer = answer_with(found.status);
        answer.partial = found.is_partial;
        on.read_chain(answer, found.count, found.is_cut_short, found.polygon);
        return answer;
    });
};

template <class Call>
class OwnCaller final : public Caller {
public:
    OwnCaller(const World& world, std::string_view query, std::vector<Variant> others)
        : world_(world), query_(query), on_{*world.own_mesh()} {
        other_variants = std::move(others);
    }

    bool can_ask(const Question& asked) const override { return !only_detour_has(query_, asked); }

    std::size_t ask_all(std::span<const Question> questions, const Variant& variant) override {
        prepare(questions[0].max_results, questions[0].max_nodes, variant);
        std::size_t results = 0;
        for (const Question& asked : questions)
            results += Call()(on_, asked, Filter{asked.include, asked.exclude}).first;
        return results;
    }

private:
    Answer ask_within(const Question& asked, std::uint32_t room, std::uint32_t nodes,
                      const Variant& variant) override {
        prepare(room, std::min<std::size_t>(nodes, world_.polygons_ever()), variant);
        const Filter filter{asked.include, asked.exclude};
        const auto passes = [&](PolyRef ref, const Polygon& polygon) {
            const bool is_that_polygon = on_.mesh.polygon(ref)->corners.data() == polygon.corners.data();
            return is_that_polygon && filter.passes(polygon.flags);
        };
        return variant.predicate ? Call()(on_, asked, Predicate(passes)).second()
                                 : Call()(on_, asked, filter).second();
    }

    void prepare(std::size_t room, std::size_t nodes, const Variant& variant) {
        on_.room = room;
        on_.with_parents = variant.parents;
        if (std::exchange(nodes_, nodes) != nodes || !on_.scratch) {
            on_.scratch.emplace(query_ == "path" ? 1 : nodes);
            if (query_ == "path") on_.path_scratch.emplace(nodes);
        }
        detail::ScratchState::of(*on_.scratch).path =
            variant.portable ? detail::VectorPath::portable : detail::best_path();
    }

    const World& world_;
    std::string query_;
    OnMesh on_;
    std::size_t nodes_ = 0;
};

}  // namespace

std::unique_ptr<Caller> own_caller(const World& world, std::string_view query,
                                   Implementation implementation) {
    const Variant no_parents{.name = "no buffer for parents", .parents = false};
    const Variant predicate{.name = "a predicate", .predicate = true};
    const auto make = [&](auto call, auto... others) {
        return std::make_unique<OwnCaller<decltype(call)>>(world, query, std::vector{others...});
    };
    if (implementation == Implementation::classic) return make(call_neighbourhood<true>, no_parents);
    if (query == "neighbourhood")
        return make(call_neighbourhood<false>, no_parents, Variant{"the portable path", true}, predicate,
                    Variant{"a predicate on the portable path", true, true});
    if (query == "walls") return make(call_walls, predicate);
    if (query == "distance") return make(call_distance, predicate);
    if (query == "boundary") return make(call_boundary, predicate);
    if (query == "move") return make(call_move, predicate);
    if (query == "height") return make(call_height, predicate);
    if (query == "straight") return make(call_straight, predicate);
    if (query == "ray") return make(call_ray, predicate);
    if (query == "nearest") return make(call_nearest, predicate);
    if (query == "path") return make(call_path, predicate);
    throw Unsupported("our own mesh has no query '" + std::string(query) + "'");
}

}  // namespace vicinity::subjects
