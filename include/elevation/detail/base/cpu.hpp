#pragma once

// Asks an x86-64 CPU for everything that the flags in cmake/backends.cmake let the compiler use.

#include <elevation/core/backend.hpp>
#include <elevation/detail/base/arithmetic.hpp>

#if defined(_MSC_VER)
#include <intrin.h>
#else
#include <cpuid.h>
#endif

namespace elevation::detail::inline ELEVATION_ISA {

struct CpuidLeaf {
    std::uint32_t eax = 0;
    std::uint32_t ebx = 0;
    std::uint32_t ecx = 0;
    std::uint32_t edx = 0;
};

inline CpuidLeaf read_cpuid(std::uint32_t number) {
    CpuidLeaf leaf;
#if defined(_MSC_VER)
    std::array<int, 4> registers{};
    __cpuidex(registers.data(), static_cast<int>(number), 0);
    leaf = detail::same_bits<CpuidLeaf>(registers);
#else
    __cpuid_count(number, 0, leaf.eax, leaf.ebx, leaf.ecx, leaf.edx);
#endif
    return leaf;
}

/// The registers that the operating system saves when it switches threads.
inline std::uint32_t saved_registers() {
#if defined(_MSC_VER)
    return static_cast<std::uint32_t>(_xgetbv(0));
#else
    std::uint32_t low = 0;
    std::uint32_t high = 0;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
#endif
}

/// Skylake, Cascade Lake or Cooper Lake with AVX-512, by leaf 0 and by `eax` of leaf 1: Intel's family 6, model 0x55.
inline bool is_skylake_server(CpuidLeaf maker, std::uint32_t signature) {
    constexpr std::uint32_t family_and_model = 0x0FFF0FF0;
    const bool is_genuine_intel = maker.ebx == 0x756E6547 && maker.edx == 0x49656E69 && maker.ecx == 0x6C65746E;
    return is_genuine_intel && (signature & family_and_model) == 0x50650;
}

inline Backend widest_x86_backend() {
    constexpr std::uint32_t fma_popcnt_osxsave_avx = 1U << 12U | 1U << 23U | 1U << 27U | 1U << 28U;
    constexpr std::uint32_t bmi1_avx2_bmi2 = 1U << 3U | 1U << 5U | 1U << 8U;
    constexpr std::uint32_t avx512_f_dq_cd_bw_vl = 1U << 16U | 1U << 17U | 1U << 28U | 1U << 30U | 1U << 31U;
    constexpr std::uint32_t ymm_state = 0x06;
    constexpr std::uint32_t zmm_state = 0xE6;
    const auto has = [](std::uint32_t bits, std::uint32_t wanted) { return (bits & wanted) == wanted; };

    if (read_cpuid(0).eax < 7 || !has(read_cpuid(1).ecx, fma_popcnt_osxsave_avx)) {
        return Backend::sse2;
    }
    const std::uint32_t extensions = read_cpuid(7).ebx;
    const std::uint32_t saved = saved_registers();
    if (!has(extensions, bmi1_avx2_bmi2) || !has(saved, ymm_state)) {
        return Backend::sse2;
    }
    return has(extensions, avx512_f_dq_cd_bw_vl) && has(saved, zmm_state) ? Backend::avx512 : Backend::avx2;
}

} // namespace elevation::detail::inline ELEVATION_ISA
