#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <ctime>

#include "harness/subjects/detour_mesh.hpp"
#include "harness/subjects/subject.hpp"

namespace vicinity::subjects::hang_test {
namespace {

double processor_seconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

/// Each `Place` is a call of its own. It counts processor time, as the guard does, so load changes nothing.
template <int Place>
bool is_taken_for_a_hang(double seconds, bool is_known_to_hang = false) {
    try {
        guarded(
            [end = processor_seconds() + seconds] {
                while (processor_seconds() < end) continue;
            },
            is_known_to_hang);
    } catch (const SubjectCrash& crash) {
        return crash.hung;
    }
    return false;
}

// With 64-bit refs, dtNavMesh::init clears a million slots, and may follow an endless ray.
TEST(Hang, OfOneCallLeavesOthersTheirTime) {
    EXPECT_TRUE(is_taken_for_a_hang<0>(1, true));
    EXPECT_FALSE(is_taken_for_a_hang<1>(0.3));
}

TEST(Hang, InAChildProcessShortensTheWaitForThatCallAlone) {
    const pid_t child = fork();
    if (child == 0) _exit(is_taken_for_a_hang<2>(10) ? 0 : 1);
    int status = -1;
    ASSERT_EQ(waitpid(child, &status, 0), child);
    EXPECT_EQ(status, 0);
    EXPECT_TRUE(is_taken_for_a_hang<2>(1));
    EXPECT_FALSE(is_taken_for_a_hang<3>(0.3));
}

}  // namespace
}  // namespace vicinity::subjects::hang_test
