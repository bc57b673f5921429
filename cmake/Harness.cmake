# The harness and its command: in our own build, or in a user's, against their Detour.

macro(vicinity_add_harness)
  include(${vicinity_SOURCE_DIR}/cmake/TargetTable.cmake)
  set(harness_folders generate casefile draw oracle subjects check)
  if(vicinity_with_command)
    list(APPEND harness_folders audit bench cli)
  endif()
  foreach(harness_folder IN LISTS harness_folders)
    add_subdirectory(${vicinity_SOURCE_DIR}/src/vicinity/${harness_folder} src/vicinity/${harness_folder})
  endforeach()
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
