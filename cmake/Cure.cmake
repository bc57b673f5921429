# How a game takes the cure. This file is installed with the package.

cmake_policy(VERSION 3.21)

# vicinity_cure_detour(TARGET [KEEP METHOD...])
#
# Cures your own Detour's target, static or shared, with no edit to its source. The files that define the methods
# that we replace are compiled with those renamed, and our file joins the target. KEEP leaves methods to Detour.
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

  set(methods findLocalNeighbourhood)
  foreach(method IN LISTS ARG_KEEP)
    if(NOT method IN_LIST methods)
      list(JOIN methods ", " choices)
      message(FATAL_ERROR "vicinity_cure_detour cannot keep '${method}'. The methods that it replaces: ${choices}.")
    endif()
    target_compile_definitions(${detour} PRIVATE VICINITY_KEEP_${method})
  endforeach()
  foreach(method IN LISTS methods)
    if(NOT method IN_LIST ARG_KEEP)
      _vicinity_rename_method(${detour} dtNavMeshQuery ${method})
    endif()
  endforeach()

  get_property(headers GLOBAL PROPERTY VICINITY_HEADERS)
  set_target_properties(${detour} PROPERTIES VICINITY_CURED ON)
  target_sources(${detour} PRIVATE ${headers}/vicinity/detour/cure.cpp)
  target_include_directories(${detour} PUBLIC $<BUILD_INTERFACE:${headers}>)
endfunction()

function(_vicinity_rename_method target class method)
  get_target_property(sources ${target} SOURCES)
  get_target_property(folder ${target} SOURCE_DIR)
  foreach(source IN LISTS sources)
    string(REGEX REPLACE "^\\$<BUILD_INTERFACE:(.*)>$" "\\1" source "${source}")
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder} NORMALIZE)
    if(NOT source MATCHES "\\.(cpp|cc|cxx)$" OR NOT EXISTS ${source})
      continue()
    endif()
    file(STRINGS ${source} definitions REGEX "^[^/]*${class}::${method}[ \t]*\\(")
    if(NOT definitions)
      continue()
    endif()
    file(STRINGS ${source} callers REGEX "^[^/]*dtCrowd::update[ \t]*\\(")
    if(callers)
      message(FATAL_ERROR "${source} holds the crowd too, which would go on calling Detour's ${method}. "
                          "Compile Detour's files one by one.")
    endif()
    # Another target may compile the same file, uncured.
    set_property(SOURCE ${source} TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_DEFINITIONS
                 "$<$<BOOL:$<TARGET_PROPERTY:VICINITY_CURED>>:${method}=stock_${method}>")
    set_property(SOURCE ${source} TARGET_DIRECTORY ${target} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
    return()
  endforeach()
  message(FATAL_ERROR "No source file of ${target} defines ${class}::${method}. Call vicinity_cure_detour on the "
                      "target that compiles Detour, once it has its sources.")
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
  cmake_language(DEFER DIRECTORY ${CMAKE_SOURCE_DIR} CALL _vicinity_compile_apart ${CMAKE_SOURCE_DIR})
endfunction()
