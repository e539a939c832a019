# One test for CTest, since each process compiles the shaders again.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(test_gpu ${sources})
elevation_own_target(test_gpu)
elevation_batch_sources(test_gpu 8)
target_include_directories(test_gpu PRIVATE "${PROJECT_SOURCE_DIR}/src/programs")
target_compile_definitions(test_gpu PRIVATE "ELEVATION_PICTURE_DIR=\"${CMAKE_CURRENT_BINARY_DIR}\"")
target_link_libraries(test_gpu PRIVATE elevation::gpu elevation_test_support)
add_test(NAME gpu COMMAND test_gpu)
