# Headers only. Link your own Detour beside these, so that its headers and defines are the ones used.
add_library(vicinity_detour INTERFACE)
target_compile_features(vicinity_detour INTERFACE cxx_std_20)
target_include_directories(vicinity_detour INTERFACE $<BUILD_INTERFACE:${vicinity_SOURCE_DIR}/src>)
vicinity_library(detour)

# These compile cure.cpp into whatever links them, so that the file gets the game's defines for Detour.
# cmake/Cure.cmake gives it options of its own.
foreach(name cure record)
  add_library(vicinity_${name} INTERFACE)
  target_sources(vicinity_${name} INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/cure.cpp>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/vicinity/detour/cure.cpp>)
  target_include_directories(vicinity_${name} INTERFACE $<BUILD_INTERFACE:${vicinity_SOURCE_DIR}/src>)
  target_link_options(vicinity_${name} INTERFACE "$<$<PLATFORM_ID:Linux,FreeBSD,Android>:LINKER:--undefined=vicinity_cures_detour>")
  target_link_libraries(vicinity_${name} INTERFACE ${CMAKE_DL_LIBS})
  vicinity_library(${name})
endforeach()
target_compile_definitions(vicinity_cure INTERFACE VICINITY_CURE_IS_TAKEN)
target_compile_definitions(vicinity_record INTERFACE VICINITY_RECORD VICINITY_ONLY_RECORD)

include(${vicinity_SOURCE_DIR}/cmake/Cure.cmake)
_vicinity_set_up_cure(${vicinity_SOURCE_DIR}/src)

# The cure, with every method kept but one.
get_property(kept GLOBAL PROPERTY VICINITY_CURED_METHODS)
list(REMOVE_ITEM kept findLocalNeighbourhood)
list(TRANSFORM kept PREPEND VICINITY_KEEP_)
add_library(vicinity_replace_detour INTERFACE)
target_link_libraries(vicinity_replace_detour INTERFACE vicinity_cure vicinity_detour)
target_compile_definitions(vicinity_replace_detour INTERFACE ${kept})
vicinity_library(replace_detour)
