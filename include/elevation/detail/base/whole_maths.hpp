#pragma once

// Roots and logarithms of whole numbers, without floats.

#include <elevation/detail/base/std_api.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// The square root, rounded down, of a value from 0 to 2⁶² − 1.
[[nodiscard]] inline std::int32_t whole_root(std::int64_t value) {
    std::int64_t root = 0;
    for (std::int64_t bit = std::int64_t{1} << 30; bit != 0; bit >>= 1) {
        root += (root + bit) * (root + bit) <= value ? bit : 0;
    }
    return static_cast<std::int32_t>(root);
}

/// What doubling a number adds to its logarithm, and the rough logarithm of 1.
inline constexpr std::int32_t octave = 1 << 23;
inline constexpr std::int32_t rough_log_of_one = 127 * octave;

/// Mitchell's binary logarithm (1962): the place of the top bit, with the lower bits as the fraction. It is exact at
/// powers of two, and at most 0.086 octave low between them. `value` is below 2²⁴, and 0 gives 0.
[[nodiscard]] ELEVATION_INLINE std::int32_t rough_log(std::int32_t value) {
    const std::int32_t top = 31 - std::countl_zero(static_cast<std::uint32_t>(value) | 1U);
    return value == 0 ? 0 : rough_log_of_one + (top - 1) * octave + (value << (23 - top));
}

/// Its inverse, rounded down. `log` is from 0 to that of 2²⁴ − 1.
[[nodiscard]] ELEVATION_INLINE std::int32_t rough_exp(std::int32_t log) {
    return log < rough_log_of_one ? 0 : ((log & (octave - 1)) | octave) >> (150 - (log >> 23));
}

/// The true binary logarithm of a value above 0, in octaves from 0.
[[nodiscard]] inline std::int32_t fine_log(std::uint64_t value) {
    const int zeros = std::countl_zero(value);
    std::int32_t log = (63 - zeros) * octave;
    std::uint64_t fraction = value << zeros >> 32U; // From 1 to 2, with 31 bits below the point.
    for (std::int32_t bit = octave / 2; bit != 0; bit /= 2) {
        fraction = fraction * fraction >> 31U;
        if (fraction >> 32U != 0) {
            fraction >>= 1U;
            log += bit;
        }
    }
    return log;
}

} // namespace elevation::detail::inline ELEVATION_ISA
