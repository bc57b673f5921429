# How a game records its calls. This file is installed with the package, and Cure.cmake includes it.

# vicinity_record_detour(TARGET)
#
# Adds the recorder to your own Detour's target, with no edit to its source, and with or without vicinity_cure_detour.
function(vicinity_record_detour detour)
  if(NOT TARGET ${detour} OR ARGN)
    message(FATAL_ERROR "vicinity_record_detour(TARGET) needs Detour's target, and was given: ${detour} ${ARGN}")
  endif()
  get_target_property(aliased ${detour} ALIASED_TARGET)
  if(aliased)
    set(detour ${aliased})
  endif()
  get_target_property(imported ${detour} IMPORTED)
  if(imported)
    message(FATAL_ERROR "${detour} is built already, and vicinity_record_detour needs its sources. If it is a shared "
                        "library on Linux, link your game to vicinity::record instead.")
  endif()

  set(of_dtNavMesh init addTile removeTile setPolyFlags setPolyArea restoreTileState)
  set(of_dtNavMeshQuery findLocalNeighbourhood getPolyWallSegments findDistanceToWall moveAlongSurface getPolyHeight
                        findStraightPath raycast findNearestPoly findPath)
  foreach(class dtNavMesh dtNavMeshQuery)
    foreach(method IN LISTS of_${class})
      _vicinity_find_definition(source ${detour} ${class}::${method})
      if(NOT source)
        message(FATAL_ERROR "No source file of ${detour} defines ${class}::${method}. Call vicinity_record_detour on "
                            "the target that compiles Detour, once it has its sources.")
      endif()
      if(method STREQUAL "init")
        # The query has an init too, which is not recorded.
        _vicinity_rename(${detour} ${source} init addTile)
        continue()
      endif()
      _vicinity_rename(${detour} ${source} ${method})
      # The mesh may have a method of the same name, whose call in that file is now renamed.
      _vicinity_find_definition(namesake ${detour} dtNavMesh::${method})
      if(namesake AND NOT namesake STREQUAL source)
        _vicinity_rename(${detour} ${namesake} ${method})
      endif()
    endforeach()
  endforeach()

  get_property(ours GLOBAL PROPERTY VICINITY_HEADERS)
  target_sources(${detour} PRIVATE ${ours}/vicinity/detour/cure.cpp)
  target_include_directories(${detour} PRIVATE ${ours})
  target_compile_definitions(${detour} PRIVATE VICINITY_CURE_IN_TARGET VICINITY_RECORD VICINITY_ONLY_RECORD)
  _vicinity_find_headers(headers ${detour} ${source} DetourNavMeshQuery.h)
  _vicinity_see_headers(${detour} ${headers})
endfunction()
