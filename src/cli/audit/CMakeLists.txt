vicinity_harness_library(audit SOURCES
  asking.cpp audit.cpp blocks.cpp border_flaws.cpp cut_out.cpp examples.cpp flaws.cpp loose_end.cpp routes.cpp
  LINK vicinity_check Threads::Threads)
