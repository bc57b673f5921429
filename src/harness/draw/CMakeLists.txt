vicinity_harness_library(draw SOURCES
  canvas.cpp markup.cpp mesh_picture.cpp svg_faults.cpp walk_picture.cpp
  LINK Boost::headers EXPAT::EXPAT)
