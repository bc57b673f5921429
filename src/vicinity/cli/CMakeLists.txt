add_executable(vicinity
  audit.cpp bench.cpp cases.cpp child.cpp hash.cpp info.cpp isolate.cpp levels.cpp main.cpp minimise.cpp
  output.cpp query.cpp replay.cpp show.cpp)
target_link_libraries(vicinity PRIVATE vicinity_audit vicinity_bench CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(vicinity PRIVATE VICINITY_VERSION="${PROJECT_VERSION}")
vicinity_target(vicinity)

# Arguments and JSON take no time to run and long to optimise.
if(NOT MSVC)
  set_source_files_properties(audit.cpp bench.cpp info.cpp isolate.cpp main.cpp output.cpp query.cpp replay.cpp
                              PROPERTIES COMPILE_OPTIONS -O0)
endif()
