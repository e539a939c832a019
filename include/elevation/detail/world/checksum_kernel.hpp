#pragma once

// The checksum's 64 lanes are independent, so several vectors of them are in flight to hide the multiplications.

#include <elevation/detail/simd/batch.hpp>
#include <elevation/detail/world/checksum_job.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

inline void run_vector(const PageChecksumJob& job) {
    using Words = Batch<std::uint32_t>;
    constexpr std::size_t vectors = PageChecksumJob::lane_count / Words::size;
    Words sums[vectors];
    for (std::size_t i = 0; i < vectors; ++i) {
        sums[i] = load(job.sums + i * Words::size);
    }
    const auto* at = reinterpret_cast<const std::uint8_t*>(job.bytes);
    for (std::size_t stripe = 0; stripe < job.stripes; ++stripe, at += PageChecksumJob::stripe) {
        for (std::size_t i = 0; i < vectors; ++i) {
            const Words words = xsimd::bitwise_cast<std::uint32_t>(load(at + 4 * i * Words::size));
            const Words sum = sums[i] + words * Words{PageChecksumJob::prime2};
            sums[i] = ((sum << 13) | (sum >> 19)) * Words{PageChecksumJob::prime1};
        }
    }
    for (std::size_t i = 0; i < vectors; ++i) {
        store(job.sums + i * Words::size, sums[i]);
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(PageChecksumJob);
