#include <functional>

#include "harness/subjects/detour_mesh.hpp"
#include "harness/subjects/shared.hpp"
#include "vicinity/detour/classic.hpp"
#include "vicinity/detour/drop_in.hpp"

#ifdef VICINITY_WITH_CROWD
#include <DetourLocalBoundary.h>
#endif

// The queries on a dtNavMesh: the linked Detour's, the cure's and `classic`. Each `call_` makes the call and
// no more, since it is timed. It sets `count`, and gives a function that reads the answer.
namespace vicinity::subjects {
namespace {

using model::Answer;
using model::Question;
using Floats = std::array<float, 3>;

constexpr float unset = std::numeric_limits<float>::quiet_NaN();

Floats floats(const model::Point& point) {
    return {point.x, point.y, point.z};
}

model::Point point_at(const float* xyz) {
    return {xyz[0], xyz[1], xyz[2]};
}

/// The cure's functions under the names of Detour's methods, in one kind of memory.
template <class Memory>
struct CuredMethods {
    dtStatus findLocalNeighbourhood(auto... all) const {
        return find_on_detour(memory, query, all..., tolerance);
    }
    dtStatus getPolyWallSegments(auto... all) const {
        return detail::walls_on_detour(query, all..., tolerance);
    }
    dtStatus findDistanceToWall(auto... all) const {
        return distance_on_detour(memory, query, all..., tolerance);
    }
    dtStatus moveAlongSurface(auto... all) const { return move_on_detour(memory, query, all..., tolerance); }
    dtStatus getPolyHeight(auto... all) const { return detail::height_on_detour(query, all..., tolerance); }
    dtStatus findStraightPath(auto... all) const { return detail::straight_on_detour(query, all...); }
    dtStatus raycast(auto... all) const { return ray_on_detour(memory, query, all..., tolerance); }
    dtStatus raycast(dtPolyRef start, const float* from, const float* to, const dtQueryFilter* filter,
                     float* t, float* normal, dtPolyRef* path, int* count, int room) const {
        return detail::ray_in_parts(t, normal, path, count, room, [&](dtRaycastHit* hit) {
            return raycast(start, from, to, filter, 0U, hit, dtPolyRef{});
        });
    }

    const dtNavMeshQuery& query;
    Memory memory;
    float tolerance;
};

template <class Methods>
constexpr bool is_linked = std::is_same_v<Methods, dtNavMeshQuery&>;

/// What a call works with, and what it gives.
struct OnNavMesh {
    dtQueryFilter filter;
    int room = 0;
    std::size_t spare = 0;
    bool with_parents = true;
    dtStatus status = 0;
    int count = 0;
    float value = 0;
    Floats position{};
    Floats normal{};
    Buffer<dtPolyRef> refs;
    Buffer<dtPolyRef> parents;
    Buffer<float> points;
    Buffer<unsigned char> flags;
    std::vector<dtPolyRef> corridor;
    std::array<BoundaryWall, 8> walls{};
    std::array<dtPolyRef, 16> remembered{};
#ifdef VICINITY_WITH_CROWD
    dtLocalBoundary crowds;
#endif

    auto* in(auto& buffer, std::size_t each = 1) const {
        return buffer.with_room(each * static_cast<std::size_t>(room), spare).data();
    }

    Answer answer() const {
        if (dtStatusSucceed(status) == dtStatusDetail(status, DT_INVALID_PARAM))
            throw SubjectCrash("its status " + std::to_string(status) + " is neither success nor a refusal");
        return {{},
                dtStatusFailed(status),
                dtStatusDetail(status, DT_BUFFER_TOO_SMALL),
                dtStatusDetail(status, DT_OUT_OF_NODES)};
    }
};

constexpr auto search_by = [](auto search, OnNavMesh& on, const Question& asked) {
    dtPolyRef* const parents = on.in(on.parents);
    on.status = search(to_detour(asked.start), floats(asked.centre).data(), asked.radius, &on.filter,
                       on.in(on.refs), on.with_parents ? parents : nullptr, &on.count, on.room);
    return [&on] {
        Answer answer = on.answer();
        const std::vector<dtPolyRef> from = on.parents.take(on.count);
        for (const dtPolyRef ref : on.refs.take(on.count))
            answer.found.push_back({ref, on.with_parents ? from[answer.found.size()] : 0});
        return answer;
    };
};

constexpr auto call_neighbourhood = [](auto& methods, OnNavMesh& on, const Question& asked) {
    return search_by([&](auto... all) { return methods.findLocalNeighbourhood(all...); }, on, asked);
};

constexpr auto call_classic = [](dtNavMeshQuery& query, OnNavMesh& on, const Question& asked) {
    return search_by(
        [&](auto... all) { return classic::find_local_neighbourhood(*query.getAttachedNavMesh(), all...); },
        on, asked);
};

constexpr auto call_walls = [](auto& methods, OnNavMesh& on, const Question& asked) {
    dtPolyRef* const beyond = on.in(on.refs);
    on.status = methods.getPolyWallSegments(to_detour(asked.start), &on.filter, on.in(on.points, 6),
                                            asked.with_openings ? beyond : nullptr, &on.count, on.room);
    return [&] {
        Answer answer = on.answer();
        const std::vector<dtPolyRef> refs = on.refs.take(on.count);
        const std::vector<float> ends = on.points.take(6 * on.count);
        for (std::size_t i = 0; i < refs.size(); ++i)
            answer.segments.push_back(
                {point_at(&ends[6 * i]), point_at(&ends[6 * i + 3]), asked.with_openings ? refs[i] : 0});
        return answer;
    };
};

constexpr auto call_distance = [](auto& methods, OnNavMesh& on, const Question& asked) {
    static constexpr Floats unwritten{-7.7e33F, -7.7e33F, -7.7e33F};
    on.position = on.normal = unwritten;
    on.status = methods.findDistanceToWall(to_detour(asked.start), floats(asked.centre).data(), asked.radius,
                                           &on.filter, &on.value, on.position.data(), on.normal.data());
    on.count = on.position != unwritten ? 1 : 0;
    // With no wall, stock works a normal out from whatever the position held.
    return [&on, has_normal = on.count == 1 || (on.normal != unwritten && !is_linked<decltype(methods)>)] {
        Answer answer = on.answer();
        if (!answer.invalid_param) answer.value = on.value;
        if (on.count == 1) answer.position = point_at(on.position.data());
        if (has_normal) answer.normal = point_at(on.normal.data());
        return answer;
    };
};

#ifdef VICINITY_WITH_CROWD
// Its polygons are private. Access is not checked in an explicit instantiation, which hands them to a friend.
std::span<const dtPolyRef> polygons_of(const dtLocalBoundary& boundary);

template <auto Polygons, auto Count>
struct RevealPolygons {
    friend std::span<const dtPolyRef> polygons_of(const dtLocalBoundary& boundary) {
        if (boundary.*Count < 0 || boundary.*Count > std::ssize(boundary.*Polygons))
            throw SubjectCrash("it counts more polygons than it can hold");
        return {boundary.*Polygons, static_cast<std::size_t>(boundary.*Count)};
    }
};
template struct RevealPolygons<&dtLocalBoundary::m_polys, &dtLocalBoundary::m_npolys>;

/// It has no status. One that remembers no polygon is not valid.
constexpr auto call_crowd = [](dtNavMeshQuery& query, OnNavMesh& on, const Question& asked) {
    on.crowds.update(to_detour(asked.start), floats(asked.centre).data(), asked.radius, &query, &on.filter);
    on.count = on.crowds.getSegmentCount();
    return [&on] {
        Answer answer{.invalid_param = polygons_of(on.crowds).empty(),
                      .polygons = to_model_refs(polygons_of(on.crowds))};
        for (int i = 0; i < on.count; ++i)
            answer.segments.push_back(
                {point_at(on.crowds.getSegment(i)), point_at(on.crowds.getSegment(i) + 3)});
        return answer;
    };
};
#endif

constexpr auto call_boundary = []<class Memory>(CuredMethods<Memory>& ours, OnNavMesh& on,
                                                const Question& asked) {
    const Boundary found =
        boundary_on_detour(ours.memory, ours.query, to_detour(asked.start), floats(asked.centre).data(),
                           asked.radius, &on.filter, on.walls, on.remembered, ours.tolerance);
    on.count = static_cast<int>(found.wall_count);
    return [found, &on] { return answer_with(found, on.walls, on.remembered); };
};

constexpr auto call_move = [](auto& methods, OnNavMesh& on, const Question& asked) {
    on.position.fill(unset);
    on.status = methods.moveAlongSurface(to_detour(asked.start), floats(asked.centre).data(),
                                         floats(asked.end).data(), &on.filter, on.position.data(),
                                         on.in(on.refs), &on.count, on.room);
    return [&on] {
        Answer answer = on.answer();
        answer.polygons = to_model_refs<dtPolyRef>(on.refs.take(on.count));
        if (!answer.invalid_param) answer.position = point_at(on.position.data());
        return answer;
    };
};

constexpr auto call_height = [](auto& methods, OnNavMesh& on, const Question& asked) {
    on.value = unset;
    on.status = methods.getPolyHeight(to_detour(asked.start), floats(asked.centre).data(), &on.value);
    on.count = dtStatusSucceed(on.status) ? 1 : 0;
    return [&on] {
        Answer answer = on.answer();
        if (!answer.invalid_param) answer.value = on.value;
        return answer;
    };
};

constexpr auto call_straight = [](auto& methods, OnNavMesh& on, const Question& asked) {
    on.corridor.resize(asked.corridor.size());
    std::ranges::transform(asked.corridor, on.corridor.begin(), to_detour);
    on.status =
        methods.findStraightPath(floats(asked.centre).data(), floats(asked.end).data(), on.corridor.data(),
                                 static_cast<int>(on.corridor.size()), on.in(on.points, 3), on.in(on.flags),
                                 on.in(on.refs), &on.count, on.room, static_cast<int>(crossings_of(asked)));
    return [&on] {
        Answer answer = on.answer();
        answer.partial = dtStatusDetail(on.status, DT_PARTIAL_RESULT);
        const std::vector<float> points = on.points.take(3 * on.count, 3);
        const std::vector<unsigned char> flags = on.flags.take(on.count, 1);
        const std::vector<dtPolyRef> refs = on.refs.take(on.count, 1);
        for (std::size_t i = 0; i < refs.size() && !answer.invalid_param; ++i)
            answer.points.push_back({point_at(&points[3 * i]), flags[i], refs[i]});
        return answer;
    };
};

/// With costs it calls the form that takes a dtRaycastHit, and without, the other.
constexpr auto call_ray = [](auto& methods, OnNavMesh& on, const Question& asked) {
    const bool with_costs = asked.options[model::costs].has_value();
    dtPolyRef* const path = on.in(on.refs);
    dtRaycastHit hit{unset, {unset, unset, unset}, -1, on.room == 0 ? nullptr : path, -1, on.room, unset};
    const Floats from = floats(asked.centre);
    const Floats to = floats(asked.end);
    const auto cast = [&](auto... outputs) {
        return methods.raycast(to_detour(asked.start), from.data(), to.data(), &std::as_const(on.filter),
                               outputs...);
    };
    on.status = with_costs ? cast(unsigned{DT_RAYCAST_USE_COSTS}, &hit, to_detour(asked.start))
                           : cast(&hit.t, &hit.hitNormal[0], hit.path, &hit.pathCount, hit.maxPath);
    on.count = hit.pathCount;
    return [=, &on] {
        Answer answer = on.answer();
        answer.polygons = to_model_refs<dtPolyRef>(on.refs.take(on.count));
        if (answer.invalid_param) return answer;
        answer.partial = dtStatusDetail(on.status, DT_PARTIAL_RESULT);
        answer.value = hit.t;
        if (hit.t != std::numeric_limits<float>::max()) answer.normal = point_at(hit.hitNormal);
        if (with_costs) answer.cost = hit.pathCost;
        if (with_costs && hit.hitEdgeIndex != -1) answer.edge = hit.hitEdgeIndex;
        return answer;
    };
};

/// Unless `IsCure`, it hands the call the linked Detour's own query.
template <class Call, bool IsCure>
class DetourCaller final : public Caller {
public:
    DetourCaller(const World& world, std::vector<Variant> others) : world_(world) {
        other_variants = std::move(others);
        if (IsCure) other_variants.push_back({.name = "growing memory", .growing_memory = true});
    }

    std::size_t ask_all(std::span<const Question> questions, const Variant& variant) override {
        constexpr std::size_t batch = 64;  // a guarded call must be short, or it counts as a hang
        prepare(questions[0], questions[0].max_results, questions[0].max_nodes, variant);
        std::size_t results = 0;
        for (std::size_t first = 0; first < questions.size(); first += batch) {
            with_methods(variant, [&](auto& methods) {
                for (const Question& asked :
                     questions.subspan(first, std::min(batch, questions.size() - first))) {
                    Call()(methods, on_, asked);
                    results += static_cast<std::size_t>(on_.count);
                }
            });
        }
        return results;
    }

private:
    using Given = detail::CureScratch<std::dynamic_extent>;
    static constexpr std::size_t growing_nodes = 512;
    static constexpr bool is_guarded = !IsCure && !std::is_same_v<const Call, decltype(call_classic)>;

    Answer ask_within(const Question& asked, std::uint32_t room, std::uint32_t nodes,
                      const Variant& variant) override {
        prepare(asked, room, std::clamp<std::size_t>(world_.polygons_ever(), 1, nodes), variant);
        // Where the nodes cannot run out, their number changes nothing.
        if constexpr (IsCure) {
            CuredMethods<detail::GrowingMemory<growing_nodes>> growing{
                *query_, {}, world_.options().tolerance};
            if (variant.growing_memory && world_.polygons_ever() <= std::min(nodes_, growing_nodes))
                return Call()(growing, on_, asked)();
        }
        std::function<Answer()> read;
        with_methods(variant, [&](auto& methods) { read = Call()(methods, on_, asked); });
        return read();
    }

    void with_methods(const Variant& variant, auto use) {
        if constexpr (IsCure) {
            const auto path = variant.portable ? detail::VectorPath::portable : detail::best_path();
            CuredMethods<detail::InScratch<Given>> methods{
                *query_, {*scratch_, path}, world_.options().tolerance};
            use(methods);
        } else if (is_guarded) {
            guarded([&] { use(*query_); }, std::is_same_v<const Call, decltype(call_ray)>);
        } else {
            use(*query_);
        }
    }

    void prepare(const Question& asked, std::uint32_t room, std::size_t nodes, const Variant& variant) {
        on_.room = static_cast<int>(room);
        // Our own code has exact buffers in the other variants, unless that would make them null.
        on_.spare = is_guarded ? 1024 : variant.name.empty() || room == 0 ? 4 : 0;
        on_.with_parents = variant.parents;
        on_.count = -1;
        on_.filter.setIncludeFlags(asked.include);
        on_.filter.setExcludeFlags(asked.exclude);
        int area = 0;
        for (const float cost : costs_of(asked)) on_.filter.setAreaCost(area++, cost);
        if (IsCure && std::exchange(nodes_, nodes) != nodes) scratch_.emplace(nodes);
    }

    const World& world_;
    DetourMesh::QueryHandle query_ = world_.detour_mesh()->make_query(is_guarded ? 2048 : 4);
    OnNavMesh on_;
    std::optional<Given> scratch_;
    std::size_t nodes_ = 0;
};

template <bool IsCure, class Call>
std::unique_ptr<Caller> caller_of(const World& world, Call /*call*/, std::vector<Variant> others = {}) {
    return std::make_unique<DetourCaller<Call, IsCure>>(world, std::move(others));
}

}  // namespace

std::unique_ptr<Caller> detour_caller(const World& world, std::string_view query,
                                      Implementation implementation) {
    const bool is_cure = implementation == Implementation::cure;
    const auto make = [&](auto call) {
        return is_cure ? caller_of<true>(world, call) : caller_of<false>(world, call);
    };
    const Variant no_parents{.name = "no buffer for parents", .parents = false};
    if (implementation == Implementation::classic) return caller_of<false>(world, call_classic, {no_parents});
    if (query == "neighbourhood")
        return is_cure ? caller_of<true>(world, call_neighbourhood, {no_parents, {"the portable path", true}})
                       : caller_of<false>(world, call_neighbourhood, {no_parents});
    if (query == "walls") return make(call_walls);
    if (query == "distance") return make(call_distance);
    if (query == "boundary" && is_cure) return caller_of<true>(world, call_boundary);
#ifdef VICINITY_WITH_CROWD
    if (query == "boundary") return caller_of<false>(world, call_crowd);
#endif
    if (query == "move") return make(call_move);
    if (query == "height") return make(call_height);
    if (query == "straight") return make(call_straight);
    if (query == "ray") return make(call_ray);
    throw Unsupported("this Detour has no query '" + std::string(query) + "'");
}

}  // namespace vicinity::subjects
