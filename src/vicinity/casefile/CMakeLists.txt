add_library(vicinity_casefile STATIC
  ask_text.cpp bytes_text.cpp case_text.cpp shrink_world.cpp text_scanner.cpp world_reader.cpp world_writer.cpp)
vicinity_target(vicinity_casefile GUIDES_FUZZER PARSER)
target_link_libraries(vicinity_casefile PUBLIC fmt::fmt)
