#pragma once

#include <elevation/detail/base/bytes.hpp>

namespace elevation::detail {

/// The first stage of a page's checksum: the round of XXH32 (Yann Collet), run in 64 lanes where it has 4. Word `i`
/// goes to lane `i % 64`. XXH64 alone would take longer than the rest of loading a page.
struct PageChecksumJob {
    static constexpr std::size_t lane_count = 64;
    static constexpr std::size_t stripe = 4 * lane_count;
    static constexpr std::uint32_t prime1 = 0x9E3779B1U;
    static constexpr std::uint32_t prime2 = 0x85EBCA77U;

    const std::byte* bytes;
    std::size_t stripes;
    std::uint32_t* sums; ///< One a lane, in and out.
};

inline namespace ELEVATION_ISA {

inline void run_scalar(const PageChecksumJob& job) {
    std::array<std::uint32_t, PageChecksumJob::lane_count> sums{};
    std::copy_n(job.sums, sums.size(), sums.data());
    for (std::size_t stripe = 0; stripe < job.stripes; ++stripe) {
        for (std::size_t lane = 0; lane < sums.size(); ++lane) {
            const auto word = read_number<std::uint32_t>(job.bytes + stripe * PageChecksumJob::stripe + 4 * lane);
            sums[lane] = std::rotl(sums[lane] + word * PageChecksumJob::prime2, 13) * PageChecksumJob::prime1;
        }
    }
    std::copy_n(sums.data(), sums.size(), job.sums);
}

} // namespace ELEVATION_ISA
} // namespace elevation::detail
