vicinity_test(presentation_test SOURCES ${CMAKE_CURRENT_LIST_DIR}/text_test.cpp LIBRARIES vicinity_text)
