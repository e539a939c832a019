# What all of the project's own targets share. Nothing here reaches a consumer.

function(elevation_own_target target)
    target_compile_features(${target} PRIVATE cxx_std_20)
    set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF COMPILE_WARNING_AS_ERROR ${ELEVATION_WERROR})
    if(MSVC)
        target_compile_options(${target} PRIVATE /W4 /utf-8)
    else()
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow)
    endif()
endfunction()

# For the parts that users link: no exceptions, no RTTI, and floats that are rounded as written.
function(elevation_own_library target)
    elevation_own_target(${target})
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                                               VISIBILITY_INLINES_HIDDEN ON)
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE -fno-exceptions -fno-rtti -ffp-contract=off -fno-math-errno)
    endif()
endfunction()

# For a target whose sources can be compiled as one file, so no two of them may share a private name. 0 is all at once.
function(elevation_batch_sources target files_per_batch)
    if(NOT ELEVATION_INCREMENTAL)
        set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE ${files_per_batch})
    endif()
endfunction()

# Sets `out` to one generated source file for each of the headers, which are named as in an #include.
function(elevation_compile_headers out)
    set(sources "")
    foreach(header IN LISTS ARGN)
        set(source "${PROJECT_BINARY_DIR}/units/${header}.cpp")
        file(CONFIGURE OUTPUT "${source}" CONTENT "#include <${header}>\n")
        list(APPEND sources "${source}")
    endforeach()
    set(${out} "${sources}" PARENT_SCOPE)
endfunction()
