vicinity_test(drop_in_test SOURCES drop_in_test.cpp LIBRARIES vicinity_check)

if(TARGET Detour::Crowd)
  vicinity_test(stock_crowd_test SOURCES crowd_test.cpp LIBRARIES vicinity_io Detour::Crowd)
  # A static Detour has the method too, and the two would clash.
  if(Detour_LIBRARY MATCHES "\\.so(\\.|$)")
    # As a game's engine would be built: the two settings under which a linker is apt to keep Detour's method.
    add_library(cured_engine STATIC)
    vicinity_target(cured_engine)
    target_link_libraries(cured_engine PUBLIC Detour::Crowd PRIVATE vicinity::replace_detour)
    set_target_properties(cured_engine PROPERTIES CXX_VISIBILITY_PRESET hidden)
    vicinity_test(cured_crowd_test SOURCES crowd_test.cpp LIBRARIES vicinity_io Detour::Crowd cured_engine)
    target_compile_definitions(cured_crowd_test PRIVATE VICINITY_REPLACES_DETOUR)
  endif()
endif()

if(VICINITY_SANITIZE)
  return()
endif()

# Users' forks have these defines. There is no such library here to link, so the adapters are only compiled.
file(GLOB adapters CONFIGURE_DEPENDS ${vicinity_SOURCE_DIR}/src/vicinity/check/subjects/detour_*.cpp)
foreach(define DT_POLYREF64 DT_VIRTUAL_QUERYFILTER)
  string(TOLOWER adapters_with_${define} name)
  add_library(${name} OBJECT ${adapters} ${vicinity_SOURCE_DIR}/src/vicinity/detour/replace_detour.cpp)
  vicinity_target(${name})
  target_link_libraries(${name} PRIVATE Detour::Detour)
  target_compile_definitions(${name} PRIVATE ${define} VICINITY_WITH_DETOUR)
  target_compile_options(${name} PRIVATE -O0)
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)  # one lint of each file is enough
endforeach()

# Loaded ahead of a shared Detour by tests/cli. A sanitizer's runtime would insist on coming first.
if(Detour_LIBRARY MATCHES "\\.so(\\.|$)")
  foreach(fork faulty_fork faulty_loader)
    add_library(${fork} MODULE faulty_fork.cpp)
    vicinity_target(${fork})
    target_link_libraries(${fork} PRIVATE Detour::Detour)
    if(Detour_HAS_ASSERT_HOOK)
      target_compile_options(${fork} PRIVATE -UNDEBUG)
    endif()
  endforeach()
  target_compile_definitions(faulty_loader PRIVATE FORK_CANNOT_ADD_TILES)
endif()
