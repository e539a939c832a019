# One libFuzzer program for each file, named fuzz_<file>. `./dev fuzz` builds and runs them all.
if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    message(FATAL_ERROR "ELEVATION_FUZZ needs Clang, for libFuzzer")
endif()
find_package(ZLIB REQUIRED)

target_compile_options(elevation PRIVATE -fsanitize=fuzzer-no-link)
target_compile_options(elevation_io PRIVATE -fsanitize=fuzzer-no-link)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_executable(fuzz_${name} "${source}")
    elevation_own_target(fuzz_${name})
    target_link_libraries(fuzz_${name} PRIVATE elevation::io ZLIB::ZLIB)
    target_compile_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()
