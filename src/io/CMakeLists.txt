find_package(PNG 1.6 REQUIRED)
find_package(ZLIB REQUIRED) # As libpng does.
find_package(TIFF 4.5 REQUIRED)
find_package(EXPAT REQUIRED)
include(storm.cmake)
set(map_libraries PNG::PNG ZLIB::ZLIB TIFF::TIFF EXPAT::EXPAT "${storm_library}")

function(elevation_own_io target)
    elevation_own_library(${target})
    target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" PRIVATE .)
    target_compile_definitions(${target} PRIVATE ELEVATION_IO_BUILDING)
endfunction()

# Coordinate systems, or their refusal.
add_library(elevation_geodesy OBJECT)
elevation_own_io(elevation_geodesy)
elevation_batch_sources(elevation_geodesy 5)
if(ELEVATION_PROJ)
    # PROJ's own package would demand curl's headers, and Debian's libgeotiff has no package.
    find_path(ELEVATION_PROJ_INCLUDE_DIR proj_experimental.h)
    find_path(ELEVATION_GEOTIFF_INCLUDE_DIR geo_normalize.h PATH_SUFFIXES geotiff libgeotiff)
    find_library(ELEVATION_PROJ_LIBRARY proj)
    find_library(ELEVATION_GEOTIFF_LIBRARY NAMES geotiff geotiff_i)
    if(NOT (ELEVATION_PROJ_INCLUDE_DIR AND ELEVATION_GEOTIFF_INCLUDE_DIR AND ELEVATION_PROJ_LIBRARY
            AND ELEVATION_GEOTIFF_LIBRARY))
        message(FATAL_ERROR "Coordinate systems need PROJ and libgeotiff: install them, or set ELEVATION_PROJ off")
    endif()
    set(geodesy_libraries "${ELEVATION_GEOTIFF_LIBRARY}" "${ELEVATION_PROJ_LIBRARY}" TIFF::TIFF)
    target_sources(elevation_geodesy PRIVATE geodesy/coordinate_system.cpp geodesy/geo_keys.cpp)
    target_include_directories(elevation_geodesy SYSTEM PRIVATE "${ELEVATION_PROJ_INCLUDE_DIR}"
                                                                "${ELEVATION_GEOTIFF_INCLUDE_DIR}")
else()
    target_sources(elevation_geodesy PRIVATE geodesy/without_proj.cpp)
endif()
target_link_libraries(elevation_geodesy PUBLIC elevation_declarations PRIVATE ${geodesy_libraries})

# Maps and pictures on disk. The demo links these objects and those above alone, so they call no other folder here.
file(GLOB system_sources CONFIGURE_DEPENDS system/*.cpp)
file(GLOB map_sources CONFIGURE_DEPENDS maps/*.cpp)
add_library(elevation_map_files OBJECT ${system_sources} ${map_sources})
elevation_own_io(elevation_map_files)
elevation_batch_sources(elevation_map_files 5)
# They set macros that must come before the system's headers.
set_source_files_properties(${system_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(elevation_map_files PRIVATE elevation_storm)
target_link_libraries(elevation_map_files PUBLIC elevation_declarations PRIVATE ${map_libraries})
if(ELEVATION_DEMO_ONLY)
    elevation_optimise_lightly(elevation_map_files)
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER sources EXCLUDE REGEX "/(geodesy|maps|system)/[^/]+$")
add_library(elevation_io ${sources} $<TARGET_OBJECTS:elevation_map_files> $<TARGET_OBJECTS:elevation_geodesy>)
add_library(elevation::io ALIAS elevation_io)
elevation_own_io(elevation_io)
elevation_batch_sources(elevation_io 5)
target_link_libraries(elevation_io PUBLIC elevation::elevation PRIVATE ${geodesy_libraries} ${map_libraries})
