# elevation::header_only uses the instruction set that its user compiles for.
add_library(elevation_header_only INTERFACE)
add_library(elevation::header_only ALIAS elevation_header_only)
target_include_directories(elevation_header_only INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_compile_features(elevation_header_only INTERFACE cxx_std_20)
target_link_libraries(elevation_header_only INTERFACE $<BUILD_INTERFACE:xsimd>)

# What code needs in order to call the compiled library, whichever of its objects are linked.
add_library(elevation_declarations INTERFACE)
target_include_directories(elevation_declarations INTERFACE "${PROJECT_SOURCE_DIR}/include")
target_compile_definitions(elevation_declarations INTERFACE ELEVATION_DECLARATIONS_ONLY
                                                            $<$<BOOL:${BUILD_SHARED_LIBS}>:ELEVATION_SHARED>)

function(elevation_add_objects target source)
    add_library(${target} OBJECT "${source}")
    elevation_own_library(${target})
    target_link_libraries(${target} PRIVATE elevation_declarations)
    target_compile_definitions(${target} PRIVATE ${elevation_build_definitions})
    if(NOT ELEVATION_KERNELS_APART IN_LIST elevation_build_definitions)
        target_link_libraries(${target} PRIVATE xsimd)
    endif()
endfunction()

# Sets `out` to a generated source file that includes the files of these features whose names match `pattern`, or to
# nothing if there are none.
function(elevation_write_unit out name pattern)
    list(TRANSFORM ARGN REPLACE ".+" "${PROJECT_SOURCE_DIR}/include/elevation/detail/\\0/${pattern}")
    file(GLOB headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/include" ${ARGN})
    set(${out} "" PARENT_SCOPE)
    if(headers)
        list(TRANSFORM headers REPLACE ".+" "#include <\\0>\n")
        list(JOIN headers "" text)
        file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/units/${name}.cpp" CONTENT "${text}")
        set(${out} "${PROJECT_BINARY_DIR}/units/${name}.cpp" PARENT_SCOPE)
    endif()
endfunction()

# A feature's definitions make one object. The kernels of a part make one for each back end, since reading xsimd takes
# longer than compiling most of them. elevation_objects_<feature> lists what a program that uses the feature links.
set(elevation_objects "")
foreach(part IN LISTS elevation_parts)
    set(kernel_objects "")
    elevation_write_unit(source ${part}_kernels "*_kernel.hpp" ${elevation_features_${part}})
    foreach(backend IN LISTS elevation_backends)
        if(source)
            elevation_add_kernels(elevation_kernels_${part}_${backend} ${backend} "${source}")
            list(APPEND kernel_objects $<TARGET_OBJECTS:elevation_kernels_${part}_${backend}>)
        endif()
    endforeach()
    foreach(feature IN LISTS elevation_features_${part})
        elevation_write_unit(source ${feature} "*.ipp" ${feature})
        if(source)
            elevation_add_objects(elevation_feature_${feature} "${source}")
            set(elevation_objects_${feature} $<TARGET_OBJECTS:elevation_feature_${feature}> ${kernel_objects})
            list(APPEND elevation_objects ${elevation_objects_${feature}})
        endif()
    endforeach()
endforeach()
list(REMOVE_DUPLICATES elevation_objects)

# Gives `target` these features of the compiled library, and no others. They must include all that they call.
function(elevation_link_features target)
    foreach(feature IN LISTS ARGN)
        target_sources(${target} PRIVATE ${elevation_objects_${feature}})
    endforeach()
    target_link_libraries(${target} PRIVATE elevation_declarations)
endfunction()

# elevation::elevation picks its kernels at run time. Xcode makes no library from objects alone.
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/units/library.cpp" CONTENT "#include <elevation/core/config.hpp>\n")
add_library(elevation "${PROJECT_BINARY_DIR}/units/library.cpp" ${elevation_objects})
add_library(elevation::elevation ALIAS elevation)
elevation_own_library(elevation)
target_compile_features(elevation PUBLIC cxx_std_20)
target_include_directories(elevation PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_compile_definitions(elevation PUBLIC ELEVATION_DECLARATIONS_ONLY)
if(BUILD_SHARED_LIBS)
    target_compile_definitions(elevation PUBLIC ELEVATION_SHARED)
endif()
