#pragma once

#include <functional>

#include "harness/subjects/adapted_mesh.hpp"
#include "harness/subjects/shared.hpp"

// The queries on a dtNavMesh: a Detour's, the cure's and `classic`.
namespace vicinity::subjects {

using Floats = std::array<float, 3>;

inline Floats floats(const model::Point& point) {
    return {point.x, point.y, point.z};
}

inline model::Point point_at(const float* xyz) {
    return {xyz[0], xyz[1], xyz[2]};
}

/// An output that still holds this was left alone.
inline constexpr Floats unwritten{-7.7e33F, -7.7e33F, -7.7e33F};

/// A `Buffer` of refs as wide as a Detour's.
class RefBuffer {
public:
    explicit RefBuffer(const VicinityAdapter& adapter) : is_wide_(adapter.ref_bits == 64) {}

    void* with_room(std::size_t room, std::size_t spare) {
        if (is_wide_) return wide_.with_room(room, spare).data();
        return narrow_.with_room(room, spare).data();
    }

    std::vector<model::Ref> take(int count, std::size_t overrun = 0) {
        return is_wide_ ? wide_.take(count, overrun)
                        : to_model_refs<std::uint32_t>(narrow_.take(count, overrun));
    }

    const void* holding(std::span<const model::Ref> refs) {
        if (is_wide_) return refs.data();
        given_.resize(refs.size());
        std::ranges::transform(refs, given_.begin(), [](model::Ref ref) {
            return ref >> 32 == 0 ? static_cast<std::uint32_t>(ref) : 0;
        });
        return given_.data();
    }

private:
    bool is_wide_;
    Buffer<std::uint32_t> narrow_;
    Buffer<std::uint64_t> wide_;
    std::vector<std::uint32_t> given_;
};

/// What a call works with, and what it gives.
struct OnNavMesh {
    const VicinityAdapter& adapter;
    const VicinityQueries* call = &adapter.queries;
    void* asker = nullptr;
    int room = 0;
    std::size_t spare = 0;
    bool with_parents = true;
    bool has_begun = false;  ///< a sliced search
    std::uint32_t status = 0;
    int count = 0;
    int other_count = 0;
    float value = 0;
    bool is_over = false;
    Floats position{};
    Floats normal{};
    VicinityHit hit{};
    RefBuffer refs{adapter};
    RefBuffer parents{adapter};
    Buffer<float> points;
    Buffer<std::uint8_t> flags;
    std::vector<model::SearchNode> nodes;
    std::optional<SubjectCrash> complaint;  ///< nothing may be thrown within a call

    void* in(RefBuffer& buffer) const { return buffer.with_room(static_cast<std::size_t>(room), spare); }
    auto* in(auto& buffer, std::size_t each) const {
        return buffer.with_room(each * static_cast<std::size_t>(room), spare).data();
    }
    bool has(std::uint32_t bit) const { return (status & bit) != 0; }

    /// With its flags. Few queries `may_give_up`.
    model::Answer answer(bool may_give_up = false) const {
        if (may_give_up && has(dt_failure) && !has(dt_invalid_param)) return {.gave_up = true};
        if (has(dt_success) == has(dt_invalid_param))
            throw SubjectCrash("its status " + std::to_string(status) + " is neither success nor a refusal");
        return {{}, has(dt_failure), has(dt_buffer_too_small), has(dt_out_of_nodes)};
    }
};

/// `make` makes the call and no more, since it is timed, and sets `count`. `read` then gives the answer.
struct Call {
    std::string_view query;
    bool (*is_there)(const VicinityQueries&);
    void (*make)(OnNavMesh&, const model::Question&);
    model::Answer (*read)(OnNavMesh&, const model::Question&);
    bool searches = false;                                        ///< in a pool of the question's size
    void (*begin)(OnNavMesh&, const model::Question&) = nullptr;  ///< of a search that can be interrupted
    bool (*can_ask)(const VicinityQueries&, const model::Question&) = nullptr;  ///< if an old Detour may not
};

std::span<const Call> walking_calls();
std::span<const Call> searching_calls();

/// Null if there is no such query, or the table lacks it.
const Call* find_call(const VicinityQueries& table, std::string_view query);

/// With Detour linked: our queries on its mesh, behind the same table.
class OurQueries {
public:
    virtual ~OurQueries() = default;

    /// Sets the table and the asker for one way of asking. `nodes` are as many as it may use.
    virtual void prepare(OnNavMesh& on, const Variant& variant, std::size_t nodes, bool has_enough_nodes) = 0;
};

std::unique_ptr<OurQueries> our_queries(const World& world, Implementation implementation, void* asker);
std::optional<PortalEnds> our_portal(const World& world, model::Ref from, model::Ref to);
std::vector<PortalEnds> our_portals(const World& world, model::Ref from);

}  // namespace vicinity::subjects
