#pragma once

// What every kernel starts from: xsimd, fixed to this translation unit's instruction set, and the primitives it lacks.
// A kernel calls only xsimd, ELEVATION_INLINE functions and its own namespace, so that no code built with its flags
// can stand in for another file's. The test `kernel_symbols` holds it to that.

#include <elevation/detail/base/arithmetic.hpp>
#include <elevation/detail/base/bits.hpp>
#include <elevation/detail/base/dispatch.hpp>
#include <elevation/detail/base/std_impl.hpp>

#include <elevation/detail/base/hide_macros.hpp>

// GCC 12 takes the deliberately undefined operand inside its own AVX-512 intrinsics for a mistake.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#include <xsimd/xsimd.hpp>

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif

// The width of this back end's vectors if they are x86 ones, and otherwise 0. Choose intrinsics by this, never by the
// compiler's macros: under -march=native those describe the machine, whichever back end is being compiled.
#define ELEVATION_X86_BITS ELEVATION_X86_BITS_OF(ELEVATION_NATIVE)
#define ELEVATION_X86_BITS_OF(backend) ELEVATION_X86_BITS_NAMED(backend)
#define ELEVATION_X86_BITS_NAMED(backend) ELEVATION_X86_BITS_##backend
#define ELEVATION_X86_BITS_sse2 128
#define ELEVATION_X86_BITS_avx2 256
#define ELEVATION_X86_BITS_avx512 512
#define ELEVATION_X86_BITS_neon 0
#define ELEVATION_X86_BITS_wasm 0

namespace elevation::detail::inline ELEVATION_ISA {

inline constexpr Backend native_backend = Backend::ELEVATION_NATIVE;

// clang-format off
template <Backend> struct ArchOf;
template <> struct ArchOf<Backend::sse2> { using type = xsimd::sse2; };
template <> struct ArchOf<Backend::avx512> { using type = xsimd::avx512bw; };
template <> struct ArchOf<Backend::neon> { using type = xsimd::neon64; };
template <> struct ArchOf<Backend::wasm> { using type = xsimd::wasm; };
template <> struct ArchOf<Backend::avx2> {
    using type = std::conditional_t<XSIMD_WITH_FMA3_AVX2, xsimd::fma3<xsimd::avx2>, xsimd::avx2>;
};
// clang-format on

using Arch = ArchOf<native_backend>::type;

template <class T>
using Batch = xsimd::batch<T, Arch>;

template <class T>
using Mask = xsimd::batch_bool<T, Arch>;

template <class T>
inline constexpr std::int32_t lanes = static_cast<std::int32_t>(Batch<T>::size);

template <class T>
[[nodiscard]] ELEVATION_INLINE Batch<T> load(const T* from) {
    return Batch<T>::load_unaligned(from);
}

template <class T>
ELEVATION_INLINE void store(T* to, Batch<T> values) {
    values.store_unaligned(to);
}

/// A bit for each byte of `count` lanes, which are fewer than all.
template <class T>
[[nodiscard]] ELEVATION_INLINE std::uint64_t bytes_of_first(std::int32_t count) {
    return (std::uint64_t{1} << (static_cast<std::size_t>(count) * sizeof(T))) - 1;
}

/// The first `count` lanes, with `rest` in the others. Nothing beyond them is read: a user's row may end a page.
template <class T>
[[nodiscard]] ELEVATION_INLINE Batch<T> load_first(const T* from, std::int32_t count, T rest = T{}) {
    if (count >= lanes<T>) {
        return load(from);
    }
#if ELEVATION_X86_BITS == 512
    const Batch<std::uint8_t> others = xsimd::bitwise_cast<std::uint8_t>(Batch<T>{rest});
    return xsimd::bitwise_cast<T>(Batch<std::uint8_t>{_mm512_mask_loadu_epi8(others, bytes_of_first<T>(count), from)});
#else
    T staged[Batch<T>::size];
    store(staged, Batch<T>{rest});
    std::memcpy(staged, from, static_cast<std::size_t>(count) * sizeof(T));
    return load(staged);
#endif
}

template <class T>
ELEVATION_INLINE void store_first(T* to, Batch<T> values, std::int32_t count) {
    if (count >= lanes<T>) {
        return store(to, values);
    }
#if ELEVATION_X86_BITS == 512
    _mm512_mask_storeu_epi8(to, bytes_of_first<T>(count), xsimd::bitwise_cast<std::uint8_t>(values));
#else
    T staged[Batch<T>::size];
    store(staged, values);
    std::memcpy(to, staged, static_cast<std::size_t>(count) * sizeof(T));
#endif
}

/// 0, 1, 2 and so on, from the start of the vector numbered `vector`. They end at 15.
[[nodiscard]] ELEVATION_INLINE Batch<std::int32_t> lane_numbers(std::int32_t vector = 0) {
    static constexpr std::int32_t numbers[16]{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load(numbers + vector * lanes<std::int32_t>);
}

/// Starts to bring a cache line in, where the compiler can ask for that.
ELEVATION_INLINE void fetch_early([[maybe_unused]] const void* address) {
#if defined(__GNUC__) || defined(__clang__)
    __builtin_prefetch(address);
#endif
}

/// Ends a job. GCC sometimes leaves this out, and the caller's SSE code then runs several times slower.
ELEVATION_INLINE void leave_vectors() {
#if ELEVATION_X86_BITS >= 256
    _mm256_zeroupper();
#endif
}

} // namespace elevation::detail::inline ELEVATION_ISA

#include <elevation/detail/base/restore_macros.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// The body of `run_compiled`.
template <class Job>
ELEVATION_INLINE void run_kernel([[maybe_unused]] const Job& job) {
#if defined(ELEVATION_DISPATCH_X86)
    constexpr bool is_called = native_backend != Backend::avx512 || !NarrowJob<Job>;
#else
    constexpr bool is_called = true;
#endif
    if constexpr (is_called) {
        run_vector(job);
        leave_vectors();
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA

// Stands before a short loop that GCC would leave rolled. Other compilers decide for themselves.
#if defined(__GNUC__) && !defined(__clang__)
#define ELEVATION_UNROLL(count) _Pragma(ELEVATION_QUOTE_TOKENS(GCC unroll count))
#else
#define ELEVATION_UNROLL(count)
#endif

// Ends a kernel's file, at global scope, once for each job that it runs. A job whose template arguments name the
// library's types goes by an alias. To dispatch, the single header has a definition of its own.
#if defined(ELEVATION_KERNEL)
#elif defined(ELEVATION_KERNELS_APART)
template <elevation::Backend, class Job>
void elevation::detail::run_compiled(const Job& job) {
    run_kernel(job);
}
#define ELEVATION_KERNEL(...)                                                                                          \
    template void elevation::detail::run_compiled<elevation::detail::native_backend>(                                  \
        const elevation::detail::__VA_ARGS__&)
#else
#define ELEVATION_KERNEL(...) static_assert(true)
#endif
