# Also makes the seeds of the mesh_file fuzzer, so it has no GoogleTest in it.
add_library(vicinity_io_writers STATIC samples.cpp writers.cpp)
vicinity_target(vicinity_io_writers)
target_include_directories(vicinity_io_writers PUBLIC ${vicinity_SOURCE_DIR})
target_link_libraries(vicinity_io_writers PUBLIC vicinity_io)
target_compile_options(vicinity_io_writers PRIVATE -O0)

vicinity_test(io_test
  SOURCES fastlz_test.cpp files_test.cpp formats_test.cpp guard_test.cpp validate_test.cpp
  LIBRARIES vicinity_io_writers)
