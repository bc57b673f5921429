include(presentation.cmake)

# Its branches are no guide: a new kind of case is worth keeping only if the library does something new.
add_library(vicinity_scene STATIC
  case_file.cpp generate_keys.cpp generate_overlap.cpp generate_world.cpp sheet.cpp shrink.cpp)
vicinity_target(vicinity_scene UNINSTRUMENTED)
target_link_libraries(vicinity_scene PUBLIC vicinity_text)
