# What all of the project's own targets share. Nothing here reaches a consumer.

set(elevation_sanitized OFF)
if(ELEVATION_SANITIZE OR CMAKE_CXX_FLAGS MATCHES "sanitize")
    set(elevation_sanitized ON)
endif()
if(ELEVATION_SANITIZE)
    add_link_options(-fsanitize=address,undefined)
endif()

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
    # They can go into a shared library, unless whoever builds a wholly static package says otherwise.
    set(position_independent ON)
    if(PROJECT_IS_TOP_LEVEL AND DEFINED CMAKE_POSITION_INDEPENDENT_CODE AND NOT BUILD_SHARED_LIBS AND NOT ELEVATION_C)
        set(position_independent ${CMAKE_POSITION_INDEPENDENT_CODE})
    endif()
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ${position_independent}
                                               CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE -fno-exceptions -fno-rtti -ffp-contract=off -fno-math-errno)
    elseif(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
        target_compile_options(${target} PRIVATE /clang:-ffp-contract=off /clang:-fno-math-errno)
    endif()
    if(ELEVATION_SANITIZE)
        target_compile_options(${target} PRIVATE -O1 -g1 -UNDEBUG -D_GLIBCXX_ASSERTIONS -fno-sanitize-recover=all
                                                 -fsanitize=address,undefined,float-cast-overflow)
        set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR OFF) # GCC warns falsely of such code.
    endif()
endfunction()

# Compiles a target's sources a few at a time, which reads the headers that they share once, or with
# ELEVATION_INCREMENTAL off all at once. No two of them may share a private name.
function(elevation_batch_sources target files_per_batch)
    if(NOT ELEVATION_INCREMENTAL)
        set(files_per_batch 0)
    endif()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE ${files_per_batch})
endfunction()

# For a program whose time goes into the library, so that optimising it fully would cost more than it saves.
function(elevation_optimise_lightly target)
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
    endif()
endfunction()
