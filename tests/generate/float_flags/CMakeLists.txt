# A seed names one map whether or not the compiler fuses or reorders float operations. The generator's kernels have no
# floats, so these builds leave them out.
if(MSVC OR CMAKE_CROSSCOMPILING)
    return()
endif()

foreach(flag IN ITEMS -ffp-contract=off -ffp-contract=fast -ffast-math)
    string(MAKE_C_IDENTIFIER "generate${flag}" name)
    add_executable(test_${name} main.cpp)
    elevation_own_target(test_${name})
    target_link_libraries(test_${name} PRIVATE elevation::header_only)
    target_compile_definitions(test_${name} PRIVATE ELEVATION_SCALAR_ONLY)
    # The x86 baseline has no fused multiply-add to use.
    target_compile_options(test_${name} PRIVATE -O2 ${flag} $<$<BOOL:${ELEVATION_TARGET_X86}>:-march=native>)
    add_test(NAME ${name} COMMAND test_${name})
endforeach()
