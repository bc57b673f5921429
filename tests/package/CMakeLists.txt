function(vicinity_package_test script name)
  add_test(NAME package.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${name})
  set_tests_properties(package.${name} PROPERTIES LABELS package SKIP_RETURN_CODE 77)
  set_property(TEST package.${name} PROPERTY ENVIRONMENT
    "SOURCE=${vicinity_SOURCE_DIR}" "BUILD=${vicinity_BINARY_DIR}" "CMAKE=${CMAKE_COMMAND}"
    "CTEST=${CMAKE_CTEST_COMMAND}" "CPACK=${CMAKE_CPACK_COMMAND}" "CXX=${CMAKE_CXX_COMPILER}" "CMAKE_GENERATOR=${CMAKE_GENERATOR}"
    "CMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}")
  if(Detour_FOUND)
    set_property(TEST package.${name} APPEND PROPERTY ENVIRONMENT
      "DETOUR_HEADERS=${Detour_INCLUDE_DIR}" "DETOUR_LIBRARY=${Detour_LIBRARY}" "DETOUR_CROWD=${Detour_CROWD_LIBRARY}")
  endif()
endfunction()

foreach(name installed fetched archive without_detour own_detour verify_detour old_standard fast_maths)
  vicinity_package_test(check.sh ${name})
endforeach()
foreach(name cure_in_tree cure_installed)
  vicinity_package_test(cure.sh ${name})
endforeach()
foreach(name edits crowds)
  vicinity_package_test(configure.sh ${name})
endforeach()
# They write the build folder's install manifest.
set_tests_properties(package.installed package.archive package.cure_installed package.verify_detour PROPERTIES RESOURCE_LOCK install)

# Upstream builds Detour without RTTI, so the command would not link to it. Debian's has RTTI, and hides that.
add_test(NAME package.needs_no_rtti_of_detour COMMAND ${CMAKE_NM} -u -C $<TARGET_FILE:vicinity_subjects>)
set_tests_properties(package.needs_no_rtti_of_detour PROPERTIES LABELS package FAIL_REGULAR_EXPRESSION "typeinfo for dt")
