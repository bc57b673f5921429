vicinity_harness_library(casefile GUIDES_FUZZER PARSER SOURCES
  case_text.cpp part_text.cpp shrink.cpp text_scanner.cpp world_reader.cpp world_writer.cpp)
