#pragma once

#include <elevation/detail/base/arithmetic.hpp>
#include <elevation/detail/base/std_api.hpp>

namespace elevation {

/// The height of a sample that has none: a NaN. It acts as a hole.
inline constexpr float missing_height = detail::same_bits<float>(std::uint32_t{0x7FC00000});

/// True for NaN and the infinities. It reads the bits, so unlike `std::isnan` it survives `-ffast-math`.
[[nodiscard]] ELEVATION_INLINE constexpr bool is_missing(float value) {
    constexpr std::uint32_t exponent = 0x7F800000;
    return (detail::same_bits<std::uint32_t>(value) & exponent) == exponent;
}

[[nodiscard]] ELEVATION_INLINE constexpr bool is_missing(double value) {
    constexpr std::uint64_t exponent = 0x7FF0000000000000;
    return (detail::same_bits<std::uint64_t>(value) & exponent) == exponent;
}

namespace detail {

template <class... Real>
[[nodiscard]] ELEVATION_INLINE constexpr bool all_finite(Real... values) {
    return !(is_missing(values) || ...);
}

} // namespace detail
} // namespace elevation
