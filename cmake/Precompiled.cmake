# Half of a small file's time goes on the standard headers, so our own quick builds parse them once.

# vicinity_precompile(NAME KIND): KIND is `oracles` or `tests`, and NAME must have the options of that kind.
function(vicinity_precompile name kind)
  # Only beside a unity build, which the linter's is not. A cache such as ccache saves more, and would miss.
  if(NOT PROJECT_IS_TOP_LEVEL OR NOT CMAKE_UNITY_BUILD OR CMAKE_CXX_COMPILER_LAUNCHER OR name MATCHES "^precompiled_")
    return()
  endif()
  set(holder precompiled_for_${kind})
  if(NOT TARGET ${holder})
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
    add_library(${holder} OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
    target_precompile_headers(${holder} PRIVATE <algorithm> <array> <bit> <cmath> <functional> <map> <memory>
                              <optional> <span> <string> <variant> <vector>)
    if(kind STREQUAL "oracles")
      vicinity_target(${holder} UNINSTRUMENTED)
    else()
      vicinity_target(${holder})
      target_compile_options(${holder} PRIVATE -O0)
      target_precompile_headers(${holder} PRIVATE <filesystem> <fstream> <random> <gtest/gtest.h>)
      target_link_libraries(${holder} PRIVATE GTest::gtest)
    endif()
  endif()
  target_precompile_headers(${name} REUSE_FROM ${holder})
endfunction()
