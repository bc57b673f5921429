# Headers only. Link your own Detour beside these, so that its headers and defines are the ones used.
add_library(vicinity_detour INTERFACE)
target_compile_features(vicinity_detour INTERFACE cxx_std_20)
target_include_directories(vicinity_detour INTERFACE $<BUILD_INTERFACE:${vicinity_SOURCE_DIR}/src>)
vicinity_library(detour)

# Compiles the replacement of Detour's method into whatever links it.
add_library(vicinity_replace_detour INTERFACE)
target_sources(vicinity_replace_detour INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/replace_detour.cpp>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/vicinity/detour/replace_detour.cpp>)
target_link_libraries(vicinity_replace_detour INTERFACE vicinity_detour)
target_link_options(vicinity_replace_detour INTERFACE
  "$<$<PLATFORM_ID:Linux,FreeBSD,Android>:LINKER:--undefined=vicinity_replaces_detour>")
vicinity_library(replace_detour)
