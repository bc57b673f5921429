add_library(vicinity_oracle STATIC
  border.cpp compare_links.cpp expected_links.cpp float_landing.cpp float_step.cpp ground.cpp landing.cpp
  linker.cpp minkowski.cpp plane.cpp portal.cpp rational.cpp reach.cpp ruling.cpp surface.cpp)
vicinity_target(vicinity_oracle UNINSTRUMENTED)
target_link_libraries(vicinity_oracle PRIVATE Boost::headers fmt::fmt)
