# How the harness is compiled.

# vicinity_harness_library(NAME [TIMED] [OPTION...] SOURCES ... [LINK ...]): vicinity_NAME, with the options of
# vicinity_target. Unless it is timed or an oracle, it is optimised lightly: more would take longer than it saves.
function(vicinity_harness_library name)
  cmake_parse_arguments(ARG "TIMED" "" "SOURCES;LINK" ${ARGN})
  add_library(vicinity_${name} STATIC ${ARG_SOURCES})
  vicinity_target(vicinity_${name} ${ARG_UNPARSED_ARGUMENTS})
  target_link_libraries(vicinity_${name} PUBLIC fmt::fmt ${ARG_LINK})
  set(kind timed)
  if("UNINSTRUMENTED" IN_LIST ARG_UNPARSED_ARGUMENTS)
    set(kind oracles)
  elseif(NOT ARG_TIMED)
    set(kind harness)
    target_compile_options(vicinity_${name} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
  if(NOT (VICINITY_BUILD_FUZZERS AND "GUIDES_FUZZER" IN_LIST ARG_UNPARSED_ARGUMENTS))
    vicinity_precompile(vicinity_${name} ${kind})
  endif()
endfunction()
