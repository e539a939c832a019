# Sets XSIMD_INCLUDE_DIR in script mode, where find_package cannot run.
include("${CMAKE_CURRENT_LIST_DIR}/../versions.cmake")

function(find_xsimd)
    cmake_path(CONVERT "$ENV{CMAKE_PREFIX_PATH}" TO_CMAKE_PATH_LIST prefixes)
    file(GLOB fetched "${root}/build/*/_deps/xsimd-src")
    set(clone "${root}/build/single-xsimd")
    foreach(prefix IN LISTS prefixes fetched ITEMS "$ENV{ELEVATION_PACKAGES}/essentials"
            "$ENV{XDG_CACHE_HOME}/elevation/essentials" "$ENV{HOME}/.cache/elevation/essentials" "$ENV{CONDA_PREFIX}"
            /usr/local /opt/homebrew /usr "${clone}")
        set(config "${prefix}/include/xsimd/config/xsimd_config.hpp")
        if(EXISTS "${config}")
            file(STRINGS "${config}" version REGEX "define XSIMD_VERSION_(MAJOR|MINOR) ")
            string(REGEX REPLACE "[^0-9]+([0-9]+)[^0-9]+([0-9]+)" "\\1.\\2" version "${version}")
            if(version VERSION_GREATER_EQUAL elevation_xsimd_version)
                set(XSIMD_INCLUDE_DIR "${prefix}/include" PARENT_SCOPE)
                return()
            endif()
        endif()
    endforeach()
    message(STATUS "No xsimd ${elevation_xsimd_version} or later is installed: fetching it")
    file(REMOVE_RECURSE "${clone}")
    execute_process(COMMAND git clone -q --depth 1 --branch ${elevation_xsimd_version}
                            https://github.com/xtensor-stack/xsimd.git "${clone}" RESULT_VARIABLE failed)
    if(failed)
        message(FATAL_ERROR "Could not fetch xsimd. Run ./dev single, or pass -DXSIMD_INCLUDE_DIR=FOLDER before -P.")
    endif()
    set(XSIMD_INCLUDE_DIR "${clone}/include" PARENT_SCOPE)
endfunction()

if(NOT XSIMD_INCLUDE_DIR)
    find_xsimd()
endif()
