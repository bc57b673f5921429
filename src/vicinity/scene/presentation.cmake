# Cases and answers as people see them: text and pictures.

add_library(vicinity_text STATIC
  ${CMAKE_CURRENT_LIST_DIR}/text_read.cpp
  ${CMAKE_CURRENT_LIST_DIR}/text_scanner.cpp
  ${CMAKE_CURRENT_LIST_DIR}/text_write.cpp)
vicinity_target(vicinity_text GUIDES_FUZZER)
target_link_libraries(vicinity_text PRIVATE fmt::fmt)
