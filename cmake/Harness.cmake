# The harness and its command: in our own build, or in a user's, against their Detour.

# vicinity_harness_library(NAME [TIMED] [OPTION...] SOURCES ... [LINK ...]): vicinity_NAME, with the options of
# vicinity_target. Unless it is timed or an oracle, it is optimised lightly: more would take longer than it saves.
function(vicinity_harness_library name)
  cmake_parse_arguments(ARG "TIMED" "" "SOURCES;LINK" ${ARGN})
  add_library(vicinity_${name} STATIC ${ARG_SOURCES})
  vicinity_target(vicinity_${name} ${ARG_UNPARSED_ARGUMENTS})
  target_link_libraries(vicinity_${name} PUBLIC fmt::fmt ${ARG_LINK})
  if("UNINSTRUMENTED" IN_LIST ARG_UNPARSED_ARGUMENTS)
    vicinity_precompile(vicinity_${name} oracles)
  elseif(NOT (VICINITY_BUILD_FUZZERS AND "GUIDES_FUZZER" IN_LIST ARG_UNPARSED_ARGUMENTS))
    vicinity_precompile(vicinity_${name} harness)
  endif()
  if(NOT ARG_TIMED AND NOT "UNINSTRUMENTED" IN_LIST ARG_UNPARSED_ARGUMENTS)
    target_compile_options(vicinity_${name} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
endfunction()

macro(vicinity_add_harness)
  include(${vicinity_SOURCE_DIR}/cmake/TargetTable.cmake)
  foreach(harness_folder generate casefile draw oracle subjects check targets)
    add_subdirectory(${vicinity_SOURCE_DIR}/src/harness/${harness_folder} src/harness/${harness_folder})
  endforeach()
  if(vicinity_with_command)
    add_subdirectory(${vicinity_SOURCE_DIR}/src/cli src/cli)
  endif()
endmacro()

# vicinity_verify_detour(TARGET [ACCEPT CAUSE...] [SECONDS N])
#
# Builds the `vicinity` command against your own Detour's target, and adds `vicinity verify` to your CTest as
# the test vicinity.verify. It accepts the faults that stock Detour has, unless ACCEPT names fewer, or `none`.
function(vicinity_verify_detour detour)
  cmake_parse_arguments(ARG "" "SECONDS" "ACCEPT" ${ARGN})
  if(NOT TARGET ${detour} OR ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "vicinity_verify_detour(TARGET [ACCEPT CAUSE...] [SECONDS N]) needs Detour's target, and "
                        "was given: ${detour} ${ARG_UNPARSED_ARGUMENTS}")
  endif()
  if(TARGET vicinity)
    message(FATAL_ERROR "The vicinity command is built once: call vicinity_verify_detour once, and leave "
                        "VICINITY_BUILD_TOOLS off.")
  endif()
  set(vicinity_users_detour ${detour})
  add_subdirectory(${vicinity_SOURCE_DIR}/cmake/users_detour ${vicinity_BINARY_DIR}/harness)

  set(options --subject detour)
  if(NOT ARG_ACCEPT)
    list(APPEND options --accept known)
  elseif(NOT ARG_ACCEPT STREQUAL "none")
    list(JOIN ARG_ACCEPT "," causes)
    list(APPEND options --accept ${causes})
  endif()
  if(ARG_SECONDS)
    list(APPEND options --seconds ${ARG_SECONDS})
  endif()
  add_test(NAME vicinity.verify COMMAND vicinity verify ${options})
endfunction()
