# The parts of elevation::io that a build may lack, and their refusals.
function(elevation_test_optional name package)
    if(NOT package IN_LIST elevation_optional_packages)
        elevation_skip_test(${name} "it is built without ${package}")
        return()
    endif()
    add_executable(test_${name} ${name}_test.cpp)
    elevation_own_target(test_${name})
    target_link_libraries(test_${name} PRIVATE elevation_test_support ${ARGN})
    catch_discover_tests(test_${name} TEST_PREFIX "${name}: " DISCOVERY_MODE PRE_TEST)
endfunction()

elevation_test_optional(exr OpenEXR OpenEXR::OpenEXR)
elevation_test_optional(simplify meshoptimizer)

add_executable(test_refusals refusals.cpp "${PROJECT_SOURCE_DIR}/src/io/exr/without_exr.cpp"
                             "${PROJECT_SOURCE_DIR}/src/io/simplify/without_simplify.cpp")
elevation_own_target(test_refusals)
elevation_batch_sources(test_refusals 3)
target_compile_definitions(test_refusals PRIVATE ELEVATION_IO_BUILDING)
target_include_directories(test_refusals PRIVATE "${PROJECT_SOURCE_DIR}/src/io/include")
target_link_libraries(test_refusals PRIVATE elevation::elevation elevation_unoptimised)
add_test(NAME refusals COMMAND test_refusals)
