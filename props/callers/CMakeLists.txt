# The cure as a game takes it, but in a module, so that it replaces nothing until sides.cpp says so.
add_library(cure_module MODULE)
vicinity_target(cure_module)
target_link_libraries(cure_module PRIVATE cured_methods Detour::Detour Detour::Crowd)

vicinity_test(callers_properties SOURCES agreement_test.cpp calls.cpp differences.cpp laws_test.cpp sides.cpp site.cpp
  LIBRARIES vicinity_check Detour::Crowd ${CMAKE_DL_LIBS} LABEL property)
target_compile_definitions(callers_properties PRIVATE VICINITY_CURE_MODULE="$<TARGET_FILE:cure_module>")
add_dependencies(callers_properties cure_module)
