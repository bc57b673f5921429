vicinity_test(scene_test
  SOURCES case_file_test.cpp picture_test.cpp text_test.cpp
  LIBRARIES vicinity_pictures vicinity_scene)

if(UNIX)
  vicinity_test(browser_test SOURCES browser_test.cpp LIBRARIES vicinity_pictures LABEL browser)
endif()
