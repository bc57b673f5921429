# Reads the table of targets. `vicinity_targets` lists their names, and `vicinity_queries` those of
# the queries.

set(vicinity_table_file ${vicinity_SOURCE_DIR}/src/harness/targets/targets.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${vicinity_table_file})
file(READ ${vicinity_table_file} vicinity_table)

set(vicinity_targets "")
set(vicinity_queries "")
string(JSON vicinity_target_count LENGTH "${vicinity_table}")
foreach(place RANGE 1 ${vicinity_target_count})
  math(EXPR row "${place} - 1")
  string(JSON name GET "${vicinity_table}" ${row} name)
  string(JSON is_query ERROR_VARIABLE absent GET "${vicinity_table}" ${row} is_query)
  list(APPEND vicinity_targets ${name})
  if(is_query)
    list(APPEND vicinity_queries ${name})
  endif()
endforeach()

# vicinity_target_column(OUT NAME COLUMN). `subjects` comes as a list, and `needs_detour` may be left out.
function(vicinity_target_column out name column)
  list(FIND vicinity_targets ${name} row)
  string(JSON value ERROR_VARIABLE error GET "${vicinity_table}" ${row} ${column})
  if(error AND NOT column STREQUAL "needs_detour")
    message(FATAL_ERROR "${vicinity_table_file}: ${name}: ${error}")
  endif()
  if(column STREQUAL "subjects")
    string(REGEX MATCHALL "[a-z-]+" value "${value}")
  endif()
  set(${out} "${value}" PARENT_SCOPE)
endfunction()

# vicinity_subjects_of(OUT NAME): those of the target's subjects that this build has.
function(vicinity_subjects_of out name)
  vicinity_target_column(subjects ${name} subjects)
  vicinity_target_column(needs_detour ${name} needs_detour)
  if(needs_detour AND NOT Detour_FOUND)
    set(subjects "")
  elseif(NOT Detour_FOUND)
    list(REMOVE_ITEM subjects drop-in detour)
  endif()
  set(${out} "${subjects}" PARENT_SCOPE)
endfunction()
