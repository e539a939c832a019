# The drawing code that the program and the examples share. It is not installed.

# A map, with lines and markers on it. The demo links these objects alone, so what needs other features is an overlay.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(elevation_map_picture OBJECT ${sources})
elevation_own_target(elevation_map_picture)
elevation_batch_sources(elevation_map_picture 0)
target_include_directories(elevation_map_picture PUBLIC "${PROJECT_SOURCE_DIR}/src/programs")
target_link_libraries(elevation_map_picture PRIVATE elevation_map_files)
if(ELEVATION_DEMO_ONLY)
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS overlays/*.cpp)
add_library(elevation_picture STATIC ${sources})
elevation_own_target(elevation_picture)
elevation_batch_sources(elevation_picture 4)
target_link_libraries(elevation_picture PUBLIC elevation_map_picture elevation::io ${elevation_fmt})
