# Headers only. Link your own Detour beside these, so that its headers and defines are the ones used.
add_library(vicinity_detour INTERFACE)
target_compile_features(vicinity_detour INTERFACE cxx_std_20)
target_include_directories(vicinity_detour INTERFACE $<BUILD_INTERFACE:${vicinity_SOURCE_DIR}/src>)
vicinity_library(detour)

# vicinity::NAME compiles NAME.cpp into whatever links it, so that the file gets the game's defines for Detour.
# cmake/Cure.cmake gives it options of its own.
function(vicinity_replacement name symbol)
  add_library(vicinity_${name} INTERFACE)
  target_sources(vicinity_${name} INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/${name}.cpp>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/vicinity/detour/${name}.cpp>)
  target_include_directories(vicinity_${name} INTERFACE $<BUILD_INTERFACE:${vicinity_SOURCE_DIR}/src>)
  target_link_options(vicinity_${name} INTERFACE "$<$<PLATFORM_ID:Linux,FreeBSD,Android>:LINKER:--undefined=${symbol}>")
  vicinity_library(${name})
endfunction()

vicinity_replacement(cure vicinity_cures_detour)
target_link_libraries(vicinity_cure INTERFACE ${CMAKE_DL_LIBS})
vicinity_replacement(replace_detour vicinity_replaces_detour)
target_link_libraries(vicinity_replace_detour INTERFACE vicinity_detour)

include(${vicinity_SOURCE_DIR}/cmake/Cure.cmake)
_vicinity_set_up_cure(${vicinity_SOURCE_DIR}/src)
