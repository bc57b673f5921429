vicinity_test(casefile_test SOURCES case_file_test.cpp text_test.cpp LIBRARIES vicinity_check)
