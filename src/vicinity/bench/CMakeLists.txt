add_library(vicinity_bench STATIC race.cpp)
vicinity_target(vicinity_bench)
target_link_libraries(vicinity_bench PUBLIC vicinity_audit)
