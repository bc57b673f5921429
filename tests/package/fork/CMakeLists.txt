# A game with a Detour target of its own, in C++98 with fast maths and neither exceptions nor RTTI. That target
# only hands on the installed library. check.sh builds a copy of this outside the checkout.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 98)
string(APPEND CMAKE_CXX_FLAGS " -ffast-math -fno-exceptions -fno-rtti")
enable_testing()

file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(Navigation STATIC ${CMAKE_BINARY_DIR}/empty.cpp)
target_include_directories(Navigation PRIVATE ${DETOUR_HEADERS})
target_compile_definitions(Navigation PRIVATE ${DETOUR_DEFINES})
target_link_libraries(Navigation PUBLIC ${DETOUR_LIBRARY})

if(VICINITY_SOURCE)
  add_subdirectory(${VICINITY_SOURCE} vicinity)
else()
  find_package(vicinity REQUIRED)
endif()
vicinity_verify_detour(Navigation SECONDS 2)
