#pragma once

// The recorder, for cure.cpp alone. Each method here has Detour's name. It writes down its question, calls
// the cure's method or else Detour's own, and writes down the answer.

#include <DetourNode.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "vicinity/detour/detail/call_log.hpp"
#include "vicinity/detour/detail/stock_methods.hpp"

namespace vicinity::detail {

/// One call, which is written only if the game itself has made it, and not a method that it called.
class Record : public JsonLine {
public:
    /// Of a change to a mesh, which is never left out.
    explicit Record(const dtNavMesh* mesh, bool is_wanted = true, bool is_sampled = false)
        : log_(CallLog::get()), is_counted_(log_ != nullptr) {
        if (is_counted_ &&
            (depth_++ != 0 || !is_wanted || mesh == nullptr || (is_sampled && !log_->takes_next_call())))
            log_ = nullptr;
        if (log_ != nullptr)
            raw("{\"mesh\":\"")
                .digits(log_->run(), 36)
                .raw("-")
                .digits(reinterpret_cast<std::uintptr_t>(mesh), 36)
                .raw("\",");
    }

    /// `is_wanted` is false if a pointer that the line needs is null.
    Record(const dtNavMeshQuery* query, std::string_view name, bool is_wanted)
        : Record(query->getAttachedNavMesh(), is_wanted, true) {
        if (log_ != nullptr) key("query").word(name);
    }

    Record(const Record&) = delete;
    Record& operator=(const Record&) = delete;
    ~Record() {
        if (is_counted_) --depth_;
    }

    explicit operator bool() const noexcept { return log_ != nullptr; }

    Record& from(dtPolyRef start, const float* centre) {
        key("start").ref(start).key("centre").point(centre);
        return *this;
    }

    Record& filter(const dtQueryFilter& filter) {
        if (filter.getIncludeFlags() != 0xffff) key("include").whole(filter.getIncludeFlags());
        if (filter.getExcludeFlags() != 0) key("exclude").whole(filter.getExcludeFlags());
        if constexpr (std::is_polymorphic_v<dtQueryFilter>) {
            // A game may have no RTTI, so this looks at the pointer to the virtual table.
            const dtQueryFilter plain;
            if (std::memcmp(static_cast<const void*>(&filter), static_cast<const void*>(&plain),
                            sizeof(void*)) != 0)
                key("own-filter").raw("true,");
        }
        return *this;
    }

    void costs(const dtQueryFilter& filter, bool even_if_plain) {
        int count = 64;
        while (count > 0 && (count > DT_MAX_AREAS || filter.getAreaCost(count - 1) == 1)) --count;
        if (count > 0 || even_if_plain)
            key("area-costs").list(count, [&](int area) { real(filter.getAreaCost(area)); });
    }

    void polygons(const dtPolyRef* refs, int count) {
        key("polygons").list(count, [&](int i) { ref(refs[i]); });
    }

    /// `parts()` writes those of an answer that is no failure.
    template <class Parts>
    dtStatus answer(dtStatus status, Parts parts) {
        if (log_ == nullptr) return status;
        key("answer").raw("{").key("flags").raw("[");
        if (dtStatusFailed(status))
            word(dtStatusDetail(status, DT_INVALID_PARAM) ? "invalid_param" : "failure");
        if (dtStatusDetail(status, DT_BUFFER_TOO_SMALL)) word("buffer_too_small");
        if (dtStatusDetail(status, DT_OUT_OF_NODES)) word("out_of_nodes");
        if (dtStatusDetail(status, DT_PARTIAL_RESULT)) word("partial");
        close(']');
        if (!dtStatusFailed(status)) parts();
        log_->write(close('}').finish());
        return status;
    }

    /// `change()` writes one that has been made.
    template <class Change>
    dtStatus done(dtStatus status, Change change) {
        if (log_ == nullptr || dtStatusFailed(status)) return status;
        change();
        log_->write(finish());
        return status;
    }

    /// For a method that makes several changes.
    template <class Change>
    void also(Change change) const {
        JsonLine line = *this;
        change(line);
        log_->write(line.finish());
    }

private:
    static inline thread_local int depth_ = 0;
    CallLog* log_;
    bool is_counted_;
};

inline void write_init(JsonLine& line, const dtNavMesh& mesh) {
    const dtNavMeshParams& grid = *mesh.getParams();
    const int polygon_bits = std::countr_zero(mesh.encodePolyId(0, 1, 0));
    line.key("init")
        .raw("{")
        .key("origin")
        .point(grid.orig)
        .key("tile_width")
        .real(grid.tileWidth)
        .key("tile_depth")
        .real(grid.tileHeight);
    line.key("refs")
        .raw("[")
        .whole(std::popcount(mesh.decodePolyIdSalt(~dtPolyRef{0})))
        .whole(std::countr_zero(mesh.encodePolyId(1, 0, 0)) - polygon_bits)
        .whole(polygon_bits)
        .close(']')
        .close('}');
}

inline void write_ray(Record& record, const float* t, const float* normal, const dtPolyRef* path,
                      const int* count, int room) {
    if (t != nullptr) record.key("t").real(*t);
    if (t != nullptr && normal != nullptr && *t != std::numeric_limits<float>::max())
        record.key("normal").point(normal);
    if (count != nullptr) record.polygons(path, path != nullptr ? std::min(*count, room) : 0);
}

template <class Ask>
dtStatus record_nearest(const dtNavMeshQuery* query, const float* centre, const float* extents,
                        const dtQueryFilter* filter, const dtPolyRef* ref, const float* position, Ask ask) {
    Record record(query, "nearest",
                  centre != nullptr && extents != nullptr && filter != nullptr && ref != nullptr);
    if (record) record.filter(*filter).key("centre").point(centre).key("extents").point(extents);
    return record.answer(ask(), [&] {
        record.key("polygon").ref(*ref);
        if (*ref != 0 && position != nullptr) record.key("position").point(position);
    });
}

}  // namespace vicinity::detail

using vicinity::detail::Record;

// Only cure.cpp includes this.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,misc-definitions-in-headers)

#define VICINITY_SPELT(...) #__VA_ARGS__
/// A macro that is not defined is spelt as it is named.
#define VICINITY_DEFINES(macro) (!std::string_view(VICINITY_SPELT(macro)).starts_with(#macro))

/// Calls the cure's method, or Detour's own if the cure leaves it or `kept` alone. In its symbol, # is a ref.
#define VICINITY_NEXT(name, kept, symbol, ...)                                                       \
    [&] {                                                                                            \
        using Class = std::remove_cvref_t<decltype(*this)>;                                          \
        if constexpr (VICINITY_DEFINES(VICINITY_KEEP_##kept)) {                                      \
            static const auto stock = stock_method(this, symbol, __VA_ARGS__)(&Class::stock_##name); \
            return stock(this, __VA_ARGS__);                                                         \
        } else {                                                                                     \
            return this->cured_##name(__VA_ARGS__);                                                  \
        }                                                                                            \
    }
#define VICINITY_NEXT_QUERY(name, symbol, ...) \
    VICINITY_NEXT(name, name, "_ZNK14dtNavMeshQuery" symbol, __VA_ARGS__)
#define VICINITY_NEXT_OF_MESH(name, kept, symbol, ...) \
    VICINITY_NEXT(name, kept, "_ZN9dtNavMesh" symbol, __VA_ARGS__)()

namespace {

/// Picks the overload that takes these arguments.
template <class Class, class... Arguments>
auto stock_method(Class* /*object*/, const char* symbol, Arguments... /*arguments*/) {
    using Method = vicinity::detail::StockMethod<Class, Arguments...>;
    return [symbol](typename Method::Renamed renamed) { return Method(renamed, symbol); };
}

}  // namespace

#define VICINITY_KEEP_changes
#if !defined(VICINITY_REPLACE_findPath) && !defined(VICINITY_KEEP_findPath)
#define VICINITY_KEEP_findPath
#endif

VICINITY_EXPORT
dtStatus dtNavMesh::init(const dtNavMeshParams* params) {
    Record record(this);
    return record.done(VICINITY_NEXT_OF_MESH(init, addTile, "4initEPK15dtNavMeshParams", params),
                       [&] { write_init(record, *this); });
}

VICINITY_EXPORT
dtStatus dtNavMesh::init(unsigned char* data, const int size, const int flags) {
    Record record(this, data != nullptr && size > 0);
    // Adding a tile changes its data.
    const std::string given = record ? std::string(data, data + size) : std::string();
    return record.done(VICINITY_NEXT_OF_MESH(init, addTile, "4initEPhii", data, size, flags), [&] {
        record.also([this](auto& line) { write_init(line, *this); });
        record.key("add_tile")
            .base64(reinterpret_cast<const unsigned char*>(given.data()), given.size())
            .key("ref")
            .ref(getTileRef(m_tiles));
    });
}

VICINITY_EXPORT
dtStatus dtNavMesh::addTile(unsigned char* data, int size, int flags, dtTileRef last_ref, dtTileRef* result) {
    Record record(this, data != nullptr && size > 0);
    if (record) record.key("add_tile").base64(data, static_cast<std::size_t>(size));
    dtTileRef made = 0;
    dtTileRef* const out = result != nullptr ? result : &made;
    return record.done(
        VICINITY_NEXT_OF_MESH(addTile, addTile, "7addTileEPhii#P#", data, size, flags, last_ref, out),
        [&] { record.key("ref").ref(*out); });
}

VICINITY_EXPORT
dtStatus dtNavMesh::removeTile(dtTileRef ref, unsigned char** data, int* size) {
    Record record(this);
    return record.done(VICINITY_NEXT_OF_MESH(removeTile, changes, "10removeTileE#PPhPi", ref, data, size),
                       [&] { record.key("remove_tile").ref(ref); });
}

VICINITY_EXPORT
dtStatus dtNavMesh::setPolyFlags(dtPolyRef ref, unsigned short flags) {
    Record record(this);
    return record.done(VICINITY_NEXT_OF_MESH(setPolyFlags, changes, "12setPolyFlagsE#t", ref, flags),
                       [&] { record.key("set_flags").ref(ref).key("flags").whole(flags); });
}

VICINITY_EXPORT
dtStatus dtNavMesh::setPolyArea(dtPolyRef ref, unsigned char area) {
    Record record(this);
    return record.done(VICINITY_NEXT_OF_MESH(setPolyArea, changes, "11setPolyAreaE#h", ref, area),
                       [&] { record.key("set_area").ref(ref).key("area").whole(area % 64); });
}

VICINITY_EXPORT
dtStatus dtNavMesh::restoreTileState(dtMeshTile* tile, const unsigned char* data, const int size) {
    const Record record(this);
    const dtStatus status = VICINITY_NEXT_OF_MESH(restoreTileState, changes,
                                                  "16restoreTileStateEP10dtMeshTilePKhi", tile, data, size);
    for (int i = 0; record && dtStatusSucceed(status) && i < tile->header->polyCount; ++i) {
        const dtPolyRef ref = getPolyRefBase(tile) | static_cast<dtPolyRef>(i);
        record.also(
            [&](auto& line) { line.key("set_flags").ref(ref).key("flags").whole(tile->polys[i].flags); });
        record.also(
            [&](auto& line) { line.key("set_area").ref(ref).key("area").whole(tile->polys[i].getArea()); });
    }
    return status;
}

VICINITY_EXPORT
dtStatus dtNavMeshQuery::findLocalNeighbourhood(dtPolyRef start, const float* centre, const float radius,
                                                const dtQueryFilter* filter, dtPolyRef* refs,
                                                dtPolyRef* parents, int* count, const int room) const {
    Record record(this, "neighbourhood",
                  centre != nullptr && filter != nullptr && refs != nullptr && count != nullptr && room >= 0);
    if (record)
        record.from(start, centre).filter(*filter).key("radius").real(radius).key("max-results").whole(room);
    const auto ask =
        VICINITY_NEXT_QUERY(findLocalNeighbourhood, "22findLocalNeighbourhoodE#PKffPK13dtQueryFilterP#S5_Pii",
                            start, centre, radius, filter, refs, parents, count, room);
    return record.answer(ask(), [&] {
        record.key("polygons").list(*count, [&](int i) {
            record.raw("{").key("ref").ref(refs[i]);
            if (parents != nullptr) record.key("parent").ref(parents[i]);
            record.close('}');
        });
    });
}

VICINITY_EXPORT
dtStatus dtNavMeshQuery::getPolyWallSegments(dtPolyRef polygon, const dtQueryFilter* filter, float* segments,
                                             dtPolyRef* beyond, int* count, const int room) const {
    Record record(this, "walls", filter != nullptr && segments != nullptr && count != nullptr && room >= 0);
    if (record)
        record.filter(*filter)
            .key("start")
            .ref(polygon)
            .key("max-results")
            .whole(room)
            .raw(beyond != nullptr ? "\"openings\":true," : "");
    const auto ask =
        VICINITY_NEXT_QUERY(getPolyWallSegments, "19getPolyWallSegmentsE#PK13dtQueryFilterPfP#Pii", polygon,
                            filter, segments, beyond, count, room);
    return record.answer(ask(), [&] {
        record.key("segments").list(*count, [&](int i) {
            record.raw("{").key("from").point(segments + 6 * i).key("to").point(segments + 6 * i + 3);
            if (beyond != nullptr) record.key("beyond").ref(beyond[i]);
            record.close('}');
        });
    });
}

VICINITY_EXPORT
dtStatus dtNavMeshQuery::findDistanceToWall(dtPolyRef start, const float* centre, const float radius,
                                            const dtQueryFilter* filter, float* distance, float* position,
                                            float* normal) const {
    Record record(this, "distance",
                  centre != nullptr && filter != nullptr && distance != nullptr && position != nullptr &&
                      normal != nullptr);
    if (record) record.from(start, centre).filter(*filter).key("radius").real(radius);
    const auto ask =
        VICINITY_NEXT_QUERY(findDistanceToWall, "18findDistanceToWallE#PKffPK13dtQueryFilterPfS5_S5_", start,
                            centre, radius, filter, distance, position, normal);
    return record.answer(ask(), [&] {
        record.key("distance").real(*distance);
        // With no wall in reach, these two hold what they held.
        if (*distance < radius * 0.99999F) record.key("position").point(position).key("normal").point(normal);
    });
}

VICINITY_EXPORT
dtStatus dtNavMeshQuery::moveAlongSurface(dtPolyRef start, const float* from, const float* to,
                                          const dtQueryFilter* filter, float* position, dtPolyRef* visited,
                                          int* count, const int room) const {
    Record record(this, "move",
                  from != nullptr && to != nullptr && filter != nullptr && position != nullptr &&
                      visited != nullptr && count != nullptr && room > 0);
    if (record) record.from(start, from).filter(*filter).key("end").point(to).key("max-results").whole(room);
    const auto ask =
        VICINITY_NEXT_QUERY(moveAlongSurface, "16moveAlongSurfaceE#PKfS1_PK13dtQueryFilterPfP#Pii", start,
                            from, to, filter, position, visited, count, room);
    return record.answer(ask(), [&] {
        record.key("position").point(position);
        record.polygons(visited, *count);
    });
}

VICINITY_EXPORT
dtStatus dtNavMeshQuery::getPolyHeight(dtPolyRef polygon, const float* point, float* height) const {
    Record record(this, "height", point != nullptr);
    if (record) record.from(polygon, point);
    return record.answer(
        VICINITY_NEXT_QUERY(getPolyHeight, "13getPolyHeightE#PKfPf", polygon, point, height)(), [&] {
            if (height != nullptr) record.key("height").real(*height);
        });
}

VICINITY_EXPORT
dtStatus dtNavMeshQuery::findStraightPath(const float* from, const float* to, const dtPolyRef* corridor,
                                          const int length, float* points, unsigned char* flags,
                                          dtPolyRef* refs, int* count, const int room,
                                          const int options) const {
    Record record(this, "straight",
                  from != nullptr && to != nullptr && corridor != nullptr && length > 0 &&
                      points != nullptr && count != nullptr && room > 0);
    if (record) {
        record.key("centre")
            .point(from)
            .key("end")
            .point(to)
            .key("max-results")
            .whole(room)
            .key("corridor")
            .list(length, [&](int i) { record.ref(corridor[i]); });
        if (options % 4 != 0) record.key("crossings").word(options % 2 != 0 ? "areas" : "all");
    }
    const auto ask = VICINITY_NEXT_QUERY(findStraightPath, "16findStraightPathEPKfS1_PK#iPfPhP#Piii", from,
                                         to, corridor, length, points, flags, refs, count, room, options);
    return record.answer(ask(), [&] {
        record.key("points").list(*count, [&](int i) {
            constexpr std::array<std::string_view, 5> kinds{"inner", "start", "end", "unknown", "connection"};
            record.raw("{").key("position").point(points + 3 * i);
            if (flags != nullptr) record.key("kind").word(kinds[flags[i] < kinds.size() ? flags[i] : 3]);
            if (refs != nullptr) record.key("polygon").ref(refs[i]);
            record.close('}');
        });
    });
}

VICINITY_EXPORT
dtStatus dtNavMeshQuery::raycast(dtPolyRef start, const float* from, const float* to,
                                 const dtQueryFilter* filter, const unsigned options, dtRaycastHit* hit,
                                 dtPolyRef previous) const {
    Record record(this, "ray",
                  from != nullptr && to != nullptr && filter != nullptr && hit != nullptr &&
                      hit->maxPath >= 0 &&
                      (previous == 0 || (m_nav != nullptr && m_nav->isValidPolyRef(previous))));
    const bool has_costs = (options & DT_RAYCAST_USE_COSTS) != 0;
    if (record)
        record.from(start, from).filter(*filter).key("end").point(to).key("max-results").whole(hit->maxPath);
    if (record && has_costs) record.costs(*filter, true);
    const auto ask = VICINITY_NEXT_QUERY(raycast, "7raycastE#PKfS1_PK13dtQueryFilterjP12dtRaycastHit#", start,
                                         from, to, filter, options, hit, previous);
    return record.answer(ask(), [&] {
        write_ray(record, &hit->t, hit->hitNormal, hit->path, &hit->pathCount, hit->maxPath);
        if (has_costs) record.key("cost").real(hit->pathCost);
    });
}

VICINITY_EXPORT
dtStatus dtNavMeshQuery::raycast(dtPolyRef start, const float* from, const float* to,
                                 const dtQueryFilter* filter, float* t, float* normal, dtPolyRef* path,
                                 int* count, const int room) const {
    Record record(this, "ray",
                  from != nullptr && to != nullptr && filter != nullptr && t != nullptr && room >= 0);
    if (record) record.from(start, from).filter(*filter).key("end").point(to).key("max-results").whole(room);
    const auto ask = VICINITY_NEXT_QUERY(raycast, "7raycastE#PKfS1_PK13dtQueryFilterPfS5_P#Pii", start, from,
                                         to, filter, t, normal, path, count, room);
    return record.answer(ask(), [&] { write_ray(record, t, normal, path, count, room); });
}

VICINITY_EXPORT
dtStatus dtNavMeshQuery::findNearestPoly(const float* centre, const float* extents,
                                         const dtQueryFilter* filter, dtPolyRef* ref, float* position) const {
    return vicinity::detail::record_nearest(
        this, centre, extents, filter, ref, position,
        VICINITY_NEXT_QUERY(findNearestPoly, "15findNearestPolyEPKfS1_PK13dtQueryFilterP#Pf", centre, extents,
                            filter, ref, position));
}

VICINITY_EXPORT
dtStatus dtNavMeshQuery::findNearestPoly(const float* centre, const float* extents,
                                         const dtQueryFilter* filter, dtPolyRef* ref, float* position,
                                         bool* is_over) const {
    // An old Detour has no such overload, and so nothing calls this.
    const auto ask = [&](const auto* query) -> dtStatus {
        if constexpr (requires {
                          query->given_findNearestPoly(centre, extents, filter, ref, position, is_over);
                      })
            return VICINITY_NEXT_QUERY(findNearestPoly, "15findNearestPolyEPKfS1_PK13dtQueryFilterP#PfPb",
                                       centre, extents, filter, ref, position, is_over)();
        return DT_FAILURE;
    };
    return vicinity::detail::record_nearest(this, centre, extents, filter, ref, position,
                                            [&] { return ask(this); });
}

VICINITY_EXPORT
dtStatus dtNavMeshQuery::findPath(dtPolyRef start, dtPolyRef goal, const float* from, const float* to,
                                  const dtQueryFilter* filter, dtPolyRef* corridor, int* count,
                                  const int room) const {
    Record record(this, "path",
                  from != nullptr && to != nullptr && filter != nullptr && corridor != nullptr &&
                      count != nullptr && room > 0);
    if (record) {
        record.from(start, from)
            .filter(*filter)
            .key("goal")
            .ref(goal)
            .key("end")
            .point(to)
            .key("max-results")
            .whole(room)
            .key("nodes")
            .whole(m_nodePool->getMaxNodes());
        record.costs(*filter, false);
    }
    const auto ask = VICINITY_NEXT_QUERY(findPath, "8findPathE##PKfS1_PK13dtQueryFilterP#Pii", start, goal,
                                         from, to, filter, corridor, count, room);
    return record.answer(ask(), [&] { record.polygons(corridor, *count); });
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name,misc-definitions-in-headers)
