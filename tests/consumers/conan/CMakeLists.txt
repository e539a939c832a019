cmake_minimum_required(VERSION 3.15)
project(games LANGUAGES C CXX)

find_package(elevation 0.1 REQUIRED)
set(CMAKE_CXX_FLAGS_RELEASE "") # Optimising the header-only game would be most of the work.

foreach(flavour IN LISTS FLAVOURS)
    add_executable(game_${flavour} "$<IF:$<STREQUAL:${flavour},c>,game.c,../cmake/game.cpp>")
    target_link_libraries(game_${flavour} PRIVATE elevation::${flavour})
    target_compile_definitions(game_${flavour} PRIVATE GAME_USES_FILES=$<STREQUAL:${flavour},io>
                                                       "PACKAGE_VERSION=\"${elevation_VERSION}\"")
endforeach()
