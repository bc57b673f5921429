set(allocating landmarks.cpp mesh.cpp mesh/border_links.cpp mesh/limits.cpp mesh/off_mesh_links.cpp mesh/overlap_lists.cpp
                 mesh/slots.cpp mesh/spatial_index.cpp mesh/tile_grid.cpp mesh/tile_state.cpp)
add_library(vicinity_core STATIC classic.cpp mesh_options.cpp overlap.cpp query.cpp searching.cpp tile.cpp walking.cpp
                          ${allocating})
vicinity_library(core UNWINDS ${allocating})
if(VICINITY_SANITIZE)
  # A tile's arrays share one allocation, so no sanitizer sees from one into the next.
  target_compile_definitions(vicinity_core PRIVATE _GLIBCXX_ASSERTIONS)
endif()
