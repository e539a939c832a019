# The whole library as headers: no exceptions or RTTI, under an engine's macros, and linked from two files.
add_executable(test_header_only main.cpp under_engine_macros.cpp)
elevation_own_library(test_header_only)
target_link_libraries(test_header_only PRIVATE elevation::header_only)
add_test(NAME header_only COMMAND test_header_only)

if(NOT MSVC)
    add_test(NAME xlib_status_macro
             COMMAND "${CMAKE_CXX_COMPILER}" -std=c++20 -fsyntax-only -Wfatal-errors -DStatus=int -x c++
                     "-I${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/include/elevation/core/workspace.hpp")
    set_tests_properties(xlib_status_macro PROPERTIES PASS_REGULAR_EXPRESSION "undef Status")
endif()
