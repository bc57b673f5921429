add_executable(bake_samples bake.cpp levels.cpp tile_cache.cpp)
vicinity_target(bake_samples)
target_link_libraries(bake_samples PRIVATE Detour::Detour Detour::Recast Detour::TileCache)
# It derives from Detour's classes, which upstream builds without RTTI.
set_source_files_properties(tile_cache.cpp PROPERTIES COMPILE_OPTIONS -fno-rtti SKIP_PRECOMPILE_HEADERS ON)
