option(ELEVATION_BENCH_PEERS "Compare with the other libraries that are installed" ON)
set(ELEVATION_PEER_PREFIXES "" CACHE STRING "Where to look for Embree and OpenCV, besides the system's own places")

find_package(benchmark REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS harness/*.cpp jobs/*.cpp peers/*.cpp)
add_executable(elevation_bench ${sources})
elevation_own_target(elevation_bench)
target_include_directories(elevation_bench PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}"
                                                   "${PROJECT_SOURCE_DIR}/src/programs")
target_link_libraries(elevation_bench PRIVATE elevation::io benchmark::benchmark CLI11::CLI11 fmt::fmt ${CMAKE_DL_LIBS})
set_source_files_properties(harness/maps.cpp jobs/survey.cpp PROPERTIES COMPILE_DEFINITIONS "ELEVATION_DATA_DIR=\"${ELEVATION_DATA_DIR}\"")
if(NOT MSVC)
    set_source_files_properties(harness/main.cpp harness/report.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()
if(LINUX)
    target_link_options(elevation_bench PRIVATE LINKER:--allow-shlib-undefined)
endif()

include(peers/peers.cmake)
