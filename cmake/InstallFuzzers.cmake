# The component `fuzzers`, which scripts/package adds to the release build's files: vicinity-fuzz, and what that
# reads, at the same paths as in a checkout.

set(root libexec/vicinity)
set(component COMPONENT fuzzers EXCLUDE_FROM_ALL)

install(PROGRAMS packaging/vicinity-fuzz TYPE BIN ${component})
install(FILES packaging/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME vicinity-fuzz ${component})
install(PROGRAMS $<TARGET_FILE:vicinity> $<TARGET_FILE:fuzzer> DESTINATION ${root}/bin ${component})
foreach(target IN LISTS vicinity_targets)
  if(TARGET fuzz_${target})
    install(CODE "file(CREATE_LINK fuzzer \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${root}/bin/fuzz_${target}\" SYMBOLIC)"
            ${component})
  endif()
endforeach()

install(DIRECTORY corpus DESTINATION ${root} ${component})
install(DIRECTORY fuzz DESTINATION ${root} ${component} FILES_MATCHING PATTERN "*.dict" PATTERN "*.case" PATTERN oss-fuzz EXCLUDE)
install(DIRECTORY scripts/vicinity_tools DESTINATION ${root}/scripts ${component}
        FILES_MATCHING PATTERN "*.py" REGEX "/(mutate|__pycache__)$" EXCLUDE)
install(DIRECTORY src/harness/adapter DESTINATION ${root}/src/harness ${component})
install(FILES src/harness/targets/targets.json DESTINATION ${root}/src/harness/targets ${component})
