# cmake --install, find_package(vicinity) and cpack.

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/vicinity)

install(TARGETS vicinity_core vicinity_io vicinity_detour vicinity_cure vicinity_record vicinity_replace_detour EXPORT vicinity
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY src/vicinity/core src/vicinity/detour src/vicinity/io
        DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/vicinity
        FILES_MATCHING PATTERN "*.hpp" PATTERN "cure.cpp"
        REGEX "/vicinity/(core/mesh|io/detail)$" EXCLUDE)
install(EXPORT vicinity NAMESPACE vicinity:: FILE vicinityTargets.cmake DESTINATION ${package_dir})
configure_package_config_file(cmake/vicinityConfig.cmake.in vicinityConfig.cmake
                              INSTALL_DESTINATION ${package_dir} PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_DATADIR CMAKE_INSTALL_BINDIR)
install(FILES cmake/Cure.cmake cmake/Digests.cmake cmake/Record.cmake cmake/Verify.cmake cmake/upstream_digests.txt
              ${PROJECT_BINARY_DIR}/vicinityConfig.cmake DESTINATION ${package_dir})

install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND [[${CMAKE_COMMAND}]]
  [[-DOUT=${PROJECT_BINARY_DIR}/cure]] -P [[${PROJECT_SOURCE_DIR}/cmake/Amalgamate.cmake]])")
install(DIRECTORY ${PROJECT_BINARY_DIR}/cure DESTINATION ${CMAKE_INSTALL_DATADIR}/vicinity)

install(DIRECTORY src/harness/adapter DESTINATION ${CMAKE_INSTALL_DATADIR}/vicinity)

# Every release keeps what the ones before it offered.
write_basic_package_version_file(vicinityConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/vicinityConfigVersion.cmake DESTINATION ${package_dir})
file(RELATIVE_PATH prefix_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
configure_file(packaging/vicinity.pc.in vicinity.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/vicinity.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES LICENSE README.md CHANGELOG.md CONTRIBUTING.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

if(VICINITY_BUILD_TOOLS)
  install(TARGETS vicinity)
  set_target_properties(vicinity PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(DIRECTORY samples DESTINATION ${CMAKE_INSTALL_DATADIR}/vicinity FILES_MATCHING PATTERN "*.navmesh")
  install(DIRECTORY examples DESTINATION ${CMAKE_INSTALL_DATADIR}/vicinity PATTERN node_modules EXCLUDE)
  install(FILES packaging/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME vicinity)
endif()

if(VICINITY_BUILD_TOOLS AND VICINITY_BUILD_FUZZERS)
  include(${PROJECT_SOURCE_DIR}/cmake/InstallFuzzers.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_VENDOR Vicinity)
  set(CPACK_PACKAGE_CONTACT "Vicinity's developers")
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Exact queries for Recast/Detour navmeshes, with audits of levels, checks of forks, and fuzzers.")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "python3 (>= 3.11)")
  # To name the lines of a sanitizer's report, and to build a user's Detour for the fuzzers.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "llvm-19, clang-19, libclang-rt-19-dev")
  include(CPack)
endif()
