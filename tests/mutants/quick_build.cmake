# scripts/mutate adds this to its own build, where a mutant takes longer to compile than to catch.

function(vicinity_build_quickly)
  set(standard <algorithm> <array> <bit> <cmath> <filesystem> <functional> <map> <memory> <numeric>
               <optional> <span> <string> <unordered_map> <variant> <vector>)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    list(APPEND standard <immintrin.h>)
  endif()
  foreach(target vicinity_core vicinity_subjects core_test drop_in_test filters_test)
    target_precompile_headers(${target} PRIVATE ${standard})
    # With a time stamp in it, the precompiled header would defeat ccache.
    target_compile_options(${target} PRIVATE -O0 "SHELL:-Xclang -fno-pch-timestamp")
  endforeach()
  # One precompiled header cannot serve files with exceptions and files without.
  file(GLOB sources ${PROJECT_SOURCE_DIR}/src/vicinity/core/*.cpp)
  set_source_files_properties(${sources} TARGET_DIRECTORY vicinity_core PROPERTIES COMPILE_OPTIONS "")
  target_compile_options(vicinity_io PRIVATE -O0)
  foreach(target core_test drop_in_test filters_test)
    target_precompile_headers(${target} PRIVATE <gtest/gtest.h>)
  endforeach()
endfunction()

cmake_language(DEFER CALL vicinity_build_quickly)
