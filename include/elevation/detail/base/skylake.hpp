#pragma once

// On Intel's Skylake family, 512-bit instructions lower the clock and close one of the three vector ports. Calls that
// mix vectors with much other work lose more by that than they gain, so there they run their AVX2 kernels.

#include <elevation/core/workspace.hpp>

#if defined(ELEVATION_DISPATCH_X86)
#include <elevation/detail/base/cpu.hpp>
#endif

namespace elevation::detail::inline ELEVATION_ISA {

/// Whether this CPU is one, in a build that has AVX2 kernels beside its AVX-512 ones.
inline bool runs_on_skylake() {
#if defined(ELEVATION_DISPATCH_X86)
    static const bool is_one = is_skylake_server(read_cpuid(0), read_cpuid(1).eax);
    return is_one;
#else
    return false;
#endif
}

/// Holds a workspace to AVX2 while it lives. It covers the calls within a call, since the clock is slow to recover.
class Avx2OnSkylake {
public:
    explicit Avx2OnSkylake(Workspace& workspace, bool is_skylake = runs_on_skylake())
        : workspace_(workspace),
          narrowed_(is_skylake && workspace.backend() == Backend::avx512 && workspace.set_backend(Backend::avx2)) {}

    Avx2OnSkylake(const Avx2OnSkylake&) = delete;
    Avx2OnSkylake& operator=(const Avx2OnSkylake&) = delete;

    ~Avx2OnSkylake() {
        if (narrowed_) {
            static_cast<void>(workspace_.set_backend(Backend::avx512));
        }
    }

private:
    Workspace& workspace_;
    bool narrowed_;
};

} // namespace elevation::detail::inline ELEVATION_ISA
