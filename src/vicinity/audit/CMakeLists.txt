add_library(vicinity_audit STATIC asking.cpp audit.cpp blocks.cpp border_flaws.cpp cut_out.cpp examples.cpp flaws.cpp
  loose_end.cpp)
vicinity_target(vicinity_audit)
target_link_libraries(vicinity_audit PUBLIC vicinity_check Threads::Threads)
