# The committed corpus, replayed with no fuzzing engine. A folder that is missing or empty fails.

function(vicinity_replay name command path)
  add_test(NAME corpus.${name} COMMAND ${command} replay --in-process ${vicinity_SOURCE_DIR}/corpus/${path} ${ARGN})
  set_tests_properties(corpus.${name} PROPERTIES LABELS corpus)
endfunction()

set(linker_causes missing-link,false-link,outside-cell)
set(forgiven_drop-in --accept ${linker_causes})
set(forgiven_classic --accept known)
set(forgiven_detour --accept known)
foreach(target IN LISTS vicinity_targets)
  vicinity_subjects_of(subjects ${target})
  foreach(subject IN LISTS subjects)
    vicinity_replay(${target}.${subject} vicinity ${target} --target ${target} --subject ${subject} ${forgiven_${subject}})
  endforeach()
endforeach()
vicinity_replay(regressions vicinity regressions --subject vicinity)

if(NOT Detour_FOUND)
  return()
endif()
# Each states the failure that it is kept to show.
vicinity_replay(regressions.own_subjects vicinity regressions)
if(TARGET cured_vicinity)
  foreach(target IN LISTS vicinity_cured_queries)
    if(TARGET Detour::Crowd OR NOT target STREQUAL "boundary")
      vicinity_replay(${target}.cured cured_vicinity ${target} --subject detour
        --accept ${linker_causes}${vicinity_left_to_stock_${target}})
    endif()
  endforeach()
  if(TARGET Detour::Crowd)
    vicinity_replay(regressions.cured cured_vicinity regressions --subject detour
      --accept ${linker_causes},nearest,path,around,random,nav_mesh)
  endif()
endif()
