add_executable(bake_samples bake.cpp levels.cpp)
vicinity_target(bake_samples)
target_link_libraries(bake_samples PRIVATE Detour::Detour Detour::Recast)
