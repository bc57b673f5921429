#include "props/callers/calls.hpp"

#include <DetourLocalBoundary.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

namespace vicinity::callers {
namespace {

// A boundary's polygons are private. An explicit instantiation may name them, and hands them to a friend.
std::span<const dtPolyRef> remembered_by(const dtLocalBoundary& boundary);
template <auto Polygons, auto Count>
struct Reveal {
    friend std::span<const dtPolyRef> remembered_by(const dtLocalBoundary& boundary) {
        return {boundary.*Polygons, static_cast<std::size_t>(boundary.*Count)};
    }
};
template struct Reveal<&dtLocalBoundary::m_polys, &dtLocalBoundary::m_npolys>;

/// Hands out a call's pointers, to memory that is filled with a pattern, and then reads what has changed.
class Arguments {
public:
    explicit Arguments(const Call& call) : call_(call) {}

    template <class T>
    T* in(std::string_view name, T* given) const {
        return std::ranges::count(call_.nulls, name) != 0 ? nullptr : given;
    }

    template <class T>
    T* out(std::string_view name) {
        constexpr std::size_t spare = 12;
        const std::size_t count = item_size(name) * std::max(call_.room, 0) + spare;
        return in(name, watch(name, reinterpret_cast<T*>(buffers_.emplace_back(count).data()), count));
    }

    template <class T>
    T* watch(std::string_view name, T* items, std::size_t count) {
        static const std::vector<char> pattern(8 * 8 * ample, '\xE5');
        std::memcpy(items, pattern.data(), count * sizeof(T));
        readers_.emplace_back([=](Outputs& outputs) {
            const auto is_written_from = [&](const T& item) {
                return std::memcmp(&item, pattern.data(), (items + count - &item) * sizeof(T)) != 0;
            };
            T* const end = std::partition_point(items, items + count, is_written_from);
            if (end != items) outputs[name].assign(items, end);
        });
        return items;
    }

    void read(Outputs& outputs) const {
        for (const auto& reader : readers_) reader(outputs);
    }

private:
    const Call& call_;
    std::vector<std::vector<std::uint64_t>> buffers_;
    std::vector<std::function<void(Outputs&)>> readers_;
};

}  // namespace

Outputs make(const Call& call, Site& site, Side side) {
    const Question& asked = call.question;
    const dtQueryFilter given_filter = filter_of(asked);
    Arguments to(call);
    const dtQueryFilter* const filter = to.in("filter", &given_filter);
    const float* const centre = to.in("centre", xyz(asked.centre));
    const float* const end = to.in("end", xyz(asked.end));
    const dtPolyRef start = start_of(asked);
    dtNavMeshQuery& query = site.query(side);

    Outputs outputs;
    dtStatus status = 0;
    const auto run = [&](auto method, auto... arguments) {
        if (!returns([&] { status = std::invoke(method, query, arguments...); })) return;
        outputs["status"] = {static_cast<double>(status)};
        to.read(outputs);
    };
    const auto raycast = [](dtNavMeshQuery& self, auto... arguments) { return self.raycast(arguments...); };

    if (call.target == "neighbourhood") {
        run(&dtNavMeshQuery::findLocalNeighbourhood, start, centre, asked.radius, filter,
            to.out<dtPolyRef>("refs"), to.out<dtPolyRef>("parents"), to.out<int>("count"), call.room);
    } else if (call.target == "walls") {
        run(&dtNavMeshQuery::getPolyWallSegments, start, filter, to.out<float>("segments"),
            asked.with_openings ? to.out<dtPolyRef>("refs") : nullptr, to.out<int>("count"), call.room);
    } else if (call.target == "distance") {
        run(&dtNavMeshQuery::findDistanceToWall, start, centre, asked.radius, filter,
            to.out<float>("distance"), to.out<float>("position"), to.out<float>("normal"));
    } else if (call.target == "move") {
        run(&dtNavMeshQuery::moveAlongSurface, start, centre, end, filter, to.out<float>("position"),
            to.out<dtPolyRef>("refs"), to.out<int>("count"), call.room);
    } else if (call.target == "height") {
        run(&dtNavMeshQuery::getPolyHeight, start, centre, to.out<float>("height"));
    } else if (call.target == "straight") {
        const std::vector<dtPolyRef> path(asked.corridor.begin(), asked.corridor.end());
        run(&dtNavMeshQuery::findStraightPath, centre, end,
            to.in("path", path.empty() ? &start : path.data()), static_cast<int>(path.size()),
            to.out<float>("points"), to.out<unsigned char>("flags"), to.out<dtPolyRef>("refs"),
            to.out<int>("count"), call.room, static_cast<int>(call.options));
    } else if (call.target == "ray" && call.is_short_form) {
        run(raycast, start, centre, end, filter, to.out<float>("t"), to.out<float>("normal"),
            to.out<dtPolyRef>("refs"), to.out<int>("count"), call.room);
    } else if (call.target == "ray") {
        dtRaycastHit hit{.path = to.out<dtPolyRef>("refs"), .maxPath = call.room};
        to.watch("t", &hit.t, 1);
        to.watch("normal", hit.hitNormal, 3);
        to.watch("edge", &hit.hitEdgeIndex, 1);
        to.watch("count", &hit.pathCount, 1);
        to.watch("cost", &hit.pathCost, 1);
        run(raycast, start, centre, end, filter, call.options, to.in("hit", &hit), call.previous);
    } else {
        // An agent's boundary is used again and again.
        dtLocalBoundary boundary;
        const model::Node& before = site.graph().nodes.front();
        boundary.update(subjects::to_detour(before.ref), xyz(before.corners[0]), site.radius, &query,
                        &given_filter);
        boundary.update(start, centre, asked.radius, &query, filter);
        outputs["status"] = {static_cast<double>(boundary.isValid(&query, filter) ? DT_SUCCESS : DT_FAILURE)};
        outputs["position"].assign(boundary.getCenter(), boundary.getCenter() + 3);
        std::vector<double>& segments = outputs["segments"];
        for (int i = 0; i < boundary.getSegmentCount(); ++i)
            segments.insert(segments.end(), boundary.getSegment(i), boundary.getSegment(i) + 6);
        // No caller sees their order.
        outputs["refs"].assign(remembered_by(boundary).begin(), remembered_by(boundary).end());
        std::ranges::sort(outputs["refs"]);
    }
    // With no wall, or no ray, stock makes a normal of memory that it never set.
    if (side == stock && call.target == "distance" && !outputs.contains("position")) outputs.erase("normal");
    if (call.is_short_form && dtStatusFailed(status)) outputs.erase("normal");
    return outputs;
}

std::size_t item_size(std::string_view output) {
    if (output == "refs" || output == "parents" || output == "flags") return 1;
    return output == "points" ? 3 : output == "segments" ? 6 : 0;
}

Point point_in(const std::vector<double>& output, std::size_t at) {
    return {static_cast<float>(output.at(at)), static_cast<float>(output.at(at + 1)),
            static_cast<float>(output.at(at + 2))};
}

std::vector<model::Ref> polygons_of(const Call& call, const Both& both) {
    std::vector<model::Ref> polygons = call.question.corridor;
    polygons.push_back(call.question.start);
    for (Outputs outputs : both) {
        for (const double ref : outputs["refs"]) polygons.push_back(static_cast<model::Ref>(ref));
    }
    return polygons;
}

std::string text_of(const Call& call, const Both& both) {
    std::string text = fmt::format("{}{} {}, room {}, null: [{}], options {}, previous {}", call.target,
                                   call.is_short_form ? " (short form)" : "", text_of(call.question),
                                   call.room, fmt::join(call.nulls, " "), call.options, call.previous);
    for (const Side side : sides) {
        text += side == stock ? "\nstock:" : "\ncure: ";
        for (const auto& [name, values] : both[side]) {
            text += name == "status" ? fmt::format(" status {:#x};", static_cast<dtStatus>(values[0]))
                                     : fmt::format(" {} {:.10g};", name, fmt::join(values, " "));
        }
    }
    return text;
}

}  // namespace vicinity::callers
