vicinity_test(cli_test SOURCES commands_test.cpp levels_test.cpp
  LIBRARIES vicinity_audit vicinity_io_writers nlohmann_json::nlohmann_json LABEL cli)
add_dependencies(cli_test vicinity)
target_compile_definitions(cli_test PRIVATE VICINITY_COMMAND="$<TARGET_FILE:vicinity>")
if(TARGET Detour::Recast)
  add_dependencies(cli_test bake_samples)
  target_compile_definitions(cli_test PRIVATE VICINITY_BAKER="$<TARGET_FILE:bake_samples>")
endif()
if(TARGET faulty_fork)
  add_dependencies(cli_test faulty_fork faulty_loader)
  target_compile_definitions(cli_test PRIVATE VICINITY_FAULTY_FORK="$<TARGET_FILE:faulty_fork>"
                                              VICINITY_FAULTY_LOADER="$<TARGET_FILE:faulty_loader>")
endif()

include(corpus.cmake)
