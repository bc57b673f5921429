vicinity_test(core_test
  SOURCES digest_test.cpp judged_query_test.cpp large_tiles_test.cpp mesh_test.cpp parts_test.cpp prepared_test.cpp
          query_test.cpp values_test.cpp searching_test.cpp walking_test.cpp
  LIBRARIES vicinity_check)

# Headers alone, so that scripts/mutate can rebuild it quickly.
vicinity_test(filters_test SOURCES filters_test.cpp rim_test.cpp)

# The `thread` preset builds this alone, so it links no more than it must.
vicinity_test(threads_test SOURCES threads_test.cpp LIBRARIES vicinity_io Threads::Threads)
if(Detour_FOUND)
  target_link_libraries(threads_test PRIVATE Detour::Detour)
  target_compile_definitions(threads_test PRIVATE VICINITY_WITH_DETOUR)
endif()
