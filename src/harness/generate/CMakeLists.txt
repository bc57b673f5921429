# Its branches are no guide: a new kind of case is worth keeping only if the library does something new.
vicinity_harness_library(generate UNINSTRUMENTED SOURCES
  probes.cpp questions.cpp v1/tile_ground.cpp v1/world.cpp v2/ground.cpp v2/places.cpp v2/world.cpp v3/habits.cpp
  v3/search_world.cpp)
