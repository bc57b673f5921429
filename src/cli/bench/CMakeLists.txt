vicinity_harness_library(bench SOURCES bench.cpp LINK vicinity_check)
