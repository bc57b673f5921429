# Most of a small file's time goes on library headers, so our own quick builds read them fewer times.

# GCC would collect its garbage at 128 MB, which takes about a tenth of its time.
if(VICINITY_PRECOMPILE AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  add_compile_options(--param=ggc-min-heapsize=786432)
endif()

# vicinity_compile_as_one(NAME PATTERN): its sources that match. No two may have an unnamed namespace within the same
# named one, so that no name of one can clash with another's.
function(vicinity_compile_as_one name pattern)
  get_target_property(sources ${name} SOURCES)
  list(FILTER sources INCLUDE REGEX "${pattern}")
  list(LENGTH sources count)
  if(VICINITY_PRECOMPILE AND count GREATER 1)
    string(MAKE_C_IDENTIFIER "${pattern}" group)
    set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
    target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  endif()
endfunction()

# vicinity_precompile(NAME KIND): KIND is `oracles`, `harness`, `commands` or `tests`, and NAME must have the options
# of that kind.
function(vicinity_precompile name kind)
  if(NOT VICINITY_PRECOMPILE)
    return()
  endif()
  set(holder precompiled_for_${kind})
  if(NOT TARGET ${holder})
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
    add_library(${holder} OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
    target_link_libraries(${holder} PRIVATE fmt::fmt)
    target_precompile_headers(${holder} PRIVATE <algorithm> <array> <bit> <cmath> <functional> <list> <map> <memory>
                              <numeric> <optional> <set> <span> <string> <unordered_map> <variant> <vector> <fmt/format.h>)
    if(kind STREQUAL "oracles")
      vicinity_target(${holder} UNINSTRUMENTED)
    else()
      vicinity_target(${holder})
      target_precompile_headers(${holder} PRIVATE <filesystem> <random>)
    endif()
    if(kind STREQUAL "commands")
      target_compile_options(${holder} PRIVATE -O0)
      target_precompile_headers(${holder} PRIVATE <chrono> <nlohmann/json.hpp>)
      target_link_libraries(${holder} PRIVATE nlohmann_json::nlohmann_json)
    elseif(kind STREQUAL "tests")
      target_compile_options(${holder} PRIVATE -O0)
      target_precompile_headers(${holder} PRIVATE <fstream> <gtest/gtest.h>)
      target_link_libraries(${holder} PRIVATE GTest::gtest)
    endif()
  endif()
  target_link_libraries(${name} PRIVATE fmt::fmt)
  target_precompile_headers(${name} REUSE_FROM ${holder})
endfunction()
