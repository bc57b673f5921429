add_library(vicinity_property_engine STATIC engine.cpp)
vicinity_target(vicinity_property_engine)
target_include_directories(vicinity_property_engine PUBLIC ${vicinity_SOURCE_DIR})
target_link_libraries(vicinity_property_engine PUBLIC vicinity_check GTest::gtest rapidcheck)
target_compile_definitions(vicinity_property_engine PRIVATE VICINITY_FINDINGS_DIR="${PROJECT_BINARY_DIR}/findings"
  VICINITY_REGRESSIONS_DIR="${vicinity_SOURCE_DIR}/corpus/regressions")
target_compile_options(vicinity_property_engine PRIVATE -O0)
vicinity_precompile(vicinity_property_engine tests)

add_library(vicinity_generated_properties OBJECT main.cpp)
vicinity_target(vicinity_generated_properties)
target_link_libraries(vicinity_generated_properties PUBLIC vicinity_property_engine)
target_compile_options(vicinity_generated_properties PRIVATE -O0)
vicinity_precompile(vicinity_generated_properties tests)
vicinity_test(properties SOURCES node_pool_test.cpp hash_test.cpp portal_test.cpp overlap_test.cpp neighbourhood_test.cpp
  census_test.cpp census_pairs_test.cpp mending_test.cpp census_habits_test.cpp census_searching_test.cpp path_test.cpp ray_test.cpp
  LIBRARIES vicinity_generated_properties LABEL property)
if(Detour_FOUND)
  # The cure's functions, with no method replaced.
  add_library(vicinity_mending STATIC)
  vicinity_target(vicinity_mending)
  target_link_libraries(vicinity_mending PRIVATE vicinity::cure Detour::Detour)
  get_property(kept GLOBAL PROPERTY VICINITY_CURED_METHODS)
  list(TRANSFORM kept PREPEND VICINITY_KEEP_)
  target_compile_definitions(vicinity_mending PRIVATE ${kept})
  target_link_libraries(properties PRIVATE vicinity_mending)
endif()

# It replaces operator new, which would blunt the sanitizers' checks of every other property.
vicinity_test(allocation_property SOURCES allocation_test.cpp LIBRARIES vicinity_property_engine LABEL property)
