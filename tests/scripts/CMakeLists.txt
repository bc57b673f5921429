if(NOT VICINITY_BUILD_FUZZERS OR NOT VICINITY_SANITIZE MATCHES "address" OR NOT VICINITY_SANITIZE MATCHES "undefined")
  return()
endif()

# The overlap fuzzer and the command once more, with canary.cpp in the place of one function of the library.
set(canary_dir ${PROJECT_BINARY_DIR}/canary)
add_library(vicinity_canary OBJECT canary.cpp)
vicinity_target(vicinity_canary GUIDES_FUZZER)

function(add_canary program)
  add_executable(canary_${program} $<TARGET_OBJECTS:vicinity_canary> $<TARGET_OBJECTS:${program}>)
  vicinity_target(canary_${program})
  target_link_libraries(canary_${program} PRIVATE $<TARGET_PROPERTY:${program},LINK_LIBRARIES>)
  target_link_options(canary_${program} PRIVATE LINKER:--allow-multiple-definition)
  set_target_properties(canary_${program} PROPERTIES OUTPUT_NAME ${program} RUNTIME_OUTPUT_DIRECTORY ${canary_dir})
  add_dependencies(canary_${program} ${program})
endfunction()
add_canary(fuzz_overlap)
add_canary(vicinity)

# script_test(NAME PROGRAMS SCRIPT [ARGUMENT...]): PROGRAMS is the folder that scripts/fuzz takes them from.
function(script_test name programs script)
  add_test(NAME ${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS fuzz ENVIRONMENT "VICINITY_FUZZ_BIN=${programs}")
endfunction()

script_test(Canary.WrongAnswer ${canary_dir} canary_test.sh wrong-answer overlap-answer)
script_test(Canary.MemoryError ${canary_dir} canary_test.sh memory-error heap-buffer-overflow)
script_test(Canary.UndefinedBehaviour ${canary_dir} canary_test.sh undefined-behaviour signed-integer-overflow)
script_test(Canary.Leak ${canary_dir} canary_test.sh leak leak)
script_test(Canary.Hang ${canary_dir} canary_test.sh hang hang)

script_test(FuzzScript.FromFindingToRegression ${canary_dir} finding_test.sh)
script_test(FuzzScript.Merge ${canary_dir} merge_test.sh)
script_test(FuzzScript.Interrupt ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} interrupt_test.sh)
script_test(FuzzScript.Usage ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} usage_test.sh)

get_target_property(fuzzers fuzzers MANUALLY_ADDED_DEPENDENCIES)
foreach(fuzzer IN LISTS fuzzers)
  string(REGEX REPLACE "^fuzz_" "" target ${fuzzer})
  script_test(Fuzzer.${target} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} fuzzer_test.sh ${target})
endforeach()
