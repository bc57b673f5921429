# What vicinity_verify_detour builds. It has a directory of its own, so that nothing here reaches the user's code.

# Targets' defines are often private, though they change the headers.
add_library(vicinity_users_detour INTERFACE)
add_library(Detour::Detour ALIAS vicinity_users_detour)
target_link_libraries(vicinity_users_detour INTERFACE ${vicinity_users_detour})
target_include_directories(vicinity_users_detour SYSTEM INTERFACE
  $<TARGET_PROPERTY:${vicinity_users_detour},INCLUDE_DIRECTORIES>
  $<TARGET_PROPERTY:${vicinity_users_detour},INTERFACE_INCLUDE_DIRECTORIES>)
set(users_defines $<TARGET_PROPERTY:${vicinity_users_detour},COMPILE_DEFINITIONS>)
target_compile_definitions(vicinity_users_detour INTERFACE ${users_defines})
target_compile_options(vicinity_users_detour INTERFACE
  "$<FILTER:$<TARGET_PROPERTY:${vicinity_users_detour},COMPILE_OPTIONS>,INCLUDE,^-D>")
set(Detour_FOUND ON)

get_target_property(aliased ${vicinity_users_detour} ALIASED_TARGET)
if(NOT aliased)
  set(aliased ${vicinity_users_detour})
endif()
_vicinity_find_crowds(crowds ${aliased} ${CMAKE_SOURCE_DIR})
if(crowds)
  list(GET crowds 0 crowd)
  add_library(vicinity_users_crowd INTERFACE)
  add_library(Detour::Crowd ALIAS vicinity_users_crowd)
  target_link_libraries(vicinity_users_crowd INTERFACE ${crowd} ${vicinity_users_detour})
  target_include_directories(vicinity_users_crowd SYSTEM INTERFACE $<TARGET_PROPERTY:${crowd},INCLUDE_DIRECTORIES>)
endif()

# Their Detour keeps its flags. The harness needs exceptions and RTTI, and is too slow unoptimised.
if(NOT DEFINED vicinity_harness_optimisation)
  set(vicinity_harness_optimisation -O2)
endif()
add_compile_options(-fexceptions -frtti -w ${vicinity_harness_optimisation})

set(vicinity_with_command ON)
include(${vicinity_SOURCE_DIR}/cmake/Dependencies.cmake)
vicinity_add_harness()
