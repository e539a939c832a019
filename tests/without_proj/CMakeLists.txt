# The map readers and text writers as ELEVATION_PROJ=OFF links them, from the objects that are already built.
set(sources geodesy/without_proj.cpp gis/without_proj.cpp gis/place.cpp gis/text_writers.cpp)
list(TRANSFORM sources PREPEND "${PROJECT_SOURCE_DIR}/src/io/")
add_executable(test_without_proj main.cpp ${sources})
target_include_directories(test_without_proj PRIVATE "${PROJECT_SOURCE_DIR}/src/io")
elevation_own_target(test_without_proj)
target_compile_definitions(test_without_proj PRIVATE ELEVATION_IO_BUILDING)
target_link_libraries(test_without_proj PRIVATE elevation_map_files elevation::elevation elevation_unoptimised)
add_test(NAME without_proj COMMAND test_without_proj WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/tests/fixtures/heightmaps")
