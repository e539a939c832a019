# Each dependency is an installed package if there is one, and otherwise a pinned release.
include(FetchContent)
include("${CMAKE_CURRENT_LIST_DIR}/versions.cmake")

macro(elevation_require package minimum target repository tag)
    if(NOT TARGET ${target})
        find_package(${package} ${minimum} CONFIG QUIET GLOBAL)
    endif()
    if(NOT TARGET ${target})
        message(STATUS "No ${package} ${minimum} or later is installed: fetching ${tag}")
        FetchContent_Declare(${package} GIT_REPOSITORY https://github.com/${repository}.git GIT_TAG ${tag}
                             GIT_SHALLOW TRUE SYSTEM)
        FetchContent_MakeAvailable(${package})
    endif()
endmacro()

set(XSIMD_SKIP_INSTALL ON)
elevation_require(xsimd ${elevation_xsimd_version} xsimd xtensor-stack/xsimd ${elevation_xsimd_version})
if(ELEVATION_PROGRAMS OR ELEVATION_TESTS OR ELEVATION_BENCH)
    elevation_require(fmt 10 fmt::fmt fmtlib/fmt 12.2.0)
    # Header-only, an installed program needs no shared fmt beside it. But that is slow to compile under sanitizers.
    set(elevation_fmt fmt::fmt)
    if(ELEVATION_INSTALL OR ELEVATION_DEMO_ONLY)
        set(elevation_fmt fmt::fmt-header-only)
    endif()
endif()
if((ELEVATION_PROGRAMS AND NOT ELEVATION_DEMO_ONLY) OR ELEVATION_BENCH)
    elevation_require(CLI11 2.6 CLI11::CLI11 CLIUtils/CLI11 v2.7.2)
endif()
if(ELEVATION_TESTS)
    elevation_require(Catch2 3.4 Catch2::Catch2WithMain catchorg/Catch2 v3.16.0)
endif()

# For targets that look for `header` with __has_include, whose answer neither a build tool nor ccache watches. A
# definition changes their commands once it is installed, so that they are compiled again.
function(elevation_rebuild_when_installed header)
    string(MAKE_C_IDENTIFIER "ELEVATION_FOUND_${header}" definition)
    find_file(elevation_header "${header}" NO_CACHE)
    foreach(target IN LISTS ARGN)
        if(elevation_header AND TARGET ${target})
            target_compile_definitions(${target} PRIVATE ${definition})
        endif()
    endforeach()
endfunction()
