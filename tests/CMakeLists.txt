enable_language(C)
include(manual.cmake)

# A test that says why it cannot run here.
function(elevation_skip_test name reason)
    message(NOTICE "The test ${name} is skipped: ${reason}")
    add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" -E echo "skipped: ${reason}")
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "skipped")
endfunction()

# Tests take longer to optimise than to run.
add_library(elevation_unoptimised INTERFACE)
if(NOT MSVC)
    target_compile_options(elevation_unoptimised INTERFACE $<$<CONFIG:Release>:-O0>)
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(elevation_test_support STATIC ${support_sources})
elevation_own_target(elevation_test_support)
target_include_directories(elevation_test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(elevation_test_support PUBLIC elevation::io fmt::fmt Catch2::Catch2WithMain elevation_unoptimised)
set_source_files_properties(support/files.cpp PROPERTIES COMPILE_DEFINITIONS
    "ELEVATION_DATA_DIR=\"${ELEVATION_DATA_DIR}\";ELEVATION_FIXTURE_DIR=\"${CMAKE_CURRENT_SOURCE_DIR}/fixtures\"")
if(LINUX)
    # conda-forge's Catch2 needs the newer libstdc++ that lies beside it, which the loader finds and the linker does not.
    target_link_options(elevation_test_support PUBLIC LINKER:--allow-shlib-undefined)
endif()

if(Catch2_DIR AND EXISTS "${Catch2_DIR}/Catch.cmake")
    include("${Catch2_DIR}/Catch.cmake")
else()
    include("${catch2_SOURCE_DIR}/extras/Catch.cmake")
endif()

# One program for each folder, named test_<folder>.
foreach(area IN ITEMS core tiers surface move tactics survey edit water generate formats render underground city live world io cli)
    file(GLOB sources CONFIGURE_DEPENDS ${area}/*.cpp)
    if(NOT sources OR (area STREQUAL "cli" AND NOT TARGET elevation_cli))
        continue()
    endif()
    add_executable(test_${area} ${sources})
    elevation_own_target(test_${area})
    elevation_batch_sources(test_${area} 4)
    target_link_libraries(test_${area} PRIVATE elevation_test_support)
    catch_discover_tests(test_${area} TEST_PREFIX "${area}: " DISCOVERY_MODE PRE_TEST)
endforeach()

find_package(Threads REQUIRED)
target_link_libraries(test_water PRIVATE Threads::Threads)

# These tests pack their own Warcraft III maps.
target_link_libraries(test_io PRIVATE elevation_storm)

add_subdirectory(bullet)
add_subdirectory(optional)
add_subdirectory(without_proj)
if(TARGET test_cli)
    add_dependencies(test_cli elevation_cli)
    set_source_files_properties(cli/program.cpp PROPERTIES COMPILE_DEFINITIONS
                                "ELEVATION_PROGRAM=\"$<TARGET_FILE:elevation_cli>\"")
endif()

if(TARGET elevation_c)
    add_subdirectory(c_api)
endif()
if(TARGET elevation_gpu)
    add_subdirectory(gpu)
endif()
add_subdirectory(portability)
add_test(NAME source_shape COMMAND "${CMAKE_COMMAND}" -P "${CMAKE_CURRENT_SOURCE_DIR}/source_shape.cmake")
add_test(NAME manual_links COMMAND "${CMAKE_COMMAND}" -P "${CMAKE_CURRENT_SOURCE_DIR}/manual_links.cmake")
if(NOT elevation_sanitized) # These test that things compile.
    elevation_test_manual(docs "${PROJECT_SOURCE_DIR}")
    add_subdirectory(released)
    add_subdirectory(generate/float_flags)
    add_subdirectory(header_only)
endif()

if(ELEVATION_TARGET_X86 AND CMAKE_NM AND CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT elevation_sanitized)
    foreach(backend IN ITEMS avx2 avx512)
        set(objects ${elevation_objects})
        list(FILTER objects INCLUDE REGEX "_${backend}>")
        add_test(NAME kernel_symbols_${backend}
                 COMMAND "${CMAKE_COMMAND}" "-DNM=${CMAKE_NM}" -DBACKEND=${backend}
                         "-DOBJECTS=${objects}"
                         -P "${CMAKE_CURRENT_SOURCE_DIR}/kernel_symbols.cmake")
    endforeach()
endif()
