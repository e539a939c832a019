#pragma once

// A job is a plain struct in `elevation::detail` that holds the checked arguments of one kernel. Two overloads run it:
// `run_scalar(job)` beside the struct, and `run_vector(job)` in a `*_kernel.hpp`. Results go through its pointers.

#include <elevation/core/backend.hpp>

namespace elevation::detail {

/// `run_vector`, as compiled for one back end. `ELEVATION_KERNEL` defines it where the library dispatches.
template <Backend, class Job>
void run_compiled(const Job& job);

/// A job whose main loops use no vector wider than 32 bytes says `is_narrow`. Where there are kernels for both, AVX2's
/// then serves AVX-512 too.
template <class Job>
concept NarrowJob = Job::is_narrow;

inline namespace ELEVATION_ISA {

template <class Job>
void dispatch([[maybe_unused]] Backend backend, const Job& job) {
#if defined(ELEVATION_DISPATCH_X86)
    constexpr Backend widest = NarrowJob<Job> ? Backend::avx2 : Backend::avx512;
    switch (backend) {
    case Backend::sse2: return run_compiled<Backend::sse2>(job);
    case Backend::avx2: return run_compiled<Backend::avx2>(job);
    case Backend::avx512: return run_compiled<widest>(job);
    default: break;
    }
#elif defined(ELEVATION_KERNELS_APART) && defined(ELEVATION_NATIVE)
    if (backend != Backend::scalar) {
        return run_compiled<Backend::ELEVATION_NATIVE>(job);
    }
#elif defined(ELEVATION_NATIVE)
    if (backend != Backend::scalar) {
        return run_vector(job);
    }
#endif
    run_scalar(job);
}

} // namespace ELEVATION_ISA
} // namespace elevation::detail
