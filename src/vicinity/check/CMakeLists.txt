# The only files of the harness that see the code under test. Its headers are compiled here.
add_library(vicinity_subjects STATIC subject.cpp subjects/own_parts.cpp subjects/own_world.cpp)
vicinity_target(vicinity_subjects GUIDES_FUZZER)
target_link_libraries(vicinity_subjects PUBLIC vicinity_convert vicinity_io)
if(Detour_FOUND)
  target_sources(vicinity_subjects PRIVATE
    subjects/detour_mesh.cpp subjects/detour_parts.cpp subjects/detour_world.cpp subjects/guard.cpp)
  target_link_libraries(vicinity_subjects PUBLIC Detour::Detour)
  target_compile_definitions(vicinity_subjects PUBLIC VICINITY_WITH_DETOUR)
  if(Detour_HAS_ASSERT_HOOK)
    set_source_files_properties(subjects/guard.cpp PROPERTIES
      COMPILE_DEFINITIONS VICINITY_DETOUR_HAS_ASSERT_HOOK COMPILE_OPTIONS -UNDEBUG)
  endif()
endif()

add_library(vicinity_convert STATIC convert.cpp)
vicinity_target(vicinity_convert UNINSTRUMENTED)

add_library(vicinity_check STATIC
  cause.cpp check_differential.cpp check_hash.cpp check_overlap.cpp check_parsers.cpp check_pool.cpp
  check_portals.cpp check_queries.cpp finding.cpp judge.cpp stock_cause.cpp verdict.cpp world_run.cpp)
vicinity_target(vicinity_check)
target_link_libraries(vicinity_check PUBLIC
  vicinity_subjects vicinity_oracle vicinity_scene vicinity_pictures fmt::fmt)
