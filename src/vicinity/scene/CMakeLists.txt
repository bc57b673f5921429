# Cases and answers as people see them: text and pictures.

set(text_sources text_read.cpp text_scanner.cpp text_write.cpp)
add_library(vicinity_text STATIC ${text_sources})
vicinity_target(vicinity_text GUIDES_FUZZER PARSER)
target_link_libraries(vicinity_text PRIVATE fmt::fmt)

# The report must stand alone, so its style and script are compiled in.
set(page_dir ${CMAKE_CURRENT_SOURCE_DIR}/page)
file(READ ${page_dir}/report.css page_style)
file(READ ${page_dir}/map.html page_map_section)
file(READ ${page_dir}/map.js page_map_script)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
             ${page_dir}/report.css ${page_dir}/map.html ${page_dir}/map.js)
configure_file(${page_dir}/assets.hpp.in generated/vicinity/scene/page/assets.hpp @ONLY)

set(picture_sources floors.cpp markup.cpp picture.cpp picture_query.cpp report_page.cpp sketch.cpp)
add_library(vicinity_pictures STATIC ${picture_sources})
vicinity_target(vicinity_pictures)
target_include_directories(vicinity_pictures PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(vicinity_pictures PRIVATE vicinity_text fmt::fmt)

# Its branches are no guide: a new kind of case is worth keeping only if the library does something new.
add_library(vicinity_scene STATIC
  case_file.cpp generate_keys.cpp generate_overlap.cpp generate_world.cpp sheet.cpp shrink.cpp)
vicinity_target(vicinity_scene UNINSTRUMENTED)
target_link_libraries(vicinity_scene PUBLIC vicinity_text)
