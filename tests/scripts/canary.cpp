// A faulty polygons_overlap, linked ahead of the real one. VICINITY_CANARY names the fault.

#include <climits>
#include <cstdlib>
#include <filesystem>
#include <new>
#include <string_view>
#include <vector>

#include "vicinity/core/detail/overlap.hpp"
#include "vicinity/core/overlap.hpp"

namespace vicinity {
namespace {

bool has_fault(std::string_view name) {
    const char* const chosen = std::getenv("VICINITY_CANARY");
    return chosen != nullptr && name == chosen;
}

bool has_second_thread() {
    return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {}) > 1;
}

// Volatile, so that the compiler neither sees the faults nor removes them.
volatile int one = 1;
volatile int sink = 0;
int* volatile lost = nullptr;

}  // namespace

bool polygons_overlap(std::span<const Vec3> a, std::span<const Vec3> b, float tolerance) noexcept {
    const bool overlap = detail::polygons_overlap(detail::VectorPath::portable, a, b, tolerance);
    // The fuzzer has to look for it: the simplest inputs pass.
    if (!overlap || a.size() < 5) return overlap;

    if (has_fault("memory-error")) sink = std::vector<int>(one)[one];
    if (has_fault("undefined-behaviour")) sink = INT_MAX + one;
    if (has_fault("leak")) {
        lost = new (std::nothrow) int;
        lost = nullptr;
    }
    while (has_fault("hang")) sink = one;
    if (has_fault("second-thread")) return !has_second_thread();
    return !has_fault("wrong-answer");
}

}  // namespace vicinity
