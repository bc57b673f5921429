#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "vicinity/core/walking.hpp"
#include "vicinity/subjects/convert.hpp"
#include "vicinity/subjects/subject.hpp"
#include "vicinity/subjects/walker.hpp"

#ifdef VICINITY_WITH_DETOUR
#include "vicinity/detour/drop_in.hpp"
#include "vicinity/subjects/detour_crashes.hpp"
#include "vicinity/subjects/detour_mesh.hpp"
#endif

// A `Walker` from a query's calls. `Own` calls it on a Mesh, and `Live` on a dtNavMesh. Each has:
//   resize(room)   makes its buffers hold so many results
//   call(...)      makes the call and no more, since it is timed, and gives the number of results
//   read()         the answer of the last call
namespace vicinity::subjects {

/// Exactly as long as asked, so that a sanitizer sees a write past its end.
template <class T>
void resize_exactly(std::vector<T>& buffer, std::size_t size) {
    if (buffer.size() != size) buffer = std::vector<T>(size);
}

inline model::WalkAnswer answer_with(Status status) {
    return {status == Status::invalid_param, status == Status::buffer_too_small,
            status == Status::out_of_nodes};
}

inline model::Segment to_model(const Segment& segment) {
    return {to_model(segment.from), to_model(segment.to)};
}

/// Gives a question that has no limit ever more room and nodes, until its answer fits.
class GrowingWalker : public Walker {
public:
    model::WalkAnswer ask(const model::Question& question, bool in_other_way) final {
        constexpr std::uint32_t most_room = 1U << 22;
        for (model::Question within = question;;) {
            within.max_nodes = std::min(question.max_nodes, most_nodes_);
            model::WalkAnswer answer = ask_with(std::min(question.max_results, room_), within, in_other_way);
            if (answer.out_of_nodes && most_nodes_ < std::min(question.max_nodes, 1U << 30)) {
                most_nodes_ *= 4;
            } else if (answer.buffer_too_small && room_ < std::min(question.max_results, most_room)) {
                room_ *= 4;
            } else {
                return answer;
            }
        }
    }

protected:
    virtual model::WalkAnswer ask_with(std::uint32_t room, const model::Question& question,
                                       bool in_other_way) = 0;

private:
    std::uint32_t room_ = 64;
    std::uint32_t most_nodes_ = 1024;
};

template <class Own>
class OwnWalker final : public GrowingWalker {
public:
    explicit OwnWalker(const World& world) : world_(world), mesh_(*world.own_mesh()) {}

    std::string_view other_way() const override { return "a predicate"; }

    std::size_t ask_all(std::span<const model::Question> questions) override {
        prepare(questions[0].max_results, questions[0]);
        std::size_t results = 0;
        for (const model::Question& asked : questions)
            results += calls_.call(mesh_, asked, Filter{asked.include, asked.exclude}, *scratch_);
        return results;
    }

private:
    model::WalkAnswer ask_with(std::uint32_t room, const model::Question& question,
                               bool in_other_way) override {
        prepare(room, question);
        const Filter filter{question.include, question.exclude};
        const auto passes = [filter](PolyRef, const Polygon& polygon) {
            return filter.passes(polygon.flags);
        };
        if (in_other_way) {
            calls_.call(mesh_, question, Predicate(passes), *scratch_);
        } else {
            calls_.call(mesh_, question, filter, *scratch_);
        }
        return calls_.read();
    }

    void prepare(std::uint32_t room, const model::Question& question) {
        calls_.resize(room);
        const std::size_t nodes = std::min<std::size_t>(question.max_nodes, world_.polygons_ever());
        if (std::exchange(nodes_, nodes) != nodes || !scratch_) scratch_.emplace(nodes);
    }

    const World& world_;
    const Mesh& mesh_;
    Own calls_;
    std::optional<Scratch> scratch_;
    std::size_t nodes_ = 0;
};

#ifdef VICINITY_WITH_DETOUR

using Floats = std::array<float, 3>;

inline Floats to_floats(const model::Point& point) {
    return {point.x, point.y, point.z};
}
inline model::Point to_model(const float* xyz) {
    return {xyz[0], xyz[1], xyz[2]};
}

inline model::WalkAnswer answer_with(dtStatus status) {
    if (dtStatusSucceed(status) == dtStatusDetail(status, DT_INVALID_PARAM))
        throw SubjectCrash("its status " + std::to_string(status) + " is neither success nor a refusal");
    return {dtStatusFailed(status), dtStatusDetail(status, DT_BUFFER_TOO_SMALL),
            dtStatusDetail(status, DT_OUT_OF_NODES)};
}

/// For a library that no sanitizer sees into: a write past the room is noticed, and spoils nothing.
template <class T>
class PaddedBuffer {
public:
    void resize(std::size_t room) {
        if (items_.size() != room + padding) items_.assign(room + padding, blank);
    }

    T* data() { return items_.data(); }
    int room() const { return static_cast<int>(items_.size() - padding); }

    /// Wipes them too, so that the next call cannot pass on what this one wrote. A count may pass the room by
    /// `overrun`, for a judge to see.
    std::vector<T> take(int count, int overrun = 0) {
        if (count < 0 || count > room() + overrun)
            throw SubjectCrash("its count is not one that its buffer can hold");
        if (std::exchange(items_[static_cast<std::size_t>(std::max(room(), count))], blank) != blank)
            throw SubjectCrash("it writes past the end of its buffer");
        std::vector<T> taken(items_.begin(), items_.begin() + count);
        std::fill_n(items_.begin(), count, blank);
        return taken;
    }

private:
    static constexpr std::size_t padding = 256;
    static constexpr T blank{1};

    std::vector<T> items_;
};

/// Who answers on a dtNavMesh: the linked Detour, or the drop-in in one kind of memory.
struct Linked {
    dtNavMeshQuery& query;
};

template <class Memory>
struct DropIn {
    const dtNavMeshQuery& query;
    Memory memory;
    float tolerance;
};

template <class Live>
class LiveWalker final : public GrowingWalker {
public:
    explicit LiveWalker(const World& world)
        : world_(world), query_(world.detour_mesh()->make_query(is_linked() ? 2048 : 4)) {}

    std::string_view other_way() const override { return is_linked() ? "" : "growing memory"; }

    std::size_t ask_all(std::span<const model::Question> questions) override {
        constexpr std::size_t batch = 64;  // a guarded call must be short, or it counts as a hang
        prepare(questions[0].max_results, questions[0]);
        std::size_t results = 0;
        for (std::size_t first = 0; first < questions.size(); first += batch) {
            with_answerer([&](auto answerer) {
                for (const model::Question& asked :
                     questions.subspan(first, std::min(batch, questions.size() - first)))
                    results += calls_.call(answerer, asked, filter_);
            });
        }
        return results;
    }

private:
    using Given = detail::LiveScratch<std::dynamic_extent>;
    static constexpr std::size_t growing_nodes = 512;

    bool is_linked() const { return world_.traits().implementation == Implementation::detour; }

    model::WalkAnswer ask_with(std::uint32_t room, const model::Question& question,
                               bool in_other_way) override {
        prepare(room, question);
        // Where the nodes cannot run out, their number changes nothing.
        if (in_other_way && world_.polygons_ever() <= std::min(nodes_, growing_nodes)) {
            calls_.call(DropIn<detail::GrowingMemory<growing_nodes>>{*query_, {}, world_.options().tolerance},
                        question, filter_);
        } else {
            with_answerer([&](auto answerer) { calls_.call(answerer, question, filter_); });
        }
        return calls_.read();
    }

    template <class Use>
    void with_answerer(Use use) {
        constexpr bool is_known_to_hang = requires { requires Live::is_known_to_hang; };
        if (is_linked()) return guarded([&] { use(Linked{*query_}); }, is_known_to_hang);
        use(DropIn<detail::InScratch<Given>>{*query_, {*scratch_}, world_.options().tolerance});
    }

    void prepare(std::uint32_t room, const model::Question& question) {
        calls_.resize(room);
        filter_.setIncludeFlags(question.include);
        filter_.setExcludeFlags(question.exclude);
        const std::size_t nodes = std::clamp<std::size_t>(world_.polygons_ever(), 1, question.max_nodes);
        if (!is_linked() && std::exchange(nodes_, nodes) != nodes) scratch_.emplace(nodes);
    }

    const World& world_;
    DetourMesh::QueryHandle query_;
    dtQueryFilter filter_;
    Live calls_;
    std::optional<Given> scratch_;
    std::size_t nodes_ = 0;
};

#endif

/// Without Detour, `Live` need only be declared.
template <class Own, class Live>
std::unique_ptr<Walker> make_walker(const World& world) {
#ifdef VICINITY_WITH_DETOUR
    if (world.detour_mesh() != nullptr) return std::make_unique<LiveWalker<Live>>(world);
#endif
    return std::make_unique<OwnWalker<Own>>(world);
}

}  // namespace vicinity::subjects
