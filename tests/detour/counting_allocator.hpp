#pragma once

#include <DetourAlloc.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>

namespace vicinity::samples {

/// Detour's allocator while it lives, for one thread at a time. Its blocks are aligned no better than they
/// must be.
class CountingAllocator {
public:
    CountingAllocator() {
        counts = {};
        limit = SIZE_MAX;
        dtAllocSetCustom(
            [](std::size_t size, dtAllocHint) -> void* {
                if (size > limit) return nullptr;
                ++counts.taken;
                ++counts.held;
                counts.largest = std::max(counts.largest, size);
                auto* const block = static_cast<char*>(std::malloc(size + 8));
                return block + 8;
            },
            [](void* memory) {
                --counts.held;
                std::free(static_cast<char*>(memory) - 8);
            });
    }
    CountingAllocator(const CountingAllocator&) = delete;
    CountingAllocator& operator=(const CountingAllocator&) = delete;
    ~CountingAllocator() { dtAllocSetCustom(nullptr, nullptr); }

    int taken() const { return counts_.taken; }
    int held() const { return counts_.held; }
    std::size_t largest() const { return counts_.largest; }
    static void refuse_above(std::size_t size) { limit = size; }

private:
    struct Counts {
        int taken;
        int held;
        std::size_t largest;
    };
    static inline Counts counts;
    static inline std::size_t limit;

    const Counts& counts_ = counts;
};

}  // namespace vicinity::samples
