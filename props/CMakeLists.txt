add_library(vicinity_property_engine STATIC engine.cpp)
vicinity_target(vicinity_property_engine)
target_include_directories(vicinity_property_engine PUBLIC ${vicinity_SOURCE_DIR})
target_link_libraries(vicinity_property_engine PUBLIC vicinity_check GTest::gtest PRIVATE rapidcheck)
target_compile_definitions(vicinity_property_engine PRIVATE VICINITY_FINDINGS_DIR="${PROJECT_BINARY_DIR}/findings")
target_compile_options(vicinity_property_engine PRIVATE -O0)

vicinity_test(properties SOURCES census_test.cpp parts_test.cpp worlds_test.cpp
  LIBRARIES vicinity_property_engine LABEL property)

# It replaces operator new, which would blunt the sanitizers' checks of every other property.
vicinity_test(allocation_property SOURCES allocation_test.cpp LIBRARIES vicinity_property_engine LABEL property)
