# Sets elevation_backends to the instruction sets that the target CPU family may have, and says how to compile for each.
include(CheckCXXSourceCompiles)

function(elevation_target_has condition out)
    set(CMAKE_REQUIRED_QUIET ON)
    check_cxx_source_compiles("#if !(${condition})\n#error\n#endif\nint main() {}" ${out})
endfunction()

elevation_target_has("defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))" ELEVATION_TARGET_X86)
elevation_target_has("defined(__aarch64__) || defined(_M_ARM64)" ELEVATION_TARGET_NEON)
elevation_target_has("defined(__wasm_simd128__)" ELEVATION_TARGET_WASM)

set(elevation_backends "")
set(elevation_feature_definitions "")
set(elevation_build_definitions ELEVATION_BUILDING ELEVATION_KERNELS_APART)
list(LENGTH CMAKE_OSX_ARCHITECTURES elevation_apple_slices)
if(elevation_apple_slices GREATER 1)
    # A universal binary compiles each file for several CPUs at once, so each slice takes its own baseline.
    set(elevation_build_definitions ELEVATION_BUILDING)
elseif(ELEVATION_TARGET_X86)
    set(elevation_backends sse2 avx2 avx512)
    set(elevation_feature_definitions ELEVATION_DISPATCH_X86)
elseif(ELEVATION_TARGET_NEON)
    set(elevation_backends neon)
elseif(ELEVATION_TARGET_WASM)
    set(elevation_backends wasm)
else()
    list(APPEND elevation_build_definitions ELEVATION_SCALAR_ONLY)
endif()

# Kernels are most of a first run's work, so it compiles only those of the CPU that it is built on.
if(ELEVATION_DEMO_ONLY AND elevation_feature_definitions AND NOT CMAKE_CROSSCOMPILING)
    try_run(widest compiled SOURCE_FROM_CONTENT widest.cpp "#define ELEVATION_DECLARATIONS_ONLY
#include <elevation/detail/base/cpu.hpp>
int main() { return static_cast<int>(elevation::detail::widest_x86_backend()); }\n"
            NO_CACHE CXX_STANDARD 20 CMAKE_FLAGS "-DINCLUDE_DIRECTORIES=${PROJECT_SOURCE_DIR}/include")
    if(compiled)
        math(EXPR widest "${widest} - 1")
        list(GET elevation_backends ${widest} elevation_backends)
        set(elevation_feature_definitions ELEVATION_ISA=isa_sse2 ELEVATION_NATIVE=${elevation_backends})
    endif()
endif()

# detail/base/cpu.hpp asks the CPU for exactly these. Under clang-cl, /arch would allow more.
if(CMAKE_CXX_COMPILER_ID STREQUAL "MSVC")
    set(elevation_flags_avx2 /arch:AVX2)
    set(elevation_flags_avx512 /arch:AVX512)
else()
    set(elevation_flags_avx2 -mavx2 -mfma -mbmi -mbmi2 -mpopcnt)
    if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        # GCC spills wide vectors to a stack that Windows aligns to 16 bytes only.
        list(APPEND elevation_flags_avx2 -Wa,-muse-unaligned-vector-move)
    endif()
    set(elevation_flags_avx512 ${elevation_flags_avx2} -mavx512f -mavx512cd -mavx512dq -mavx512bw -mavx512vl)
endif()

if(MSVC)
    # Kernels are optimised in every build, which /RTC forbids. The change stays within this project.
    string(REGEX REPLACE "[-/]RTC[1csu]+" "" CMAKE_CXX_FLAGS_DEBUG "${CMAKE_CXX_FLAGS_DEBUG}")
    set(CMAKE_MSVC_RUNTIME_CHECKS "")
endif()

# Makes the object library `target` of kernels for one back end.
function(elevation_add_kernels target backend source)
    elevation_add_objects(${target} "${source}")
    target_link_libraries(${target} PRIVATE xsimd)
    target_compile_definitions(${target} PRIVATE ELEVATION_ISA=kernels_${backend} ELEVATION_NATIVE=${backend})
    if(ELEVATION_DISPATCH_X86 IN_LIST elevation_feature_definitions)
        target_compile_definitions(${target} PRIVATE ELEVATION_DISPATCH_X86)
    endif()
    target_compile_options(${target} PRIVATE ${elevation_flags_${backend}})
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND elevation_sanitized)
        # These checks pin every inlined vector temporary in memory, which makes GCC ten times slower on the kernels.
        target_compile_options(${target} PRIVATE -fno-sanitize-address-use-after-scope
                                                 -fno-sanitize=null,object-size,alignment)
    else()
        # Unoptimised, xsimd leaves calls to standard templates, which the linker would share between back ends.
        target_compile_options(${target} PRIVATE "$<$<NOT:$<CONFIG:Release>>:-O2;$<$<BOOL:${MSVC}>:-Ob2>>")
    endif()
endfunction()
