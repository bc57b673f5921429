vicinity_harness_library(oracle UNINSTRUMENTED SOURCES
  border.cpp compare_links.cpp expected_links.cpp float_landing.cpp ground.cpp landing.cpp linker.cpp minkowski.cpp
  plane.cpp portal.cpp rational.cpp reference_search.cpp ruling.cpp surface.cpp box_index.cpp routes.cpp
  search_nodes.cpp
  LINK Boost::headers)
