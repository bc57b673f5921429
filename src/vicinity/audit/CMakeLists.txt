add_library(vicinity_audit STATIC audit.cpp cut_out.cpp flaws.cpp)
vicinity_target(vicinity_audit)
target_link_libraries(vicinity_audit PUBLIC vicinity_check Threads::Threads)
