add_library(elevation_io INTERFACE)
add_library(elevation::io ALIAS elevation_io)
target_link_libraries(elevation_io INTERFACE elevation::elevation)
