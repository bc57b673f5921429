# The library's headers are compiled here, so this guides the fuzzers.
add_library(vicinity_subjects STATIC loaded_level.cpp own_parts.cpp own_world.cpp subject.cpp tile_cache.cpp)
vicinity_target(vicinity_subjects GUIDES_FUZZER)
target_link_libraries(vicinity_subjects PUBLIC vicinity_convert vicinity_io vicinity_casefile nlohmann_json::nlohmann_json)
if(Detour_FOUND)
  target_sources(vicinity_subjects PRIVATE
    detour_crashes.cpp detour_mesh.cpp detour_omissions.cpp detour_parts.cpp detour_world.cpp)
  target_link_libraries(vicinity_subjects PUBLIC Detour::Detour)
  target_compile_definitions(vicinity_subjects PUBLIC VICINITY_WITH_DETOUR)
  if(TARGET Detour::Crowd)
    target_link_libraries(vicinity_subjects PUBLIC Detour::Crowd)
    target_compile_definitions(vicinity_subjects PRIVATE VICINITY_WITH_CROWD)
  endif()
  if(TARGET Detour::TileCache)
    target_link_libraries(vicinity_subjects PUBLIC Detour::TileCache)
    target_compile_definitions(vicinity_subjects PUBLIC VICINITY_WITH_TILE_CACHE)
    # It derives from Detour's classes, which upstream builds without RTTI.
    set_source_files_properties(tile_cache.cpp PROPERTIES COMPILE_OPTIONS -fno-rtti SKIP_PRECOMPILE_HEADERS ON)
  endif()
endif()

add_library(vicinity_convert STATIC convert.cpp)
vicinity_target(vicinity_convert UNINSTRUMENTED)
