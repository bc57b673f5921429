# The generators and the oracles, which cannot link to the library.
vicinity_harness_library(target_oracles UNINSTRUMENTED SOURCES
  around/generate.cpp around/oracle.cpp boundary/oracle.cpp distance/generate.cpp distance/oracle.cpp hash/generate.cpp hash/oracle.cpp
  height/generate.cpp height/oracle.cpp move/generate.cpp move/oracle.cpp neighbourhood/generate.cpp
  neighbourhood/oracle.cpp node_pool/generate.cpp overlap/generate.cpp ray/cost.cpp ray/generate.cpp ray/oracle.cpp
  ray/region.cpp ray/ways.cpp straight/gates.cpp straight/generate.cpp straight/oracle.cpp tile_cache/generate.cpp
  walls/generate.cpp walls/oracle.cpp nearest/generate.cpp nearest/oracle.cpp node_queue/generate.cpp
  path/generate.cpp path/oracle.cpp random/generate.cpp random/oracle.cpp
  LINK vicinity_generate vicinity_oracle)

vicinity_harness_library(targets SOURCES
  boundary/target.cpp case_text/target.cpp differential/target.cpp distance/target.cpp hash/picture.cpp
  hash/target.cpp height/target.cpp mesh_file/target.cpp move/target.cpp neighbourhood/causes.cpp
  neighbourhood/fixed_worlds.cpp neighbourhood/picture.cpp neighbourhood/target.cpp node_pool/picture.cpp
  node_pool/target.cpp overlap/causes.cpp overlap/picture.cpp overlap/target.cpp portal/target.cpp ray/target.cpp
  straight/target.cpp table.cpp tile_cache/target.cpp walls/target.cpp around/target.cpp nav_mesh/builder.cpp
  nav_mesh/target.cpp nearest/target.cpp node_queue/target.cpp path/target.cpp random/target.cpp
  LINK vicinity_check vicinity_target_oracles)
vicinity_compile_as_one(vicinity_target_oracles /generate.cpp)
vicinity_compile_as_one(vicinity_targets /target.cpp)

vicinity_write_target_rows(targets.inc)
target_include_directories(vicinity_targets PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
