# The library's headers are compiled here, so this guides the fuzzers.
vicinity_harness_library(subjects GUIDES_FUZZER TIMED SOURCES
  adapted_mesh.cpp adapter.cpp detour_calls.cpp detour_omissions.cpp detour_parts.cpp detour_searching.cpp
  detour_walking.cpp detour_world.cpp guarded.cpp loaded_level.cpp own_calls.cpp own_subject.cpp subject.cpp
  tile_cache.cpp
  LINK vicinity_convert vicinity_io ${CMAKE_DL_LIBS})
vicinity_harness_library(convert UNINSTRUMENTED SOURCES convert.cpp)
if(NOT Detour_FOUND)
  return()
endif()

target_sources(vicinity_subjects PRIVATE ../adapter/adapter.cpp detour_cure.cpp)
# As a game's cure is compiled, since this one is timed.
set_source_files_properties(detour_cure.cpp PROPERTIES COMPILE_OPTIONS -fno-math-errno SKIP_PRECOMPILE_HEADERS ON)
target_link_libraries(vicinity_subjects PRIVATE Detour::Detour)
target_compile_definitions(vicinity_subjects PRIVATE VICINITY_WITH_DETOUR)
if(TARGET Detour::Crowd)
  target_link_libraries(vicinity_subjects PRIVATE Detour::Crowd)
  target_compile_definitions(vicinity_subjects PRIVATE VICINITY_WITH_CROWD)
endif()
if(TARGET Detour::TileCache)
  target_link_libraries(vicinity_subjects PRIVATE Detour::TileCache)
  target_compile_definitions(vicinity_subjects PUBLIC VICINITY_WITH_TILE_CACHE)
  # It derives from Detour's classes, which upstream builds without RTTI.
  set_source_files_properties(tile_cache.cpp PROPERTIES COMPILE_OPTIONS -fno-rtti SKIP_PRECOMPILE_HEADERS ON)
endif()
