# How a game takes the cure. This file is installed with the package.

cmake_policy(VERSION 3.21)

# vicinity_cure_detour(TARGET [KEEP METHOD...])
#
# Cures your own Detour's target, static or shared, with no edit to its source. The files that define the methods
# that we replace are compiled with those renamed, and our file joins the target. So it goes with the target that
# compiles the crowd, which is found. KEEP leaves methods to Detour.
function(vicinity_cure_detour detour)
  cmake_parse_arguments(ARG "" "" "KEEP" ${ARGN})
  if(NOT TARGET ${detour} OR ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "vicinity_cure_detour(TARGET [KEEP METHOD...]) needs Detour's target, and was given: "
                        "${detour} ${ARG_UNPARSED_ARGUMENTS}")
  endif()
  get_target_property(aliased ${detour} ALIASED_TARGET)
  if(aliased)
    set(detour ${aliased})
  endif()
  get_target_property(imported ${detour} IMPORTED)
  if(imported)
    message(FATAL_ERROR "${detour} is built already, and vicinity_cure_detour needs its sources. If it is a shared "
                        "library on Linux, link your game to vicinity::cure instead.")
  endif()
  get_target_property(cured ${detour} VICINITY_CURED)
  if(cured)
    message(FATAL_ERROR "vicinity_cure_detour was already called for ${detour}.")
  endif()

  get_property(methods GLOBAL PROPERTY VICINITY_CURED_METHODS)
  foreach(method IN LISTS ARG_KEEP)
    if(NOT method IN_LIST methods)
      list(JOIN methods ", " choices)
      message(FATAL_ERROR "vicinity_cure_detour cannot keep '${method}'. The methods that it replaces: ${choices}.")
    endif()
    target_compile_definitions(${detour} PRIVATE VICINITY_KEEP_${method})
  endforeach()
  list(REMOVE_ITEM methods update ${ARG_KEEP})
  foreach(method IN LISTS methods)
    _vicinity_find_definition(source ${detour} dtNavMeshQuery::${method})
    if(NOT source)
      message(FATAL_ERROR "No source file of ${detour} defines dtNavMeshQuery::${method}. Call vicinity_cure_detour on "
                          "the target that compiles Detour, once it has its sources; or KEEP that method.")
    endif()
    file(STRINGS ${source} callers REGEX "^[^/]*dtCrowd::update[ \t]*\\(")
    if(callers)
      message(FATAL_ERROR "${source} holds the crowd too, which would go on calling Detour's ${method}. "
                          "Compile Detour's files one by one.")
    endif()
    _vicinity_rename(${detour} ${source} ${method})
    # The mesh may have a method of the same name, whose call in that file is now renamed.
    _vicinity_find_definition(source ${detour} dtNavMesh::${method})
    if(source)
      _vicinity_rename(${detour} ${source} ${method})
    endif()
  endforeach()

  _vicinity_add_cure(${detour})
  get_property(headers GLOBAL PROPERTY VICINITY_HEADERS)
  target_include_directories(${detour} INTERFACE $<BUILD_INTERFACE:${headers}>)
  if(NOT "update" IN_LIST ARG_KEEP)
    # The crowd's target may not exist yet.
    cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]] CALL _vicinity_cure_crowds ${detour})")
  endif()
endfunction()

function(_vicinity_cure_crowds detour)
  _vicinity_find_crowds(crowds ${detour} ${CMAKE_SOURCE_DIR})
  if(NOT detour IN_LIST crowds)
    target_compile_definitions(${detour} PRIVATE VICINITY_KEEP_update)
  endif()
  foreach(crowd IN LISTS crowds)
    _vicinity_find_definition(source ${crowd} dtLocalBoundary::update)
    _vicinity_rename(${crowd} ${source} update)
    if(NOT crowd STREQUAL detour)
      _vicinity_add_cure(${crowd})
      target_compile_definitions(${crowd} PRIVATE VICINITY_CURE_ONLY_CROWD)
    endif()
  endforeach()
endfunction()

function(_vicinity_add_cure target)
  get_property(headers GLOBAL PROPERTY VICINITY_HEADERS)
  set_target_properties(${target} PROPERTIES VICINITY_CURED ON)
  target_sources(${target} PRIVATE ${headers}/vicinity/detour/cure.cpp)
  target_include_directories(${target} PRIVATE ${headers})
endfunction()

# The targets in and below a directory that compile the crowd's boundary, and are or link that Detour.
function(_vicinity_find_crowds out detour directory)
  set(crowds "")
  get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(linked ${target} LINK_LIBRARIES)
    foreach(name IN LISTS target linked)
      if(TARGET ${name})
        get_target_property(aliased ${name} ALIASED_TARGET)
        if(name STREQUAL detour OR aliased STREQUAL detour)
          _vicinity_find_definition(source ${target} dtLocalBoundary::update "[Bb]oundary")
          if(source)
            list(APPEND crowds ${target})
          endif()
          break()
        endif()
      endif()
    endforeach()
  endforeach()
  get_directory_property(below DIRECTORY ${directory} SUBDIRECTORIES)
  foreach(subdirectory IN LISTS below)
    _vicinity_find_crowds(more ${detour} ${subdirectory})
    list(APPEND crowds ${more})
  endforeach()
  set(${out} "${crowds}" PARENT_SCOPE)
endfunction()

# _vicinity_find_definition(OUT TARGET METHOD [NAME_PATTERN]): the target's source file that defines it, or nothing.
function(_vicinity_find_definition out target method)
  get_target_property(sources ${target} SOURCES)
  get_target_property(folder ${target} SOURCE_DIR)
  set(${out} "" PARENT_SCOPE)
  foreach(source IN LISTS sources)
    string(REGEX REPLACE "^\\$<BUILD_INTERFACE:(.*)>$" "\\1" source "${source}")
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder} NORMALIZE)
    if(source MATCHES "${ARGN}[^/]*\\.(cpp|cc|cxx)$" AND EXISTS ${source})
      file(STRINGS ${source} definitions REGEX "^[^/]*${method}[ \t]*\\(")
      if(definitions)
        set(${out} ${source} PARENT_SCOPE)
        return()
      endif()
    endif()
  endforeach()
endfunction()

function(_vicinity_rename target source method)
  # Another target may compile the same file, and keep the method.
  set_target_properties(${target} PROPERTIES VICINITY_CURES_${method} ON)
  set_property(SOURCE ${source} TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_DEFINITIONS
               "$<$<BOOL:$<TARGET_PROPERTY:VICINITY_CURES_${method}>>:${method}=stock_${method}>")
  set_property(SOURCE ${source} TARGET_DIRECTORY ${target} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
endfunction()

# The options of a source file come after its target's, and so outweigh them. They are kept by directory, and
# any directory may link us, so they are set when all are known.
function(_vicinity_compile_apart directory)
  get_property(headers GLOBAL PROPERTY VICINITY_HEADERS)
  get_directory_property(standard DIRECTORY ${directory} DEFINITION CMAKE_CXX20_STANDARD_COMPILE_OPTION)
  get_directory_property(is_msvc DIRECTORY ${directory} DEFINITION MSVC)
  get_directory_property(is_ours DIRECTORY ${directory} DEFINITION vicinity_keeps_warnings)
  if(is_msvc)
    set(options /fp:precise /W0)
  else()
    set(options -fno-fast-math -ffp-contract=off -fno-math-errno $<$<CXX_COMPILER_ID:GNU>:-fno-single-precision-constant>
                $<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>
                $<$<NOT:$<CONFIG:Release,RelWithDebInfo,MinSizeRel>>:-O2>)
    if(NOT is_ours)
      list(APPEND options -w)
    endif()
  endif()
  set_source_files_properties(${headers}/vicinity/detour/cure.cpp ${headers}/vicinity/detour/replace_detour.cpp
    DIRECTORY ${directory} PROPERTIES COMPILE_OPTIONS "${standard};${options}" SKIP_PRECOMPILE_HEADERS ON)

  get_directory_property(below DIRECTORY ${directory} SUBDIRECTORIES)
  foreach(subdirectory IN LISTS below)
    _vicinity_compile_apart(${subdirectory})
  endforeach()
endfunction()

# `headers` is the folder that holds vicinity/.
function(_vicinity_set_up_cure headers)
  set_property(GLOBAL PROPERTY VICINITY_HEADERS ${headers})
  # The last is dtLocalBoundary's, and the others are dtNavMeshQuery's.
  set_property(GLOBAL PROPERTY VICINITY_CURED_METHODS
    findLocalNeighbourhood getPolyWallSegments findDistanceToWall moveAlongSurface getPolyHeight findStraightPath
    raycast update)
  cmake_language(DEFER DIRECTORY ${CMAKE_SOURCE_DIR} CALL _vicinity_compile_apart ${CMAKE_SOURCE_DIR})
endfunction()
