file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(elevation_test_support STATIC ${support_sources})
elevation_own_target(elevation_test_support)
target_include_directories(elevation_test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(elevation_test_support PUBLIC elevation::io fmt::fmt Catch2::Catch2WithMain)
set_source_files_properties(support/files.cpp PROPERTIES COMPILE_DEFINITIONS
    "ELEVATION_DATA_DIR=\"${ELEVATION_DATA_DIR}\";ELEVATION_FIXTURE_DIR=\"${CMAKE_CURRENT_SOURCE_DIR}/fixtures\"")
if(NOT MSVC)
    # Tests take longer to optimise than to run.
    target_compile_options(elevation_test_support PUBLIC $<$<CONFIG:Release>:-O0>)
endif()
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
foreach(area IN ITEMS core tiers surface survey edit generate formats world io cli)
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

# These tests pack their own Warcraft III maps.
target_include_directories(test_io SYSTEM PRIVATE "${ELEVATION_STORM_INCLUDE_DIR}")
target_link_libraries(test_io PRIVATE "${ELEVATION_STORM_LIBRARY}")

add_subdirectory(bullet)
if(TARGET test_cli)
    add_dependencies(test_cli elevation_cli)
    set_source_files_properties(cli/program.cpp PROPERTIES COMPILE_DEFINITIONS
                                "ELEVATION_PROGRAM=\"$<TARGET_FILE:elevation_cli>\"")
endif()

if(TARGET elevation_c)
    add_subdirectory(c_api)
endif()
add_subdirectory(portability)
if(NOT CMAKE_CXX_FLAGS MATCHES "sanitize") # These test that things compile.
    add_subdirectory(docs)
    add_subdirectory(generate/float_flags)
    add_subdirectory(header_only)
endif()

if(ELEVATION_TARGET_X86 AND CMAKE_NM AND CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CXX_FLAGS MATCHES "sanitize")
    foreach(backend IN ITEMS avx2 avx512)
        set(objects ${elevation_objects})
        list(FILTER objects INCLUDE REGEX "_${backend}>")
        add_test(NAME kernel_symbols_${backend}
                 COMMAND "${CMAKE_COMMAND}" "-DNM=${CMAKE_NM}" -DBACKEND=${backend}
                         "-DOBJECTS=${objects}"
                         -P "${CMAKE_CURRENT_SOURCE_DIR}/kernel_symbols.cmake")
    endforeach()
endif()
