add_library(vicinity_io STATIC
  level.cpp
  level_writer.cpp
  tile_data.cpp
  detail/detour_safety.cpp
  detail/fastlz.cpp
  detail/file.cpp
  detail/file_kind.cpp
  detail/flax_reader.cpp detail/folder.cpp
  detail/level_builder.cpp
  detail/server_files.cpp
  detail/set_reader.cpp
  detail/tile_cache.cpp
  detail/tile_reader.cpp
  detail/tile_writer.cpp)
vicinity_library(io PARSER)
# In a unity build, a game's too, it is always the one unit that we test.
set_target_properties(vicinity_io PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(vicinity_io PUBLIC vicinity_core)
