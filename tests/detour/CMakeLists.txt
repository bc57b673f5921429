vicinity_test(drop_in_test SOURCES drop_in_test.cpp mend_test.cpp nearest_test.cpp LIBRARIES vicinity_check vicinity_mending)
vicinity_test(guard_test SOURCES guard_test.cpp hang_test.cpp LIBRARIES vicinity_check vicinity_io_writers)

if(Detour_LIBRARY MATCHES "\\.so(\\.|$)")
  function(vicinity_recorded_game name)
    add_executable(${name} recorded_game.cpp)
    vicinity_target(${name})
    target_include_directories(${name} PRIVATE ${vicinity_SOURCE_DIR})
    target_link_libraries(${name} PRIVATE vicinity::record ${ARGN} Detour::Detour Threads::Threads)
    target_compile_options(${name} PRIVATE -O0)
  endfunction()
  vicinity_recorded_game(recorded_game)
  if(VICINITY_SLOW_TESTS AND NOT VICINITY_SANITIZE)
    vicinity_recorded_game(recorded_cured_game vicinity::cure)
  endif()
endif()

# The rest link the cure as a game does, or are built as a fork is.
if(NOT VICINITY_SLOW_TESTS)
  return()
endif()

if(TARGET Detour::Crowd)
  vicinity_test(stock_crowd_test SOURCES crowd_test.cpp LIBRARIES vicinity_io Detour::Crowd)
  # A static Detour has the method too, and the two would clash.
  if(Detour_LIBRARY MATCHES "\\.so(\\.|$)")
    # As a game's engine would be built: the two settings under which a linker is apt to keep Detour's method.
    add_library(cured_engine STATIC)
    vicinity_target(cured_engine)
    target_link_libraries(cured_engine PUBLIC Detour::Crowd PRIVATE vicinity::replace_detour)
    set_target_properties(cured_engine PROPERTIES CXX_VISIBILITY_PRESET hidden)
    vicinity_test(cured_crowd_test SOURCES crowd_test.cpp LIBRARIES vicinity_io Detour::Crowd cured_engine)
    target_compile_definitions(cured_crowd_test PRIVATE VICINITY_REPLACES_DETOUR)
  endif()
endif()

# The command and the properties once more, with Detour's methods replaced. Its subject `detour` is then the cure.
if(Detour_LIBRARY MATCHES "\\.so(\\.|$)")
  add_library(replaced_method OBJECT)
  vicinity_target(replaced_method)
  target_link_libraries(replaced_method PRIVATE vicinity::replace_detour Detour::Detour)

  add_library(cured_methods OBJECT)
  vicinity_target(cured_methods)
  target_link_libraries(cured_methods PRIVATE vicinity::cure Detour::Detour)
  set_target_properties(cured_methods PROPERTIES POSITION_INDEPENDENT_CODE ON)

  add_executable(cured_vicinity)
  vicinity_link_harness_first(cured_vicinity audit bench report)
  target_sources(cured_vicinity PRIVATE $<TARGET_OBJECTS:vicinity>)
  target_link_libraries(cured_vicinity PRIVATE cured_methods $<TARGET_PROPERTY:vicinity,LINK_LIBRARIES>)
  add_dependencies(cured_vicinity vicinity)
  add_executable(cured_properties)
  target_link_libraries(cured_properties PRIVATE cured_methods vicinity_generated_properties)
  vicinity_link_harness_first(cured_properties)
  add_executable(replaced_properties)
  target_link_libraries(replaced_properties PRIVATE replaced_method vicinity_generated_properties)
  vicinity_link_harness_first(replaced_properties)
  function(vicinity_cured_property target how)
    add_test(NAME Generated.${target}_on_${how} COMMAND ${how}_properties --gtest_filter=Generated.${target}_on_detour)
    set_tests_properties(Generated.${target}_on_${how} PROPERTIES LABELS property FAIL_REGULAR_EXPRESSION "Running 0 tests"
      ENVIRONMENT "VICINITY_SUBJECT=detour;VICINITY_ACCEPT=missing-link,false-link${vicinity_left_to_stock_${target}}")
  endfunction()
  vicinity_cured_property(neighbourhood replaced)
  foreach(target IN LISTS vicinity_cured_queries)
    if(NOT target STREQUAL "neighbourhood" AND TARGET Detour::Crowd)
      vicinity_cured_property(${target} cured)
    endif()
  endforeach()

  vicinity_test(cured_walking_test SOURCES walking_test.cpp LIBRARIES cured_methods vicinity_check)
  vicinity_test(add_tile_test OPTIMISED SOURCES add_tile_test.cpp LIBRARIES cured_methods vicinity_property_engine ${CMAKE_DL_LIBS}
    LABEL property)
  vicinity_test(edited_filter_test SOURCES game_filter_test.cpp LIBRARIES cured_methods vicinity_convert vicinity_io Detour::Detour)
  if(NOT Detour_ROOT)
    vicinity_test(virtual_filter_test SOURCES game_filter_test.cpp
      LIBRARIES vicinity::replace_detour vicinity_convert vicinity_io Detour::Detour)
    target_compile_definitions(virtual_filter_test PRIVATE DT_VIRTUAL_QUERYFILTER VICINITY_REPLACE_findPath)
  endif()
  # A sanitizer has stacks and thread-local storage of its own.
  if(NOT VICINITY_SANITIZE)
    vicinity_test(memory_test OPTIMISED SOURCES memory_test.cpp
      LIBRARIES cured_methods vicinity_convert vicinity_io Detour::Detour Threads::Threads)
  endif()
endif()

if(VICINITY_SANITIZE)
  return()
endif()

# Users' forks have these defines. There is no such library here to link, so the adapters are only compiled.
set(sources harness/adapter/adapter.cpp harness/subjects/detour_cure.cpp vicinity/detour/cure.cpp)
list(TRANSFORM sources PREPEND ${vicinity_SOURCE_DIR}/src/)
add_library(adapters_for_forks OBJECT ${sources})
vicinity_target(adapters_for_forks)
target_link_libraries(adapters_for_forks PRIVATE Detour::Detour fmt::fmt)
target_compile_definitions(adapters_for_forks PRIVATE DT_POLYREF64 DT_VIRTUAL_QUERYFILTER VICINITY_REPLACE_findPath VICINITY_RECORD
  VICINITY_WITH_DETOUR)
target_compile_options(adapters_for_forks PRIVATE -O0)
