# The promise to users, as tests: code written against each release still compiles, loads and gives the same hashes.
# The code is the release's own, taken from git, so it cannot be edited to fit.
set(releases 9fc4678)

find_package(Git QUIET)
foreach(release IN LISTS releases)
    set(old "${CMAKE_CURRENT_BINARY_DIR}/${release}")
    if(NOT EXISTS "${old}/src/picture")
        execute_process(COMMAND "${GIT_EXECUTABLE}" archive -o "${old}.tar" ${release} README.md docs examples
                                src/c_api/include src/picture src/program tests/c_api tests/portability
                        WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" RESULT_VARIABLE failed ERROR_QUIET)
        if(failed)
            elevation_skip_test(released_${release} "git does not have commit ${release}")
            continue()
        endif()
        file(ARCHIVE_EXTRACT INPUT "${old}.tar" DESTINATION "${old}")
    endif()

    elevation_test_manual(released_${release}_manual "${old}")

    # Each says `using namespace elevation`, so a new name that is also one of theirs stops the build.
    file(GLOB examples "${old}/examples/*.cpp")
    add_library(released_${release}_examples OBJECT ${examples})
    target_include_directories(released_${release}_examples PRIVATE "${old}/src")
    target_link_libraries(released_${release}_examples PRIVATE elevation::io fmt::fmt elevation_unoptimised)

    add_executable(released_${release}_hashes "${old}/tests/portability/main.cpp")
    target_include_directories(released_${release}_hashes PRIVATE "${old}")
    target_link_libraries(released_${release}_hashes PRIVATE elevation::elevation elevation_unoptimised)
    add_test(NAME released_${release}_hashes COMMAND released_${release}_hashes)

    if(TARGET elevation_c) # Its own headers come first, so this calls today's library as an old binary would.
        add_executable(released_${release}_c "${old}/tests/c_api/c99_test.c")
        set_target_properties(released_${release}_c PROPERTIES LINKER_LANGUAGE CXX)
        target_include_directories(released_${release}_c BEFORE PRIVATE "${old}/src/c_api/include")
        target_link_libraries(released_${release}_c PRIVATE elevation::c)
        add_test(NAME released_${release}_c COMMAND released_${release}_c)
    endif()
endforeach()
