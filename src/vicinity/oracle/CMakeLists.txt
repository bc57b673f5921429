add_library(vicinity_oracle STATIC
  border.cpp
  float_step.cpp
  hash_meter.cpp
  landing.cpp
  link_audit.cpp
  link_plan.cpp
  linker.cpp
  minkowski.cpp
  pool_model.cpp
  portal.cpp
  rational.cpp
  reach.cpp
  search.cpp)
vicinity_target(vicinity_oracle UNINSTRUMENTED)
target_link_libraries(vicinity_oracle PRIVATE Boost::headers fmt::fmt)
