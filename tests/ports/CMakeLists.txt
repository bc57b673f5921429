# The library's own tests, for another platform: scripts/ports configures this with a toolchain. The harness needs
# Linux, and stays behind.
cmake_minimum_required(VERSION 3.21)
project(vicinity_ports LANGUAGES C CXX)
enable_testing()
set(VICINITY_WERROR ON)
set(vicinity_keeps_warnings ON)
# A unity build takes half the time. One port builds the library file by file, as most games do.
if(NOT EMSCRIPTEN)
  set(CMAKE_UNITY_BUILD ON)
endif()
add_subdirectory(../.. vicinity)

set(GOOGLETEST_SOURCE /usr/src/googletest CACHE PATH "GoogleTest's sources, as Debian's package googletest has them")
set(BUILD_GMOCK OFF)
set(INSTALL_GTEST OFF)
set(gtest_force_shared_crt ON CACHE BOOL "")
add_subdirectory(${GOOGLETEST_SOURCE} googletest)

set(tests core/digest_test core/filters_test core/mesh_test core/parts_test core/prepared_test core/query_test
          core/rim_test core/searching_test core/values_test core/walking_test io/formats_test io/validate_test io/samples io/writers)
if(NOT EMSCRIPTEN)
  list(APPEND tests core/threads_test)
endif()
list(TRANSFORM tests REPLACE ".+" "${vicinity_SOURCE_DIR}/tests/\\0.cpp")
add_executable(library_test ${tests} ${vicinity_SOURCE_DIR}/src/harness/subjects/convert.cpp)
vicinity_target(library_test)
set_target_properties(library_test PROPERTIES UNITY_BUILD ON)
target_include_directories(library_test PRIVATE ${vicinity_SOURCE_DIR})
target_compile_definitions(library_test PRIVATE VICINITY_SOURCE_DIR="${vicinity_SOURCE_DIR}")
target_link_libraries(library_test PRIVATE vicinity::io gtest_main)
add_test(NAME library COMMAND library_test --gtest_brief=1)

if(NOT MSVC)
  # Optimising the tests' own code would double the build.
  foreach(target library_test gtest gtest_main)
    target_compile_options(${target} PRIVATE -O0)
  endforeach()
endif()
if(EMSCRIPTEN)
  # WebAssembly has vectors only on request, so the test above is the one of plain arrays.
  add_executable(vectors_test ../core/filters_test.cpp ../core/rim_test.cpp)
  vicinity_target(vectors_test)
  target_compile_options(vectors_test PRIVATE -O0 -msimd128)
  target_link_libraries(vectors_test PRIVATE gtest_main)
  add_test(NAME vectors COMMAND vectors_test --gtest_brief=1)
  target_compile_options(gtest PRIVATE -fexceptions)
  foreach(target library_test vectors_test)
    target_compile_options(${target} PRIVATE -fexceptions)
    # Loaded asynchronously, an older Emscripten's program would ask a newer Node to fetch a path.
    target_link_options(${target} PRIVATE -O0 -fexceptions -sNODERAWFS -sALLOW_MEMORY_GROWTH -sEXIT_RUNTIME
                                          -sWASM_ASYNC_COMPILATION=0)
  endforeach()
elseif(NOT MSVC)
  target_link_options(library_test PRIVATE -static)
endif()

# There is no Detour here to link, but its headers are the same everywhere.
set(DETOUR_HEADERS "" CACHE PATH "Where DetourNavMesh.h is")
if(DETOUR_HEADERS)
  add_library(cure OBJECT)
  vicinity_target(cure)
  target_include_directories(cure SYSTEM PRIVATE ${DETOUR_HEADERS})
  target_link_libraries(cure PRIVATE vicinity::cure)
endif()
