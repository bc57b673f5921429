# Arguments and JSON take no time to run and long to optimise.
set(unoptimised audit.cpp bench.cpp info.cpp isolate.cpp main.cpp output.cpp query.cpp replay.cpp verify.cpp
                verify_report.cpp)
add_executable(vicinity ${unoptimised} case_stream.cpp cases.cpp child.cpp hash.cpp levels.cpp minimise.cpp show.cpp
                        report_folder.cpp unpack.cpp)
target_link_libraries(vicinity PRIVATE vicinity_audit vicinity_bench CLI11::CLI11 nlohmann_json::nlohmann_json ZLIB::ZLIB)
target_compile_definitions(vicinity PRIVATE VICINITY_VERSION="${vicinity_version}")
vicinity_target(vicinity)
if(NOT MSVC)
  set_source_files_properties(${unoptimised} PROPERTIES COMPILE_OPTIONS -O0)
endif()
