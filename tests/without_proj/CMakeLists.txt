# The map readers as ELEVATION_PROJ=OFF links them, from the objects that are already built.
add_executable(test_without_proj main.cpp "${PROJECT_SOURCE_DIR}/src/io/geodesy/without_proj.cpp")
elevation_own_target(test_without_proj)
target_compile_definitions(test_without_proj PRIVATE ELEVATION_IO_BUILDING)
target_link_libraries(test_without_proj PRIVATE elevation_map_files elevation::elevation elevation_unoptimised)
add_test(NAME without_proj COMMAND test_without_proj WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/tests/fixtures/heightmaps")
