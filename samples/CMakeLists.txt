add_executable(bake_samples bake.cpp levels.cpp tile_cache.cpp)
vicinity_target(bake_samples)
target_link_libraries(bake_samples PRIVATE Detour::Detour Detour::Recast Detour::TileCache)
