vicinity_test(draw_test SOURCES picture_test.cpp LIBRARIES vicinity_draw)

if(UNIX)
  vicinity_test(browser_test SOURCES browser_test.cpp LIBRARIES vicinity_draw LABEL browser)
endif()
