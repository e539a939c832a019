# Each source file here is a program. Run with no arguments, it writes to the current folder, and is also a test.
function(elevation_add_example name)
    add_executable(example_${name} ${name}.cpp)
    elevation_own_target(example_${name})
    if(NOT name STREQUAL "skirmish") # It times itself.
        elevation_optimise_lightly(example_${name})
    endif()
    target_link_libraries(example_${name} PRIVATE ${ARGN})
    set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
    if(ELEVATION_TESTS)
        add_test(NAME example_${name} COMMAND example_${name})
    endif()
endfunction()

# The demo is the first thing that anyone builds, so it links only the features that it uses.
if(BUILD_SHARED_LIBS)
    elevation_add_example(demo elevation_picture)
else()
    elevation_add_example(demo elevation_map_picture elevation_map_files elevation_geodesy ${elevation_fmt})
    elevation_link_features(example_demo base grid exits walk regions sight shape mesh pick ramps mapgen terracing
                            formats)
endif()
if(ELEVATION_DEMO_ONLY)
    return()
endif()

file(GLOB examples CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
list(TRANSFORM examples REPLACE "\\.cpp$" "")
list(REMOVE_ITEM examples demo)
foreach(name IN LISTS examples)
    elevation_add_example(${name} elevation_picture)
endforeach()

if(ELEVATION_OGRE)
    add_subdirectory(ogre)
endif()
