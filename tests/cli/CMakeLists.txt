vicinity_test(cli_test SOURCES audit_test.cpp commands_test.cpp files_test.cpp levels_test.cpp own_files_test.cpp
  searching_test.cpp verify_test.cpp walking_test.cpp
  LIBRARIES vicinity_audit vicinity_io_writers nlohmann_json::nlohmann_json ZLIB::ZLIB LABEL cli)
add_dependencies(cli_test vicinity)
target_compile_definitions(cli_test PRIVATE VICINITY_COMMAND="$<TARGET_FILE:vicinity>")
if(VICINITY_SANITIZE)
  target_compile_definitions(cli_test PRIVATE VICINITY_SANITIZED)
endif()
if(TARGET Detour::Recast AND TARGET Detour::TileCache)
  add_dependencies(cli_test bake_samples)
  target_compile_definitions(cli_test PRIVATE VICINITY_BAKER="$<TARGET_FILE:bake_samples>")
endif()
if(TARGET cured_vicinity)
  add_dependencies(cli_test cured_vicinity)
  target_compile_definitions(cli_test PRIVATE VICINITY_CURED_COMMAND="$<TARGET_FILE:cured_vicinity>")
endif()
if(TARGET forks AND NOT VICINITY_SANITIZE)
  add_dependencies(cli_test forks)
  target_compile_definitions(cli_test PRIVATE VICINITY_FORKS="$<TARGET_FILE:forks>"
    VICINITY_STOCK_BASELINE="${vicinity_SOURCE_DIR}/src/cli/stock_baseline.json")
endif()

include(corpus.cmake)
