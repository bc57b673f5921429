# Stand-ins for users' forks, in one module that is loaded ahead of a shared Detour.

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS forks.txt)
file(STRINGS forks.txt lines REGEX "^(harmless|faulty|stalling) ")
list(TRANSFORM lines REPLACE "^([a-z]+) ([^ ]+) .*" "\\1=\\2" OUTPUT_VARIABLE forks)
list(TRANSFORM forks REPLACE ".*=(.*)" "\"\\1\"" OUTPUT_VARIABLE names)
list(JOIN names "," names)

add_library(forks MODULE
  border.cpp builder.cpp extra_links.cpp fork.cpp neighbourhood.cpp off_mesh.cpp overlap.cpp pool.cpp portal.cpp
  searching.cpp tiles.cpp walking.cpp)
vicinity_target(forks)
target_link_libraries(forks PRIVATE Detour::Detour ${CMAKE_DL_LIBS})
target_compile_definitions(forks PRIVATE FORK_NAMES=${names})
if(Detour_HAS_ASSERT_HOOK)
  target_compile_options(forks PRIVATE -UNDEBUG)
endif()

# A sanitizer's runtime would insist on being loaded first. There the module is only linted.
if(VICINITY_SANITIZE)
  set_target_properties(forks PROPERTIES EXCLUDE_FROM_ALL ON)
  return()
endif()

list(FILTER forks EXCLUDE REGEX "^stalling=")
foreach(fork IN LISTS forks)
  string(REPLACE "=" ";" fork ${fork})
  list(JOIN fork "." name)
  add_test(NAME fork.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/verify_fork.sh $<TARGET_FILE:vicinity> $<TARGET_FILE:forks> ${fork})
  set_tests_properties(fork.${name} PROPERTIES LABELS fork)
endforeach()
