# What the harness needs. The library needs none of it.

macro(vicinity_require package)
  find_package(${package} ${ARGN} QUIET)
  vicinity_require_found(${package})
endmacro()

macro(vicinity_require_found package)
  if(NOT ${package}_FOUND)
    message(FATAL_ERROR "${package} was not found. Run ${vicinity_SOURCE_DIR}/scripts/setup build to install what "
                        "the harness needs. The library alone needs none of it: -DVICINITY_BUILD_TOOLS=OFF.")
  endif()
endmacro()

vicinity_require(Boost 1.81 CONFIG)
vicinity_require(EXPAT)
vicinity_require(fmt)
vicinity_require(nlohmann_json)
vicinity_require(Threads)
if(VICINITY_BUILD_TOOLS)
  vicinity_require(CLI11)
  vicinity_require(ZLIB)
  vicinity_require(PkgConfig)
  pkg_check_modules(md4c QUIET IMPORTED_TARGET md4c-html)
  vicinity_require_found(md4c)
endif()
