add_library(elevation_picture INTERFACE)
target_link_libraries(elevation_picture INTERFACE elevation::io fmt::fmt)
