# The whole library as headers: no exceptions or RTTI, under an engine's macros, and linked from two files.
add_executable(test_header_only main.cpp under_engine_macros.cpp)
elevation_own_library(test_header_only)
target_link_libraries(test_header_only PRIVATE elevation::header_only)
add_test(NAME header_only COMMAND test_header_only)
