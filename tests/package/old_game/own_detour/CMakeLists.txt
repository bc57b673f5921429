# Stand-ins for a game's own Detour, which all compile the same files. The installed libraries have the rest.
add_library(OwnStatic STATIC query.cpp)
add_library(Own::Static ALIAS OwnStatic)
add_library(OwnCrowd STATIC boundary.cpp)
target_link_libraries(OwnCrowd PUBLIC Own::Static)

add_library(OwnShared SHARED query.cpp boundary.cpp)
target_link_libraries(OwnShared PRIVATE ${DETOUR_CROWD} ${DETOUR_LIBRARY})
add_library(OwnKeeping STATIC query.cpp boundary.cpp)
add_library(OwnUncured STATIC query.cpp boundary.cpp)
foreach(target OwnStatic OwnShared OwnKeeping OwnUncured)
  target_compile_definitions(${target} INTERFACE GAME_HAS_OWN_DETOUR)
endforeach()
