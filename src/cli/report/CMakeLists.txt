# The report must stand alone, so its style and script are compiled in.
file(READ page/report.css page_style)
file(READ page/map.html page_map_section)
file(READ page/map.js page_map_script)
file(READ ${vicinity_SOURCE_DIR}/docs/detour.md page_faults)
file(READ ${vicinity_SOURCE_DIR}/docs/cure.md page_cure)
set(page_manual "${page_faults}\n#${page_cure}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
             page/report.css page/map.html page/map.js ${vicinity_SOURCE_DIR}/docs/detour.md
             ${vicinity_SOURCE_DIR}/docs/cure.md)
configure_file(page/assets.hpp.in cli/report/assets.hpp @ONLY)

vicinity_harness_library(report SOURCES
  audit_report.cpp floors.cpp manual_page.cpp map_data.cpp page.cpp report_page.cpp
  LINK vicinity_check vicinity_draw vicinity_oracle PkgConfig::md4c)
target_include_directories(vicinity_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
