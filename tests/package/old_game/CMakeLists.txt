# A game in C++98, with fast maths and neither exceptions nor RTTI. cure.sh builds a copy of it outside the checkout.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 98)
set(CMAKE_CXX_EXTENSIONS OFF)
string(APPEND CMAKE_CXX_FLAGS " -ffast-math -fno-exceptions -fno-rtti -fvisibility=hidden")
add_compile_options(-Wall -Wextra -Wpedantic -Weffc++ -Werror)
include_directories(SYSTEM ${DETOUR_HEADERS})
find_package(Threads REQUIRED)

# Modules with the names of ours.
foreach(name Targets Cure Harness Install)
  file(WRITE ${CMAKE_BINARY_DIR}/cmake/${name}.cmake "message(FATAL_ERROR \"the game's ${name} was included\")")
endforeach()
list(APPEND CMAKE_MODULE_PATH ${CMAKE_BINARY_DIR}/cmake)

if(VICINITY_SOURCE)
  add_subdirectory(${VICINITY_SOURCE} vicinity)
else()
  find_package(vicinity REQUIRED)
endif()
add_subdirectory(own_detour)

function(add_game name)
  add_executable(${name} game.cpp)
  target_link_libraries(${name} PRIVATE ${ARGN} ${DETOUR_CROWD} ${DETOUR_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS})
endfunction()

add_game(on_installed vicinity::cure)
add_game(on_static OwnCrowd)
add_game(on_shared OwnShared)
add_game(keeping OwnKeeping)
add_game(uncured OwnUncured)
target_compile_definitions(uncured PRIVATE GAME_IS_UNCURED)
add_game(edited OwnEditedCrowd)
add_game(keeping_on_installed vicinity::cure)
target_compile_definitions(keeping_on_installed PRIVATE VICINITY_KEEP_findLocalNeighbourhood VICINITY_KEEP_addTile)

# No stand-in is like any method of upstream's.
set(all findLocalNeighbourhood getPolyWallSegments findDistanceToWall moveAlongSurface getPolyHeight findStraightPath
        raycast update addTile init)
vicinity_cure_detour(Own::Static REPLACE ${all})
vicinity_cure_detour(OwnShared REPLACE ${all})
vicinity_cure_detour(OwnEdited REPLACE findLocalNeighbourhood update)
list(REMOVE_ITEM all ${KEPT})
vicinity_cure_detour(OwnKeeping KEEP ${KEPT} REPLACE ${all})
install(TARGETS OwnStatic EXPORT own)
install(EXPORT own DESTINATION cmake)
