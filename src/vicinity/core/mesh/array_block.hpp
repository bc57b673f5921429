#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace vicinity::detail {

/// One allocation for several arrays. It constructs their elements, and does not destroy them.
class ArrayBlock {
public:
    /// `lay_out(place)` calls `place(span, size)` for each array, the most strictly aligned first.
    template <class LayOut>
    void allocate(std::size_t alignment, LayOut lay_out) {
        std::size_t bytes = 0;
        lay_out([&bytes]<class T>(std::span<T>& /*array*/, std::size_t size) { bytes += size * sizeof(T); });
        std::size_t room = bytes + alignment;
        // An aligned allocation would be slower, and leave scraps in the heap.
        memory_.reset(new std::byte[room]);
        void* next = memory_.get();
        std::align(alignment, bytes, next, room);
        lay_out([&next]<class T>(std::span<T>& array, std::size_t size) {
            array = {static_cast<T*>(next), size};
            next = std::uninitialized_default_construct_n(array.data(), size);
        });
    }

private:
    std::unique_ptr<std::byte[]> memory_;
};

}  // namespace vicinity::detail
