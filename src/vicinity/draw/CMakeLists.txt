# The report must stand alone, so its style and script are compiled in.
set(page_dir ${CMAKE_CURRENT_SOURCE_DIR}/page)
file(READ ${page_dir}/report.css page_style)
file(READ ${page_dir}/map.html page_map_section)
file(READ ${page_dir}/map.js page_map_script)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
             ${page_dir}/report.css ${page_dir}/map.html ${page_dir}/map.js)
configure_file(${page_dir}/assets.hpp.in generated/vicinity/draw/page/assets.hpp @ONLY)

add_library(vicinity_draw STATIC canvas.cpp floors.cpp markup.cpp mesh_picture.cpp report_page.cpp walk_picture.cpp svg_faults.cpp)
vicinity_target(vicinity_draw)
target_include_directories(vicinity_draw PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(vicinity_draw PUBLIC vicinity_casefile)
