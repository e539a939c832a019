function(elevation_own_c_test target)
    set_target_properties(${target} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF
                                               COMPILE_WARNING_AS_ERROR ${ELEVATION_WERROR} LINKER_LANGUAGE CXX)
    target_link_libraries(${target} PRIVATE elevation::c elevation_unoptimised)
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wpadded)
    endif()
endfunction()

add_library(test_c_expect OBJECT expect.c)
elevation_own_c_test(test_c_expect)

# Each NAME_test.c is a program, test_c_NAME.
file(GLOB tests CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *_test.c)
list(TRANSFORM tests REPLACE "_test\\.c$" "")
foreach(name IN LISTS tests)
    add_executable(test_c_${name} ${name}_test.c $<TARGET_OBJECTS:test_c_expect>)
    elevation_own_c_test(test_c_${name})
    add_test(NAME c_${name} COMMAND test_c_${name})
endforeach()
target_compile_definitions(test_c_formats PRIVATE ELEVATION_FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")
add_test(NAME c_coverage COMMAND "${CMAKE_COMMAND}" -P "${CMAKE_CURRENT_SOURCE_DIR}/coverage.cmake")

# A later field would lie in any padding, and only a 32-bit target that aligns doubles to 8 has some where others do not.
find_program(ELEVATION_CLANG clang)
if(ELEVATION_CLANG)
    add_test(NAME c_padding
             COMMAND "${ELEVATION_CLANG}" --target=wasm32 -ffreestanding -fsyntax-only -Wpadded -Werror
                     -Xclang -fdump-record-layouts-complete -xc -I. elevation/elevation.h
             WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/src/c_api/include")
endif()

find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
if(NOT Python3_FOUND)
    message(STATUS "Skipping the test of the C interface from ctypes: there is no Python")
elseif(NOT elevation_sanitized)
    add_test(NAME ctypes COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/ctypes_test.py" $<TARGET_FILE:elevation_c>)
endif()
