#include <bit>
#include <random>

#include <fmt/core.h>

#include "harness/subjects/detour_calls.hpp"

// In reading an answer, these also try what its method promises beside it: outputs that may be null, other
// overloads, and the counts of a slice.
namespace vicinity::subjects {
namespace {

using namespace model;

void require(bool holds, std::string_view function, const char* complaint) {
    if (!holds) throw SubjectCrash(complaint, function);
}

void copy_nodes(OnNavMesh& on) {
    void* const pool = on.adapter.pool_of(on.asker);
    on.nodes.resize(std::min(on.adapter.node_count(pool), most_detour_nodes));
    for (std::uint32_t i = 0; i < on.nodes.size(); ++i) {
        VicinityNode node{};
        on.adapter.read_node(pool, i + 1, &node);
        on.nodes[i] = {node.ref,   node.parent,           point_at(node.position), node.cost,
                       node.total, (node.flags & 1) != 0, (node.flags & 2) != 0};
    }
}

void check_closed_list(OnNavMesh& on, const Question& asked) {
    std::map<Ref, bool> closed{{asked.goal, false}, {asked.start ^ 2, false}};
    for (const SearchNode& node : on.nodes) closed[node.polygon] |= node.is_closed;
    const auto is_known = [&](const auto& entry) {
        return (on.call->is_closed(on.asker, entry.first) != 0) == entry.second;
    };
    require(on.call->is_closed == nullptr ||
                result_of("isInClosedList", [&] { return std::ranges::all_of(closed, is_known); }),
            "isInClosedList", "it differs from the flags in the node pool");
}

void ask_nearest(OnNavMesh& on, const Question& asked) {
    const Floats centre = floats(asked.centre);
    const Floats extents = floats(asked.extents);
    on.position = unwritten;
    on.count = asked.options[list] ? -1 : 1;
    if (asked.options[list])
        on.status =
            on.call->in_box(on.asker, centre.data(), extents.data(), on.in(on.refs), &on.count, on.room);
    else if (!asked.options[closest])
        on.status = on.call->nearest(on.asker, centre.data(), extents.data(), on.refs.with_room(1, 4),
                                     on.position.data());
    else if (is_on_outline(asked))
        on.status = on.call->closest_on_outline(on.asker, asked.start, centre.data(), on.position.data());
    else
        on.status = on.call->closest(on.asker, asked.start, centre.data(), on.position.data(), nullptr);
}

/// Even if it is not a number.
bool is_same(const Floats& a, const Floats& b) {
    using Bits = std::array<std::uint32_t, 3>;
    return std::bit_cast<Bits>(a) == std::bit_cast<Bits>(b);
}

/// None if it is left alone. It is asked from both values, since that could pass for either.
std::optional<bool> read_is_over(std::string_view function, auto call) {
    std::array<bool, 2> is_over{false, true};
    for (bool& each : is_over) result_of(function, [&] { return call(&each); });
    return is_over[0] == is_over[1] ? std::optional(is_over[0]) : std::nullopt;
}

Answer read_nearest(OnNavMesh& on, const Question& asked) {
    Answer answer = on.answer();
    if (answer.invalid_param) return answer;
    if (asked.options[list]) {
        answer.polygons = on.refs.take(on.count);
        return answer;
    }
    answer.polygon = asked.options[closest] ? asked.start : on.refs.take(1)[0];
    if (on.position != unwritten) answer.position = point_at(on.position.data());
    if (is_on_outline(asked)) return answer;

    const Floats centre = floats(asked.centre);
    const Floats extents = floats(asked.extents);
    Floats again = unwritten;
    if (asked.options[closest]) {
        answer.is_over = read_is_over("closestPointOnPoly", [&](bool* out) {
            return on.call->closest(on.asker, asked.start, centre.data(), again.data(), out);
        });
        require(answer.is_over && is_same(again, on.position), {},
                "it leaves posOverPoly unset, or gives another point with it");
        return answer;
    }
    void* const ref = on.refs.with_room(1, 4);
    result_of({}, [&] { return on.call->nearest(on.asker, centre.data(), extents.data(), ref, nullptr); });
    require(on.refs.take(1)[0] == answer.polygon, {},
            "it gives another polygon with no output for the point");
    if (on.call->nearest_over == nullptr) return answer;
    answer.is_over = read_is_over({}, [&](bool* out) {
        return on.call->nearest_over(on.asker, centre.data(), extents.data(), ref, again.data(), out);
    });
    require(on.refs.take(1)[0] == answer.polygon && is_same(again, on.position) &&
                answer.is_over.has_value() == (answer.polygon != 0),
            {}, "its two overloads differ, or it does not set isOverPoly just when it finds a polygon");
    return answer;
}

void run_slice(OnNavMesh& on, const Question& asked) {
    const int most = static_cast<int>(std::clamp<std::uint32_t>(
        asked.options[slice] ? asked.options[slice]->number : unlimited, 1, 1U << 30));
    int steps = -1;
    on.status = on.call->continue_path(on.asker, most, &steps);
    if (!on.has(dt_failure) && (on.has(dt_in_progress) ? steps != most : steps < 1 || steps > most))
        on.complaint.emplace(fmt::format("it counts {} iterations in a slice of {}", steps, most),
                             "updateSlicedFindPath");
}

void begin_path(OnNavMesh& on, const Question& asked) {
    on.status = on.call->begin_path(on.asker, asked.start, asked.goal, floats(asked.centre).data(),
                                    floats(asked.end).data(), asked.options[any_angle] ? 2 : 0);
    if (on.has(dt_in_progress)) run_slice(on, asked);
    on.has_begun = true;
}

void ask_path(OnNavMesh& on, const Question& asked) {
    if (!is_sliced(asked)) {
        on.status = on.call->path(on.asker, asked.start, asked.goal, floats(asked.centre).data(),
                                  floats(asked.end).data(), on.in(on.refs), &on.count, on.room);
        return;
    }
    if (!on.has_begun) begin_path(on, asked);
    on.has_begun = false;
    on.is_over = !on.has(dt_in_progress);
    while (on.has(dt_in_progress) && !asked.options[stop] && !on.complaint) run_slice(on, asked);
    copy_nodes(on);  // finishing turns their parents round
    const std::uint32_t searched = on.status;
    on.status = asked.corridor.empty() ? on.call->finish_path(on.asker, on.in(on.refs), &on.count, on.room)
                                       : on.call->finish_path_on(on.asker, on.parents.holding(asked.corridor),
                                                                 static_cast<int>(asked.corridor.size()),
                                                                 on.in(on.refs), &on.count, on.room);
    if ((searched & dt_failure) == 0) return;
    if (!on.has(dt_failure)) on.complaint.emplace("it finishes a search that has failed");
    on.status = searched;
}

Answer read_path(OnNavMesh& on, const Question& asked) {
    Answer answer = on.answer(asked.interrupted);
    answer.polygons = on.refs.take(on.count);
    answer.partial = on.has(dt_partial_result);
    answer.was_interrupted = asked.interrupted && !on.is_over;
    if (!on.has(dt_success) || asked.start == asked.goal || on.call != &on.adapter.queries) return answer;
    if (!is_sliced(asked)) copy_nodes(on);
    check_closed_list(on, asked);
    answer.nodes = on.nodes;
    return answer;
}

void flood(OnNavMesh& on, const Question& asked, void* refs, void* parents, float* costs) {
    if (!asked.options[corners]) {
        on.status = on.call->around_circle(on.asker, asked.start, floats(asked.centre).data(), asked.radius,
                                           refs, parents, costs, &on.count, on.room);
        return;
    }
    std::array<float, 3 * most_shape_corners> xyz{};
    int count = 0;
    for (const Point& corner : shape_of(asked)) std::ranges::copy(floats(corner), xyz.begin() + 3 * count++);
    on.status = on.call->around_shape(on.asker, asked.start, xyz.data(), count, refs, parents, costs,
                                      &on.count, on.room);
}

Answer read_around(OnNavMesh& on, const Question& asked) {
    Answer answer = on.answer();
    const std::vector<Ref> from = on.parents.take(on.count);
    for (const Ref ref : on.refs.take(on.count)) answer.found.push_back({ref, from[answer.found.size()]});
    answer.costs = on.points.take(on.count);
    if (answer.invalid_param) return answer;
    copy_nodes(on);
    check_closed_list(on, asked);
    for (SearchNode& node : answer.nodes = on.nodes) node.cost = node.total;
    if (asked.goal != 0) {
        on.status = result_of("getPathFromDijkstraSearch", [&] {
            return on.call->path_from_flood(on.asker, asked.goal, on.in(on.refs), &on.count, on.room);
        });
        if (on.has(dt_success)) answer.polygons = on.refs.take(on.count);
        answer.partial = on.has(dt_buffer_too_small);
    }
    guarded([&] { flood(on, asked, nullptr, nullptr, nullptr); });
    answer.bare_count = on.count;
    return answer;
}

/// Detour's source of random numbers takes no argument.
struct Dice {
    std::mt19937 numbers;
    bool has_extremes = false;
};
thread_local Dice dice;

float roll() {
    const auto bits = static_cast<std::uint32_t>(dice.numbers());
    if (dice.has_extremes && bits % 2 == 0) return bits % 4 == 0 ? 0 : 1 - 0x1p-24F;
    return static_cast<float>(bits >> 8) * 0x1p-24F;
}

void draw(OnNavMesh& on, const Question& asked) {
    void* const ref = on.refs.with_room(1, 4);
    on.position = unwritten;
    on.count = 1;
    on.status = asked.options[anywhere]
                    ? on.call->random(on.asker, roll, ref, on.position.data())
                    : on.call->random_around(on.asker, asked.start, floats(asked.centre).data(), asked.radius,
                                             roll, ref, on.position.data());
}

Answer read_random(OnNavMesh& on, const Question& asked) {
    dice.numbers.seed(asked.options[seed] ? asked.options[seed]->number : 1);
    dice.has_extremes = asked.options[extremes].has_value();
    Answer answer;
    for (std::uint32_t i = 0; i < draws_of(asked); ++i) {
        guarded([&] { draw(on, asked); });
        const Answer one = on.answer(true);
        answer.out_of_nodes |= one.out_of_nodes;
        const Ref ref = on.refs.take(1)[0];
        answer.points.push_back(on.has(dt_success)
                                    ? Waypoint{point_at(on.position.data()), Waypoint::drawn, ref}
                                    : Waypoint{{}, one.gave_up ? Waypoint::not_found : Waypoint::refused});
    }
    const bool is_refused =
        std::ranges::count(answer.points, Waypoint::refused, &Waypoint::flags) == std::ssize(answer.points);
    return is_refused ? Answer{.invalid_param = true} : answer;
}

constexpr std::array<Call, 4> calls{{
    {"nearest", [](const VicinityQueries& has) { return has.nearest && has.in_box; }, ask_nearest,
     read_nearest, false, nullptr,
     [](const VicinityQueries& has, const Question& asked) {
         return (has.closest && has.closest_on_outline) || !only_detour_has("nearest", asked);
     }},
    {"path", [](const VicinityQueries& has) { return has.path != nullptr; }, ask_path, read_path, true,
     begin_path,
     [](const VicinityQueries& has, const Question& asked) {
         return (has.begin_path && has.continue_path && has.finish_path && has.finish_path_on) ||
                !is_sliced(asked);
     }},
    {"around", [](const VicinityQueries& has) { return has.around_circle && has.around_shape; },
     [](OnNavMesh& on, const Question& asked) {
         flood(on, asked, on.in(on.refs), on.in(on.parents), on.in(on.points, 1));
     },
     read_around, true, nullptr,
     [](const VicinityQueries& has, const Question& asked) {
         return asked.goal == 0 || has.path_from_flood;
     }},
    {"random", [](const VicinityQueries& has) { return has.random && has.random_around; }, draw, read_random,
     true},
}};

}  // namespace

std::span<const Call> searching_calls() {
    return calls;
}

}  // namespace vicinity::subjects
