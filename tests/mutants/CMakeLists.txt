if(UNIX)
  add_test(NAME mutants.still_apply COMMAND ${PROJECT_SOURCE_DIR}/scripts/mutate --check)
  set_tests_properties(mutants.still_apply PROPERTIES LABELS unit)
endif()
