#include "vicinity/check/process.hpp"

#include <cfenv>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <new>

namespace vicinity::check {

void prepare_process() {
    std::set_new_handler([] {
        std::fflush(stdout);
        std::fprintf(stderr, "vicinity: %.*s\n", static_cast<int>(out_of_memory.size()),
                     out_of_memory.data());
        std::_Exit(2);
    });
    std::signal(SIGXFSZ, SIG_IGN);
    std::fesetenv(FE_DFL_ENV);
}

}  // namespace vicinity::check
