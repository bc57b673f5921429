#pragma once

#include <concepts>
#include <utility>

#include "harness/adapter/adapter.h"
#include "harness/subjects/convert.hpp"
#include "harness/subjects/subject.hpp"
#include "vicinity/core/walking_results.hpp"

// What the files of this folder share.
namespace vicinity::subjects {

/// The library on its own mesh. Subjects that share some of its parts derive from it.
class OwnSubject : public Subject {
public:
    explicit OwnSubject(const Traits& traits) : traits_(traits) {}

    Traits traits() const override { return traits_; }
    bool has_width(unsigned /*ref_bits*/) const override { return true; }
    bool refuses_bad_pools() const override { return true; }
    HashReading hash(std::uint64_t value, unsigned ref_bits) const override;
    std::unique_ptr<Pool> make_pool(unsigned ref_bits, std::uint32_t capacity,
                                    std::uint32_t buckets) const override;
    std::vector<bool> overlap(const model::Outline& a, const model::Outline& b,
                              float tolerance) const override;
    MeshOptions fit(MeshOptions options) const override { return options; }
    std::unique_ptr<World> make_world(const MeshOptions& fitted) const override;

private:
    Traits traits_;
};

/// `drop-in` or `classic`.
const Subject& on_linked_mesh(Implementation implementation);
const Subject& detour_subject();
std::unique_ptr<World> make_detour_world(const VicinityAdapter& adapter, const Traits& traits,
                                         const MeshOptions& fitted);

/// These two throw `Unsupported` for a query that they do not know.
std::unique_ptr<Caller> own_caller(const World& world, std::string_view query, Implementation implementation);
std::unique_ptr<Caller> detour_caller(const World& world, std::string_view query,
                                      Implementation implementation);

/// A caller's result buffer. With no `spare`, a sanitizer sees any access past its end. With some, a write
/// there is noticed here, in any build, and spoils nothing.
template <class T>
class Buffer {
public:
    std::span<T> with_room(std::size_t room, std::size_t spare = 0) {
        if (items_.size() != room + spare || spare_ != spare) items_ = std::vector<T>(room + spare, blank);
        spare_ = spare;
        return std::span(items_).first(room);
    }

    /// Wipes them too, so that the next call cannot pass on what this one wrote. A count may pass the room by
    /// `overrun`, for an oracle to see.
    std::vector<T> take(std::integral auto count, std::size_t overrun = 0) {
        const auto size = static_cast<std::size_t>(count);
        const std::size_t room = items_.size() - spare_;
        const bool is_held = size <= room + std::min(overrun, spare_);
        if (!is_held || (spare_ != 0 && items_[std::max(room, size)] != blank)) {
            std::ranges::fill(items_, blank);
            throw SubjectCrash(is_held ? "it writes past the end of its buffer"
                                       : "its count is not one that its buffer can hold");
        }
        std::vector<T> taken(items_.data(), items_.data() + size);
        std::fill_n(items_.begin(), size, blank);
        return taken;
    }

    bool is_blank_at(std::size_t index) const { return index >= items_.size() || items_[index] == blank; }

private:
    static constexpr T blank{1};  ///< no polygon's ref, since no salt is 0
    std::vector<T> items_;
    std::size_t spare_ = 0;
};

inline model::Answer answer_with(Status status) {
    return {{},
            status == Status::invalid_param,
            status == Status::buffer_too_small,
            status == Status::out_of_nodes};
}

template <class Ref>
std::vector<model::Ref> to_model_refs(std::span<const Ref> refs) {
    std::vector<model::Ref> converted(refs.size());
    std::ranges::transform(refs, converted.begin(), [](Ref ref) { return static_cast<model::Ref>(ref); });
    return converted;
}

}  // namespace vicinity::subjects
