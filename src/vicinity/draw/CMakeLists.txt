# The report must stand alone, so its style and script are compiled in.
set(page_dir ${CMAKE_CURRENT_SOURCE_DIR}/page)
file(READ ${page_dir}/report.css page_style)
file(READ ${page_dir}/map.html page_map_section)
file(READ ${page_dir}/map.js page_map_script)
file(READ ${vicinity_SOURCE_DIR}/docs/detour.md page_manual)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
             ${page_dir}/report.css ${page_dir}/map.html ${page_dir}/map.js ${vicinity_SOURCE_DIR}/docs/detour.md)
configure_file(${page_dir}/assets.hpp.in generated/vicinity/draw/page/assets.hpp @ONLY)

add_library(vicinity_draw STATIC
  canvas.cpp floors.cpp index_page.cpp map_data.cpp markup.cpp mesh_picture.cpp page.cpp
  report_page.cpp svg_faults.cpp walk_picture.cpp)
vicinity_target(vicinity_draw)
# It mostly waits for fmt, and is long to optimise.
target_compile_options(vicinity_draw PRIVATE $<$<CONFIG:Release>:-O1>)
target_include_directories(vicinity_draw PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(vicinity_draw PUBLIC vicinity_casefile PRIVATE EXPAT::EXPAT)
if(vicinity_with_command)
  target_sources(vicinity_draw PRIVATE manual_page.cpp)
  target_link_libraries(vicinity_draw PRIVATE PkgConfig::md4c)
endif()
