include(webgpu.cmake)
if(NOT TARGET elevation::webgpu)
    message(FATAL_ERROR "ELEVATION_GPU needs webgpu.h and wgpu-native: set ELEVATION_WEBGPU_PREFIX to where they are")
endif()

# Each shader becomes a constant, so that a program needs no files beside it.
file(GLOB shaders CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/shaders/*.wgsl")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shaders})
set(constants "")
foreach(shader IN LISTS shaders)
    cmake_path(GET shader STEM name)
    file(READ "${shader}" source)
    string(APPEND constants "inline constexpr host::Shader ${name}{\"${name}.wgsl\", R\"wgsl(${source})wgsl\"};\n")
endforeach()
file(CONFIGURE OUTPUT shaders.hpp @ONLY CONTENT
     "#pragma once\n#include \"batch.hpp\"\nnamespace elevation::gpu::shaders {\n@constants@}\n")

# Static in every build: an engine must link one implementation of WebGPU for both of us.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(elevation_gpu STATIC ${sources})
add_library(elevation::gpu ALIAS elevation_gpu)
elevation_own_library(elevation_gpu)
elevation_batch_sources(elevation_gpu 8)
elevation_optimise_lightly(elevation_gpu)
target_include_directories(elevation_gpu PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
                                         PRIVATE . "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(elevation_gpu PUBLIC elevation::elevation elevation::webgpu)
