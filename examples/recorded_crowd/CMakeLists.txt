# A game on an installed, shared Detour, which can record its calls.
cmake_minimum_required(VERSION 3.21)
project(recorded_crowd LANGUAGES CXX)

find_path(DETOUR_HEADERS DetourNavMesh.h PATH_SUFFIXES recastnavigation REQUIRED)
find_library(DETOUR Detour REQUIRED)
find_library(DETOUR_CROWD DetourCrowd REQUIRED)
include_directories(SYSTEM ${DETOUR_HEADERS})

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/../../CMakeLists.txt)
  add_subdirectory(../.. vicinity)
else()
  find_package(vicinity REQUIRED)
endif()
add_executable(crowd crowd.cpp)
target_compile_features(crowd PRIVATE cxx_std_20)
target_link_libraries(crowd PRIVATE ${DETOUR_CROWD} ${DETOUR} vicinity::record)
