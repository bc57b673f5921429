add_subdirectory(audit)
add_subdirectory(bench)
add_subdirectory(report)

add_executable(vicinity
  audit.cpp audit_output.cpp baseline.cpp bench.cpp child.cpp hash.cpp info.cpp levels.cpp main.cpp minimise.cpp output.cpp own_files.cpp
  query.cpp replay.cpp report_folder.cpp saved_case.cpp show.cpp unpack.cpp verify.cpp verify_report.cpp)
target_link_libraries(vicinity PRIVATE vicinity_audit vicinity_bench vicinity_report CLI11::CLI11 nlohmann_json::nlohmann_json ZLIB::ZLIB)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS VICINITY_VERSION="${vicinity_version}")
vicinity_target(vicinity)
file(READ stock_baseline.json stock_baseline)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS stock_baseline.json)
configure_file(stock_baseline.hpp.in cli/stock_baseline.hpp @ONLY)
target_include_directories(vicinity PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
vicinity_link_harness_first(vicinity audit bench report)
# Arguments and JSON take no time to run and long to optimise.
target_compile_options(vicinity PRIVATE -O0)
vicinity_precompile(vicinity commands)
vicinity_compile_as_one(vicinity "^(audit|audit_output|bench|info|minimise|query|replay|saved_case|show|verify|verify_report).cpp")
set_source_files_properties(hash.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
