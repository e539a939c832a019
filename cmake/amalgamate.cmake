# Writes the library and a private copy of xsimd as one header.
#
#   cmake [-DOUTPUT=FILE] [-DXSIMD_INCLUDE_DIR=FOLDER] -P cmake/amalgamate.cmake
#
# OUTPUT is build/single/elevation.hpp by default. xsimd is looked for where a build or ./dev has put it, then on the
# system, and is otherwise fetched.
cmake_minimum_required(VERSION 3.25)
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH root)
if(NOT OUTPUT)
    set(OUTPUT "${root}/build/single/elevation.hpp")
endif()
include("${CMAKE_CURRENT_LIST_DIR}/single/find_xsimd.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/single/embed_xsimd.cmake")

# A header brings its definitions, and those their kernel, in a block like this. Here each kind has a section instead,
# so nothing is first reached inside an #if and then needed outside it.
set(conditional_includes "#if ELEVATION_WITH_(DEFINITIONS|KERNELS)\n(#include <[^>\n]+>\n)+#endif\n")

function(read_header name out)
    file(READ "${root}/include/${name}" text)
    string(REPLACE "#pragma once\n" "" text "${text}")
    string(REGEX REPLACE "${conditional_includes}" "" text "${text}")
    set(${out} "${text}" PARENT_SCOPE)
endfunction()

# Appends a header to the variable `section`, unless it has been seen, with what it includes in place.
function(inline_header name)
    get_property(seen GLOBAL PROPERTY "seen ${name}")
    if(seen AND NOT name MATCHES "_macros\\.hpp$")
        return()
    endif()
    set_property(GLOBAL PROPERTY "seen ${name}" ON)
    read_header("${name}" text)
    string(APPEND section "\n// ---- ${name}\n")
    while(text MATCHES "#include <(elevation/[^>]+)>\n")
        set(included "${CMAKE_MATCH_1}")
        split_around("${CMAKE_MATCH_0}" before text)
        string(APPEND section "${before}")
        inline_header("${included}")
    endwhile()
    set(section "${section}${text}" PARENT_SCOPE)
endfunction()

function(inline_matching pattern)
    file(GLOB names RELATIVE "${root}/include" "${root}/include/elevation/${pattern}")
    foreach(name IN LISTS names)
        inline_header("${name}")
    endforeach()
    set(section "${section}" PARENT_SCOPE)
endfunction()

function(inline_needs_of_definitions)
    file(GLOB names RELATIVE "${root}/include" "${root}/include/elevation/*/detail/*.ipp")
    foreach(name IN LISTS names)
        read_header("${name}" text)
        string(REGEX REPLACE "#if [^\n]+\n(#include <[^>\n]+>\n)+#endif\n" "" text "${text}")
        string(REGEX MATCHALL "#include <elevation/[^>]+" lines "${text}")
        foreach(line IN LISTS lines)
            string(REPLACE "#include <" "" included "${line}")
            inline_header("${included}")
        endforeach()
    endforeach()
    set(section "${section}" PARENT_SCOPE)
endfunction()

file(READ "${root}/LICENSE" licence)
file(READ "${CMAKE_CURRENT_LIST_DIR}/single/xsimd-licence.txt" xsimd_licence)
set(section "/* elevation, as one header. It is generated: change the sources instead.

Include it anywhere. It uses the instruction set that you compile for. To compile it only once, define
ELEVATION_DECLARATIONS_ONLY for every file, and ELEVATION_IMPLEMENTATION too for one of them.

${licence}
It holds a copy of xsimd, under another name, and under this licence:

${xsimd_licence}*/

#ifndef ELEVATION_SINGLE_DECLARATIONS
#define ELEVATION_SINGLE_DECLARATIONS
")
inline_matching("*/*.hpp")
string(APPEND section "\n#if defined(FMT_VERSION)\n")
inline_header("elevation/formatters.hpp")
string(APPEND section "#endif\n")
string(APPEND section "
#endif // ELEVATION_SINGLE_DECLARATIONS

#if !defined(ELEVATION_SINGLE_DEFINITIONS) && (defined(ELEVATION_IMPLEMENTATION) || !defined(ELEVATION_DECLARATIONS_ONLY))
#define ELEVATION_SINGLE_DEFINITIONS
")
inline_needs_of_definitions()
set(single "${section}\n#if ELEVATION_WITH_KERNELS\n")

set(section "")
inline_matching("*/kernels/*.hpp")
string(REPLACE "xsimd::" "elevation_xsimd::" section "${section}")
string(REPLACE "XSIMD_" "ELEVATION_XSIMD_" section "${section}")
embed_xsimd("${XSIMD_INCLUDE_DIR}" xsimd)
string(REPLACE "#include <xsimd/xsimd.hpp>\n" "${xsimd}" section "${section}")
string(APPEND single "${section}\n#endif // ELEVATION_WITH_KERNELS\n")

set(section "")
inline_matching("*/detail/*.ipp")
string(APPEND single "${section}\n#endif // ELEVATION_SINGLE_DEFINITIONS\n")
string(REGEX REPLACE "\n\n\n+" "\n\n" single "${single}")

file(WRITE "${OUTPUT}.new" "${single}")
file(COPY_FILE "${OUTPUT}.new" "${OUTPUT}" ONLY_IF_DIFFERENT)
file(REMOVE "${OUTPUT}.new")
message(STATUS "Wrote ${OUTPUT}")
