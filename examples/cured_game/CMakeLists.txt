# One game, built twice on an installed, shared Detour: as it is, and cured.
cmake_minimum_required(VERSION 3.21)
project(cured_game LANGUAGES CXX)

find_path(DETOUR_HEADERS DetourNavMesh.h PATH_SUFFIXES recastnavigation REQUIRED)
find_library(DETOUR Detour REQUIRED)
include_directories(SYSTEM ${DETOUR_HEADERS})

add_executable(stock_game game.cpp)
target_link_libraries(stock_game PRIVATE ${DETOUR})

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/../../CMakeLists.txt)
  add_subdirectory(../.. vicinity)
else()
  find_package(vicinity REQUIRED)
endif()
add_executable(cured_game game.cpp)
target_link_libraries(cured_game PRIVATE ${DETOUR} vicinity::cure)
