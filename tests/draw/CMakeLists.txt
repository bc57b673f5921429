vicinity_test(draw_test SOURCES picture_test.cpp LIBRARIES vicinity_report vicinity_check)

if(UNIX AND VICINITY_SLOW_TESTS)
  vicinity_test(browser_test SOURCES browser_test.cpp LIBRARIES vicinity_report vicinity_check LABEL browser)
endif()
