add_library(vicinity_bench STATIC bench.cpp)
vicinity_target(vicinity_bench)
target_link_libraries(vicinity_bench PUBLIC vicinity_check)
