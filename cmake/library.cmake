# elevation::header_only uses the instruction set that its user compiles for.
add_library(elevation_header_only INTERFACE)
add_library(elevation::header_only ALIAS elevation_header_only)
target_include_directories(elevation_header_only INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_compile_features(elevation_header_only INTERFACE cxx_std_20)
target_link_libraries(elevation_header_only INTERFACE $<BUILD_INTERFACE:xsimd>)

# elevation::elevation compiles each .ipp file once, and picks its kernels at run time.
file(GLOB elevation_definitions CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/include"
     "${PROJECT_SOURCE_DIR}/include/elevation/*/detail/*.ipp")
elevation_compile_headers(elevation_sources ${elevation_definitions})

add_library(elevation ${elevation_sources})
add_library(elevation::elevation ALIAS elevation)
elevation_own_library(elevation)
target_compile_features(elevation PUBLIC cxx_std_20)
elevation_batch_sources(elevation 16)
target_include_directories(elevation PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_compile_definitions(elevation PUBLIC ELEVATION_DECLARATIONS_ONLY PRIVATE ${elevation_build_definitions})
if(BUILD_SHARED_LIBS)
    target_compile_definitions(elevation PUBLIC ELEVATION_SHARED)
endif()
if(NOT ELEVATION_DISPATCH IN_LIST elevation_build_definitions)
    target_include_directories(elevation SYSTEM PRIVATE $<TARGET_PROPERTY:xsimd,INTERFACE_INCLUDE_DIRECTORIES>)
endif()
foreach(backend IN LISTS elevation_backends)
    target_sources(elevation PRIVATE $<TARGET_OBJECTS:elevation_kernels_${backend}>)
endforeach()
