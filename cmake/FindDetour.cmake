# Finds an installed Recast/Detour, and defines Detour::Detour and, where they are there too,
# Detour::Crowd, Detour::TileCache and Detour::Recast.
#
#   Detour_ROOT         the prefix of your own installed build; nothing else is then looked at
#   Detour_DEFINITIONS  the defines that it was compiled with, such as DT_POLYREF64;DT_VIRTUAL_QUERYFILTER.
#                       Those in its headers, or in the CMake package that it installed, are found anyway.

set(Detour_DEFINITIONS "" CACHE STRING "Defines that the installed Detour was compiled with")

if(NOT "${Detour_ROOT}" STREQUAL "${_Detour_LAST_ROOT}")
  foreach(found INCLUDE_DIR LIBRARY CROWD_LIBRARY TILECACHE_LIBRARY RECAST_LIBRARY LINKS HAS_ASSERT_HOOK)
    unset(Detour_${found} CACHE)
  endforeach()
endif()
set(_Detour_LAST_ROOT "${Detour_ROOT}" CACHE INTERNAL "")
if(Detour_ROOT)
  set(_where PATHS "${Detour_ROOT}" NO_DEFAULT_PATH)
else()
  set(_where)
endif()
set(_library_dirs lib lib64 lib/${CMAKE_LIBRARY_ARCHITECTURE})

find_path(Detour_INCLUDE_DIR DetourNavMesh.h ${_where} PATH_SUFFIXES recastnavigation include/recastnavigation include)
find_library(Detour_LIBRARY NAMES Detour Detour-d ${_where} PATH_SUFFIXES ${_library_dirs})
find_library(Detour_CROWD_LIBRARY NAMES DetourCrowd DetourCrowd-d ${_where} PATH_SUFFIXES ${_library_dirs})
find_library(Detour_TILECACHE_LIBRARY NAMES DetourTileCache DetourTileCache-d ${_where} PATH_SUFFIXES ${_library_dirs})
find_library(Detour_RECAST_LIBRARY NAMES Recast Recast-d ${_where} PATH_SUFFIXES ${_library_dirs})

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Detour REQUIRED_VARS Detour_LIBRARY Detour_INCLUDE_DIR)
if(NOT Detour_FOUND OR TARGET Detour::Detour)
  return()
endif()

set(_definitions ${Detour_DEFINITIONS})
get_filename_component(_library_dir "${Detour_LIBRARY}" DIRECTORY)
file(GLOB _packages "${_library_dir}/cmake/recastnavigation/*targets.cmake")
foreach(_package IN LISTS _packages)
  file(READ "${_package}" _text)
  string(REGEX MATCHALL "DT_POLYREF64|DT_VIRTUAL_QUERYFILTER" _exported "${_text}")
  list(APPEND _definitions ${_exported})
endforeach()
list(REMOVE_DUPLICATES _definitions)

add_library(Detour::Detour UNKNOWN IMPORTED)
set_target_properties(Detour::Detour PROPERTIES IMPORTED_LOCATION "${Detour_LIBRARY}"
  INTERFACE_INCLUDE_DIRECTORIES "${Detour_INCLUDE_DIR}" INTERFACE_COMPILE_DEFINITIONS "${_definitions}")
foreach(_part Crowd TileCache Recast)
  string(TOUPPER ${_part} _upper)
  if(Detour_${_upper}_LIBRARY)
    add_library(Detour::${_part} UNKNOWN IMPORTED)
    set_target_properties(Detour::${_part} PROPERTIES IMPORTED_LOCATION "${Detour_${_upper}_LIBRARY}"
      INTERFACE_LINK_LIBRARIES Detour::Detour)
  endif()
endforeach()

include(CheckCXXSourceCompiles)
include(CMakePushCheckState)
cmake_push_check_state(RESET)
set(CMAKE_REQUIRED_LIBRARIES Detour::Detour)
set(CMAKE_REQUIRED_QUIET ON)
if(NOT Detour_LINKS)
  unset(Detour_LINKS CACHE)
endif()
# The width of a ref is part of a function's name, so the wrong one fails here and not in the middle of a build.
check_cxx_source_compiles("#include <DetourNavMesh.h>
  int main() { return dtAllocNavMesh()->isValidPolyRef(0); }" Detour_LINKS)
# Only a Detour built with asserts has the hook.
check_cxx_source_compiles("#undef NDEBUG
  #include <DetourAssert.h>
  int main() { dtAssertFailSetCustom(nullptr); }" Detour_HAS_ASSERT_HOOK)
# The wrong layout of a filter would link, and then read the wrong bytes.
unset(Detour_HAS_VIRTUAL_FILTER CACHE)
check_cxx_source_compiles("extern \"C\" char _ZTV13dtQueryFilter[];  // its table of virtual functions
  int main() { return _ZTV13dtQueryFilter[0]; }" Detour_HAS_VIRTUAL_FILTER)
unset(Detour_HEADERS_HAVE_VIRTUAL_FILTER CACHE)
check_cxx_source_compiles("#include <DetourNavMeshQuery.h>
  int main() { static_assert(__is_polymorphic(dtQueryFilter), \"\"); }" Detour_HEADERS_HAVE_VIRTUAL_FILTER)
cmake_pop_check_state()
if(Detour_HAS_VIRTUAL_FILTER AND NOT Detour_HEADERS_HAVE_VIRTUAL_FILTER)
  message(FATAL_ERROR "${Detour_LIBRARY} was compiled with DT_VIRTUAL_QUERYFILTER. Add that to -DDetour_DEFINITIONS.")
endif()
if(NOT Detour_LINKS)
  message(FATAL_ERROR "${Detour_LIBRARY} does not match the headers in ${Detour_INCLUDE_DIR} with the defines "
                      "'${_definitions}'. Name those that it was compiled with in -DDetour_DEFINITIONS.")
endif()
