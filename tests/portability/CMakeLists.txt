# Also a project of its own, which `./dev portability` cross-compiles.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    cmake_minimum_required(VERSION 3.25)
    project(portability LANGUAGES CXX)
    add_subdirectory(../.. elevation)
endif()

add_executable(same_bits main.cpp)
elevation_own_library(same_bits)
target_include_directories(same_bits PRIVATE ../..)
target_link_libraries(same_bits PRIVATE elevation::elevation)
add_test(NAME same_bits COMMAND same_bits)
