#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "vicinity/queries/neighbourhood/answer.hpp"
#include "vicinity/subjects/subject.hpp"

namespace vicinity::neighbourhood {

/// A search's result buffers.
template <class AnyRef>
class Buffers {
public:
    /// With no `spare`, a sanitizer sees any write past the end. A library built without one gets some, so
    /// that such a write is noticed here and spoils nothing.
    explicit Buffers(std::size_t spare) : spare_(spare) {}

    void resize(std::size_t room) {
        if (room + spare_ == refs_.size()) return;
        refs_ = std::vector<AnyRef>(room + spare_, blank);
        parents_ = std::vector<AnyRef>(room + spare_, blank);
    }

    std::span<AnyRef> refs() { return std::span(refs_).first(refs_.size() - spare_); }
    std::span<AnyRef> parents() { return std::span(parents_).first(parents_.size() - spare_); }

    /// Wipes them too, so that the next search cannot pass on what this one wrote.
    std::vector<Found> read(std::size_t count, bool with_parents) {
        const std::size_t room = refs().size();
        if (count > room) throw subjects::SubjectCrash("it counts more results than its buffer holds");
        if (spare_ != 0 &&
            (std::exchange(refs_[room], blank) != blank || std::exchange(parents_[room], blank) != blank))
            throw subjects::SubjectCrash("it writes past the end of its buffer");
        std::vector<Found> found(count);
        for (std::size_t i = 0; i < count; ++i) {
            found[i].ref = static_cast<Ref>(std::exchange(refs_[i], blank));
            if (with_parents) found[i].parent = static_cast<Ref>(std::exchange(parents_[i], blank));
        }
        return found;
    }

    bool is_blank_at(std::size_t index) const {
        return index >= refs_.size() || (refs_[index] == blank && parents_[index] == blank);
    }

private:
    static constexpr AnyRef blank{1};  ///< no polygon's ref, since no salt is 0

    std::size_t spare_;
    std::vector<AnyRef> refs_;
    std::vector<AnyRef> parents_;
};

}  // namespace vicinity::neighbourhood
