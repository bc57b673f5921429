add_executable(vicinity
  audit.cpp bench.cpp case_stream.cpp cases.cpp child.cpp hash.cpp info.cpp isolate.cpp levels.cpp main.cpp minimise.cpp
  output.cpp own_files.cpp query.cpp replay.cpp report_folder.cpp show.cpp unpack.cpp verify.cpp verify_report.cpp)
target_link_libraries(vicinity PRIVATE vicinity_audit vicinity_bench CLI11::CLI11 nlohmann_json::nlohmann_json ZLIB::ZLIB)
target_compile_definitions(vicinity PRIVATE VICINITY_VERSION="${vicinity_version}")
vicinity_target(vicinity)
vicinity_link_harness_first(vicinity audit bench)
if(NOT MSVC)
  # Arguments and JSON take no time to run and long to optimise.
  target_compile_options(vicinity PRIVATE -O0)
  set_source_files_properties(hash.cpp PROPERTIES COMPILE_OPTIONS -O2)
endif()
