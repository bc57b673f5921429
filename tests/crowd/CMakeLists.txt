add_library(crowd_run OBJECT run.cpp)
add_executable(crowd_benchmark benchmark.cpp)
foreach(target crowd_run crowd_benchmark)
  vicinity_target(${target})
  target_include_directories(${target} PRIVATE ${vicinity_SOURCE_DIR})
  target_compile_definitions(${target} PRIVATE VICINITY_SOURCE_DIR="${vicinity_SOURCE_DIR}")
  target_link_libraries(${target} PUBLIC vicinity_io nlohmann_json::nlohmann_json)
  # What is timed is Detour's code and the cure's.
  target_compile_options(${target} PRIVATE -O0)
endforeach()
target_link_libraries(crowd_run PUBLIC Detour::Crowd)
target_link_libraries(crowd_benchmark PRIVATE vicinity_convert vicinity_draw fmt::fmt CLI11::CLI11)

add_executable(crowd_stock)
add_executable(crowd_cured)
target_link_libraries(crowd_stock PRIVATE crowd_run)
target_link_libraries(crowd_cured PRIVATE crowd_run cured_methods)
add_dependencies(crowd_benchmark crowd_stock crowd_cured)

if(NOT Detour_ROOT AND NOT VICINITY_SANITIZE)
  # Stock has some of the figure, and the cure none.
  function(vicinity_crowd_test name level figure)
    add_test(NAME Crowd.${name}.${level}
             COMMAND crowd_benchmark ${vicinity_SOURCE_DIR}/samples/${level}.navmesh --seeds 1 --seconds 30 --json)
    set_tests_properties(Crowd.${name}.${level} PROPERTIES LABELS unit
      PASS_REGULAR_EXPRESSION "\"cured\":{[^}]*\"${figure}\":0\\.0[,}].*\"stock\":{[^}]*\"${figure}\":[1-9]")
  endfunction()
  vicinity_crowd_test(JumpsOnlyUntilCured downs_far jumps)
  # Its jumps are pushes in a jam, which come by chance to either crowd.
  vicinity_crowd_test(LacksWallsOnlyUntilCured market walls_unseen_percent)
endif()
