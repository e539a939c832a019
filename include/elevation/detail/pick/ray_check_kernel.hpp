#pragma once

// Nearly all rays have six modest numbers and some slope, which the high words of their doubles show. The kernel keeps
// the range of each word, and leaves any batch with another kind of ray to the scalar code.

#include <elevation/detail/pick/pick_job.hpp>
#include <elevation/detail/simd/batch.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

inline void run_vector(const RayCheckJob& job) {
    using Wholes = Batch<std::int32_t>;
    constexpr std::size_t words = sizeof(Ray) / sizeof(std::int32_t);
    constexpr std::size_t rays_a_step = Wholes::size / 4;
    constexpr auto high_word = [](double value) { return static_cast<std::int32_t>(magnitude_bits(value) >> 33U); };
    Wholes most[3]{Wholes{0}, Wholes{0}, Wholes{0}};
    Wholes least[3]{Wholes{INT32_MAX}, Wholes{INT32_MAX}, Wholes{INT32_MAX}};
    std::size_t good = 0;
    for (; good + rays_a_step <= job.count; good += rays_a_step) {
        for (std::size_t i = 0; i < 3; ++i) {
            const Wholes bits = xsimd::bitwise_cast<std::int32_t>(
                                    load(reinterpret_cast<const std::uint8_t*>(job.rays + good) + i * sizeof(Wholes))) &
                                Wholes{INT32_MAX};
            most[i] = larger(most[i], bits);
            least[i] = smaller(least[i], bits);
        }
    }
    for (std::size_t word = 1; word < words * rays_a_step; word += 2) {
        const std::size_t batch = word / Wholes::size;
        const bool is_rise = word % words == words - 1;
        if (most[batch].get(word % Wholes::size) >= high_word(farthest_coordinate) ||
            (is_rise && least[batch].get(word % Wholes::size) <= high_word(1e-200))) {
            good = 0;
        }
    }
    run_scalar(RayCheckJob{job.rays + good, job.count - good, job.first_bad});
    *job.first_bad += good;
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(RayCheckJob);
