# How every target of the project is compiled.

include(${CMAKE_CURRENT_LIST_DIR}/Precompiled.cmake)

# vicinity_target(NAME [UNINSTRUMENTED] [GUIDES_FUZZER [PARSER]])
#   UNINSTRUMENTED  optimised and without sanitizers in every build: for the oracles, which would
#                   otherwise take three quarters of a fuzzer's time
#   GUIDES_FUZZER   its branches count as coverage for libFuzzer
#   PARSER          and so do the values that it compares
function(vicinity_target name)
  cmake_parse_arguments(ARG "UNINSTRUMENTED;GUIDES_FUZZER;PARSER" "" "" ${ARGN})
  target_compile_features(${name} PUBLIC cxx_std_20)
  target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${vicinity_SOURCE_DIR}/src>)
  set_target_properties(${name} PROPERTIES CXX_EXTENSIONS OFF)
  if(MSVC)
    target_compile_options(${name} PRIVATE /fp:precise)
    return()
  endif()

  # Answers must not depend on the compiler, or on the flags of a game that builds us.
  target_compile_options(${name} PRIVATE -fno-fast-math -ffp-contract=off)
  # GCC packs pairs of values into vectors, and stalls on loading what it has just stored in halves. Version 12
  # also drops the rounding of a double to a float and back, which only the library guards against.
  target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
  target_compile_options(${name} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                                         -Wno-sign-conversion -Wno-missing-field-initializers)
  if(VICINITY_WERROR)
    target_compile_options(${name} PRIVATE -Werror)
  endif()
  # This check needs RTTI, which the library and many a Detour lack. It comes last, to outweigh CXXFLAGS.
  set(no_vptr -fno-sanitize=vptr)
  if(VICINITY_SANITIZE)
    target_link_options(${name} PUBLIC -fsanitize=${VICINITY_SANITIZE})
  endif()
  if(ARG_UNINSTRUMENTED)
    target_compile_options(${name} PRIVATE -O2 -g0 ${no_vptr})
    return()
  endif()
  if(VICINITY_SANITIZE)
    target_compile_options(${name} PRIVATE -fsanitize=${VICINITY_SANITIZE} -fno-sanitize-recover=all
                                           -fno-omit-frame-pointer)
  endif()
  target_compile_options(${name} PRIVATE ${no_vptr})
  if(ARG_GUIDES_FUZZER AND VICINITY_BUILD_FUZZERS)
    target_compile_options(${name} PRIVATE ${VICINITY_FUZZER_FLAGS} -O2)
    target_link_options(${name} PUBLIC ${VICINITY_FUZZER_FLAGS})
    # Tracing comparisons helps a fuzzer only where input bytes are compared, and elsewhere takes half its time.
    if(NOT ARG_PARSER AND VICINITY_FUZZER_FLAGS MATCHES "fuzzer-no-link")
      target_compile_options(${name} PRIVATE -fno-sanitize-coverage=trace-cmp,stack-depth,indirect-calls)
    endif()
  endif()
endfunction()

# vicinity_link_harness_first(NAME [LIBRARY...]): for a program whose own files are not optimised.
# Of the copies of an inline function, a linker keeps the first. If that is the program's, the checks take nearly
# twice as long. The libraries that sanitizers watch come before those that they do not.
function(vicinity_link_harness_first name)
  foreach(library core io subjects casefile check targets draw ${ARGN} oracle generate target_oracles convert)
    target_sources(${name} PRIVATE $<TARGET_OBJECTS:vicinity_${library}>)
  endforeach()
endfunction()

# vicinity_see_detour(NAME): the harness shows Detour to nothing but its subjects, and a test may look too.
function(vicinity_see_detour name)
  if(Detour_FOUND)
    target_link_libraries(${name} PRIVATE Detour::Detour)
    target_compile_definitions(${name} PRIVATE VICINITY_WITH_DETOUR)
  endif()
endfunction()

# vicinity_test(NAME SOURCES ... LIBRARIES ... [LABEL label] [OPTIMISED]): one GoogleTest program, known to CTest.
function(vicinity_test name)
  cmake_parse_arguments(ARG "OPTIMISED" "LABEL" "SOURCES;LIBRARIES" ${ARGN})
  if(NOT ARG_LABEL)
    set(ARG_LABEL unit)
  endif()
  add_executable(${name} ${ARG_SOURCES})
  vicinity_target(${name})
  vicinity_compile_as_one(${name} _test.cpp)
  target_include_directories(${name} PRIVATE ${vicinity_SOURCE_DIR})
  target_link_libraries(${name} PRIVATE ${ARG_LIBRARIES} GTest::gtest_main)
  target_compile_definitions(${name} PRIVATE VICINITY_SOURCE_DIR="${vicinity_SOURCE_DIR}")
  if(ARG_OPTIMISED)
    target_compile_options(${name} PRIVATE -O2)
  else()
    # Test bodies are glue, and optimising them would double the build.
    target_compile_options(${name} PRIVATE -O0)
    vicinity_precompile(${name} tests)
  endif()
  if(ARG_LIBRARIES MATCHES "vicinity_(audit|check|property_engine|generated_properties)")
    vicinity_link_harness_first(${name})
    vicinity_see_detour(${name})
  endif()
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES LABELS ${ARG_LABEL})
endfunction()

# vicinity_library(NAME [PARSER] [UNWINDS SOURCE...]): a target that games link, as vicinity::NAME.
#   UNWINDS  these clean up as a std::bad_alloc passes through, unless the game has turned exceptions off
function(vicinity_library name)
  cmake_parse_arguments(ARG "" "" "UNWINDS" ${ARGN})
  add_library(vicinity::${name} ALIAS vicinity_${name})
  set_target_properties(vicinity_${name} PROPERTIES EXPORT_NAME ${name})
  get_target_property(type vicinity_${name} TYPE)
  if(type STREQUAL "INTERFACE_LIBRARY")
    return()
  endif()
  vicinity_target(vicinity_${name} GUIDES_FUZZER ${ARG_UNPARSED_ARGUMENTS})
  set_target_properties(vicinity_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  # Games may build it as one unit, so our quick builds do.
  if(VICINITY_PRECOMPILE)
    set_target_properties(vicinity_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  endif()
  # A game builds only what it links.
  if(NOT PROJECT_IS_TOP_LEVEL AND NOT VICINITY_INSTALL)
    set_target_properties(vicinity_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
  if(NOT MSVC)
    if(ARG_UNWINDS)
      get_target_property(sources vicinity_${name} SOURCES)
      list(REMOVE_ITEM sources ${ARG_UNWINDS})
      set_property(SOURCE ${sources} APPEND PROPERTY COMPILE_OPTIONS -fno-exceptions)
    else()
      target_compile_options(vicinity_${name} PRIVATE -fno-exceptions)
    endif()
    target_compile_options(vicinity_${name} PRIVATE -fno-rtti -fno-math-errno
                           $<$<PLATFORM_ID:Linux>:-fno-semantic-interposition>)
  endif()
endfunction()
