#pragma once

/// How the library is built into a program. With no macro defined it is header-only.
///
/// - `ELEVATION_DECLARATIONS_ONLY`: the headers declare, and something else is linked. `elevation::elevation` sets it.
/// - `ELEVATION_IMPLEMENTATION`: this file holds the definitions for those that only declare.
/// - `ELEVATION_SCALAR_ONLY`: leave out xsimd and the vector kernels.
/// - `ELEVATION_DISPATCH`: in the single header's implementation file, choose SSE2, AVX2 or AVX-512 at run time.
/// - `ELEVATION_MIXED_FLAGS`: under clang-cl, let header-only files for different instruction sets be linked together.
///
/// Those five, the version below and `ELEVATION_TRY` are API. Every other macro is the library's own, and may change.

#define ELEVATION_VERSION_MAJOR 0
#define ELEVATION_VERSION_MINOR 1
#define ELEVATION_VERSION_PATCH 0
#define ELEVATION_VERSION "0.1.0"

#if defined(ELEVATION_DISPATCH) && !defined(ELEVATION_DECLARATIONS_ONLY) && !defined(ELEVATION_IMPLEMENTATION)
#error "ELEVATION_DISPATCH needs ELEVATION_DECLARATIONS_ONLY in every file, and ELEVATION_IMPLEMENTATION in one"
#elif defined(ELEVATION_DISPATCH) && defined(ELEVATION_IMPLEMENTATION) && !defined(ELEVATION_SINGLE_HEADER)
#error "ELEVATION_DISPATCH needs the single header (./dev single). The CMake target elevation::elevation dispatches too"
#endif

// ELEVATION_ISA names the instruction set of this translation unit, and goes into the symbol of everything that a
// kernel or its caller defines inline. Two files built with different flags so never share a definition.
// ELEVATION_NATIVE is the back end that those flags allow. The build sets both for the kernels that it dispatches to.
#if defined(ELEVATION_ISA)
#elif defined(ELEVATION_SCALAR_ONLY)
#define ELEVATION_ISA isa_plain
#elif defined(__AVX512BW__) && defined(__AVX512DQ__) && defined(__AVX512VL__)
#define ELEVATION_ISA isa_avx512
#define ELEVATION_NATIVE avx512
#elif defined(__AVX2__) && (defined(__FMA__) || defined(_MSC_VER))
#define ELEVATION_ISA isa_avx2
#define ELEVATION_NATIVE avx2
#elif defined(__AVX2__)
#define ELEVATION_ISA isa_avx2_unfused
#define ELEVATION_NATIVE avx2
#elif defined(__AVX__)
#define ELEVATION_ISA isa_avx
#define ELEVATION_NATIVE sse2
#elif defined(__SSE4_1__)
#define ELEVATION_ISA isa_sse4
#define ELEVATION_NATIVE sse2
#elif defined(__SSE2__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define ELEVATION_ISA isa_sse2
#define ELEVATION_NATIVE sse2
#elif defined(__aarch64__) || defined(_M_ARM64)
#define ELEVATION_ISA isa_neon
#define ELEVATION_NATIVE neon
#elif defined(__wasm_simd128__)
#define ELEVATION_ISA isa_wasm
#define ELEVATION_NATIVE wasm
#else
#define ELEVATION_ISA isa_plain
#endif

#define ELEVATION_QUOTE_TOKENS(tokens) #tokens
#define ELEVATION_QUOTE(tokens) ELEVATION_QUOTE_TOKENS(tokens)

// ELEVATION_INLINE marks a small function that a kernel may call.
#if defined(__GNUC__) || defined(__clang__)
#define ELEVATION_INLINE __attribute__((always_inline)) inline
#define ELEVATION_NOINLINE __attribute__((noinline))
#else
#define ELEVATION_INLINE __forceinline
#define ELEVATION_NOINLINE __declspec(noinline)
#endif

// ELEVATION_PER_ISA keeps an inline function outside that namespace from being shared. Microsoft's ABI has no tags, so
// there Clang gives each file its own copy.
#if defined(_MSC_VER) && defined(__clang__)
#define ELEVATION_PER_ISA __attribute__((internal_linkage))
#elif defined(__GNUC__) || defined(__clang__)
#define ELEVATION_PER_ISA __attribute__((abi_tag(ELEVATION_QUOTE(ELEVATION_ISA))))
#else
#define ELEVATION_PER_ISA
#endif

// ELEVATION_API marks a function that a header declares and its `.ipp` file defines.
#if !defined(ELEVATION_DECLARATIONS_ONLY) && !defined(ELEVATION_IMPLEMENTATION)
#define ELEVATION_API ELEVATION_PER_ISA inline
#elif defined(ELEVATION_SHARED) && defined(_WIN32) && defined(ELEVATION_BUILDING)
#define ELEVATION_API __declspec(dllexport)
#elif defined(ELEVATION_SHARED) && defined(_WIN32)
#define ELEVATION_API __declspec(dllimport)
#elif defined(ELEVATION_SHARED)
#define ELEVATION_API __attribute__((visibility("default")))
#else
#define ELEVATION_API
#endif

// Files still share the members of containers, and under MSVC all that is marked above. So Microsoft's linker is told
// to refuse a program whose files would define them for different instruction sets.
#if defined(_MSC_VER) && !(defined(__clang__) && defined(ELEVATION_MIXED_FLAGS))
#if !defined(ELEVATION_DECLARATIONS_ONLY) && !defined(ELEVATION_IMPLEMENTATION)
#pragma detect_mismatch("elevation_instruction_set", ELEVATION_QUOTE(ELEVATION_ISA))
#elif !defined(__clang__)
#pragma detect_mismatch("elevation_instruction_set", "ELEVATION_DECLARATIONS_ONLY")
#endif
#endif

// Whether a header brings its `.ipp` file along.
#if defined(ELEVATION_IMPLEMENTATION) || !defined(ELEVATION_DECLARATIONS_ONLY)
#define ELEVATION_WITH_DEFINITIONS 1
#else
#define ELEVATION_WITH_DEFINITIONS 0
#endif

// Whether an `.ipp` file brings its vector kernel along. The dispatching build compiles kernels apart instead.
#if defined(ELEVATION_NATIVE) && !defined(ELEVATION_KERNELS_APART)
#define ELEVATION_WITH_KERNELS 1
#else
#define ELEVATION_WITH_KERNELS 0
#endif
