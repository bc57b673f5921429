# What the harness needs. The library needs none of it.

macro(vicinity_require package)
  find_package(${package} ${ARGN} QUIET)
  if(NOT ${package}_FOUND)
    message(FATAL_ERROR "${package} was not found. Run scripts/setup to install what the harness needs, or "
                        "configure with -DVICINITY_BUILD_TOOLS=OFF for the library alone.")
  endif()
endmacro()

vicinity_require(Boost 1.81 CONFIG)
vicinity_require(fmt)
vicinity_require(Threads)

if(Detour_ROOT)
  find_package(Detour REQUIRED)
elseif(VICINITY_WITH_DETOUR)
  find_package(Detour)
endif()

if(NOT VICINITY_BUILD_TOOLS)
  return()
endif()
vicinity_require(CLI11)
vicinity_require(nlohmann_json)

if(VICINITY_BUILD_TESTS STREQUAL "AUTO")
  find_package(GTest QUIET)
  find_package(rapidcheck QUIET)
  if(GTest_FOUND AND rapidcheck_FOUND)
    set(vicinity_with_tests ON)
  else()
    message(STATUS "No tests: GoogleTest or RapidCheck is missing")
  endif()
elseif(VICINITY_BUILD_TESTS)
  vicinity_require(GTest)
  vicinity_require(rapidcheck)
  set(vicinity_with_tests ON)
endif()
