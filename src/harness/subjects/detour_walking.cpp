#include "harness/subjects/detour_calls.hpp"

namespace vicinity::subjects {
namespace {

using model::Answer;
using model::Question;

constexpr float unset = std::numeric_limits<float>::quiet_NaN();

template <auto Function>
bool has(const VicinityQueries& table) {
    return table.*Function != nullptr;
}

std::vector<model::Segment> take_segments(OnNavMesh& on) {
    const std::vector<float> ends = on.points.take(6 * on.count);
    std::vector<model::Segment> segments;
    for (std::size_t i = 0; i < ends.size(); i += 6)
        segments.push_back({point_at(&ends[i]), point_at(&ends[i + 3])});
    return segments;
}

constexpr Call neighbourhood{
    "neighbourhood", has<&VicinityQueries::neighbourhood>,
    [](OnNavMesh& on, const Question& asked) {
        void* const parents = on.in(on.parents);
        on.status =
            on.call->neighbourhood(on.asker, asked.start, floats(asked.centre).data(), asked.radius,
                                   on.in(on.refs), on.with_parents ? parents : nullptr, &on.count, on.room);
    },
    [](OnNavMesh& on, const Question& /*asked*/) {
        Answer answer = on.answer();
        const std::vector<model::Ref> from = on.parents.take(on.count);
        for (const model::Ref ref : on.refs.take(on.count))
            answer.found.push_back({ref, on.with_parents ? from[answer.found.size()] : 0});
        return answer;
    }};

constexpr Call walls{"walls", has<&VicinityQueries::walls>,
                     [](OnNavMesh& on, const Question& asked) {
                         void* const beyond = on.in(on.refs);
                         on.status =
                             on.call->walls(on.asker, asked.start, on.in(on.points, 6),
                                            asked.with_openings ? beyond : nullptr, &on.count, on.room);
                     },
                     [](OnNavMesh& on, const Question& asked) {
                         Answer answer = on.answer();
                         const std::vector<model::Ref> refs = on.refs.take(on.count);
                         answer.segments = take_segments(on);
                         for (std::size_t i = 0; asked.with_openings && i < refs.size(); ++i)
                             answer.segments[i].beyond = refs[i];
                         return answer;
                     }};

constexpr Call distance{"distance", has<&VicinityQueries::distance>,
                        [](OnNavMesh& on, const Question& asked) {
                            on.position = on.normal = unwritten;
                            on.status = on.call->distance(on.asker, asked.start, floats(asked.centre).data(),
                                                          asked.radius, &on.value, on.position.data(),
                                                          on.normal.data());
                            on.count = on.position != unwritten ? 1 : 0;
                        },
                        [](OnNavMesh& on, const Question& /*asked*/) {
                            Answer answer = on.answer();
                            if (!answer.invalid_param) answer.value = on.value;
                            if (on.count == 1) answer.position = point_at(on.position.data());
                            // With no wall, stock works a normal out from whatever the position held.
                            if (on.count == 1 || (on.normal != unwritten && on.call != &on.adapter.queries))
                                answer.normal = point_at(on.normal.data());
                            return answer;
                        }};

constexpr Call boundary{"boundary", has<&VicinityQueries::boundary>,
                        [](OnNavMesh& on, const Question& asked) {
                            on.room = 256;
                            on.status = on.call->boundary(on.asker, asked.start, floats(asked.centre).data(),
                                                          asked.radius, on.in(on.points, 6), &on.count,
                                                          on.in(on.refs), &on.other_count, on.room);
                        },
                        [](OnNavMesh& on, const Question& /*asked*/) {
                            Answer answer = on.answer();
                            answer.segments = take_segments(on);
                            answer.polygons = on.refs.take(on.other_count);
                            return answer;
                        }};

constexpr Call move{"move", has<&VicinityQueries::move>,
                    [](OnNavMesh& on, const Question& asked) {
                        on.position.fill(unset);
                        on.status = on.call->move(on.asker, asked.start, floats(asked.centre).data(),
                                                  floats(asked.end).data(), on.position.data(),
                                                  on.in(on.refs), &on.count, on.room);
                    },
                    [](OnNavMesh& on, const Question& /*asked*/) {
                        Answer answer = on.answer();
                        answer.polygons = on.refs.take(on.count);
                        if (!answer.invalid_param) answer.position = point_at(on.position.data());
                        return answer;
                    }};

constexpr Call height{"height", has<&VicinityQueries::height>,
                      [](OnNavMesh& on, const Question& asked) {
                          on.value = unset;
                          on.status =
                              on.call->height(on.asker, asked.start, floats(asked.centre).data(), &on.value);
                          on.count = on.has(dt_success) ? 1 : 0;
                      },
                      [](OnNavMesh& on, const Question& /*asked*/) {
                          Answer answer = on.answer();
                          if (!answer.invalid_param) answer.value = on.value;
                          return answer;
                      }};

constexpr Call straight{"straight", has<&VicinityQueries::straight>,
                        [](OnNavMesh& on, const Question& asked) {
                            on.status = on.call->straight(
                                on.asker, floats(asked.centre).data(), floats(asked.end).data(),
                                on.parents.holding(asked.corridor), static_cast<int>(asked.corridor.size()),
                                on.in(on.points, 3), on.in(on.flags, 1), on.in(on.refs), &on.count, on.room,
                                static_cast<int>(crossings_of(asked)));
                        },
                        [](OnNavMesh& on, const Question& /*asked*/) {
                            Answer answer = on.answer();
                            answer.partial = on.has(dt_partial_result);
                            const std::vector<float> points = on.points.take(3 * on.count, 3);
                            const std::vector<std::uint8_t> flags = on.flags.take(on.count, 1);
                            const std::vector<model::Ref> refs = on.refs.take(on.count, 1);
                            for (std::size_t i = 0; i < refs.size() && !answer.invalid_param; ++i)
                                answer.points.push_back({point_at(&points[3 * i]), flags[i], refs[i]});
                            return answer;
                        }};

/// With costs it calls the form that takes a dtRaycastHit, and without, the other.
void cast(OnNavMesh& on, const Question& asked, model::Ref previous) {
    void* const path = on.room == 0 ? (on.in(on.refs), nullptr) : on.in(on.refs);
    on.hit = {unset, {unset, unset, unset}, unset, -1};
    on.count = -1;
    const Floats from = floats(asked.centre);
    const Floats to = floats(asked.end);
    on.status =
        asked.options[model::costs]
            ? on.call->ray_with_costs(on.asker, asked.start, from.data(), to.data(), &on.hit, path, &on.count,
                                      on.room, previous)
            : on.call->ray(on.asker, asked.start, from.data(), to.data(), &on.hit, path, &on.count, on.room);
}

constexpr Call ray{.query = "ray",
                   .is_there = has<&VicinityQueries::ray>,
                   .make = [](OnNavMesh& on, const Question& asked) { cast(on, asked, asked.start); },
                   .read =
                       [](OnNavMesh& on, const Question& asked) {
                           Answer answer = on.answer();
                           answer.polygons = on.refs.take(on.count);
                           if (answer.invalid_param) return answer;
                           answer.partial = on.has(dt_partial_result);
                           answer.value = on.hit.t;
                           if (on.hit.t != std::numeric_limits<float>::max())
                               answer.normal = point_at(on.hit.normal);
                           if (!asked.options[model::costs]) return answer;
                           answer.cost = on.hit.cost;
                           if (on.hit.edge != -1) answer.edge = on.hit.edge;
                           guarded([&] { cast(on, asked, 1); }, true);  // no salt is 0
                           if (!on.answer().invalid_param)
                               throw SubjectCrash("it takes a prevRef that names no polygon");
                           return answer;
                       },
                   .can_ask =
                       [](const VicinityQueries& table, const Question& asked) {
                           return !asked.options[model::costs] || table.ray_with_costs != nullptr;
                       }};

}  // namespace

std::span<const Call> walking_calls() {
    static constexpr std::array calls{neighbourhood, walls, distance, boundary, move, height, straight, ray};
    return calls;
}

}  // namespace vicinity::subjects
