// A package has one fuzzer, with a link to it named fuzz_TARGET for each target.

#include <cerrno>
#include <cstring>

extern const char* const fuzzed_target = std::strncmp(program_invocation_short_name, "fuzz_", 5) == 0
                                             ? program_invocation_short_name + 5
                                             : program_invocation_short_name;
