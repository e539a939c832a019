# Defines elevation::webgpu if it finds an implementation of webgpu.h, since wgpu-native has no package of its own.
# An engine that builds its own names that target in ELEVATION_WEBGPU_LIBRARY.
if(NOT TARGET elevation::webgpu)
    find_library(ELEVATION_WEBGPU_LIBRARY NAMES wgpu_native webgpu_dawn HINTS "${ELEVATION_WEBGPU_PREFIX}/lib")
    find_path(ELEVATION_WEBGPU_INCLUDE_DIR NAMES webgpu/webgpu.h webgpu.h HINTS "${ELEVATION_WEBGPU_PREFIX}/include")
    if(TARGET "${ELEVATION_WEBGPU_LIBRARY}" OR (ELEVATION_WEBGPU_LIBRARY AND ELEVATION_WEBGPU_INCLUDE_DIR))
        add_library(elevation::webgpu INTERFACE IMPORTED GLOBAL)
        target_link_libraries(elevation::webgpu INTERFACE "${ELEVATION_WEBGPU_LIBRARY}")
        if(NOT TARGET "${ELEVATION_WEBGPU_LIBRARY}")
            target_include_directories(elevation::webgpu INTERFACE "${ELEVATION_WEBGPU_INCLUDE_DIR}")
        endif()
    endif()
endif()
