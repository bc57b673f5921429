vicinity_test(presentation_test
  SOURCES ${CMAKE_CURRENT_LIST_DIR}/picture_test.cpp ${CMAKE_CURRENT_LIST_DIR}/text_test.cpp
  LIBRARIES vicinity_pictures vicinity_text)

if(UNIX)
  vicinity_test(browser_test SOURCES ${CMAKE_CURRENT_LIST_DIR}/browser_test.cpp LIBRARIES vicinity_pictures LABEL browser)
endif()
