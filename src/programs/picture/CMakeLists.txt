# The drawing code that the program and the examples share. It is not installed.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(elevation_picture STATIC ${sources})
elevation_own_target(elevation_picture)
elevation_batch_sources(elevation_picture 4)
target_include_directories(elevation_picture PUBLIC "${PROJECT_SOURCE_DIR}/src/programs")
# Header-only, so that the installed program needs no shared fmt beside it.
target_link_libraries(elevation_picture PUBLIC elevation::io fmt::fmt-header-only)
