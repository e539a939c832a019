#pragma once

// Stand-ins for std::min and its kin, which an engine's macros would break and a kernel would share between
// instruction sets.

#include <elevation/core/detail/std_basic.hpp>

namespace elevation::detail {

template <class T>
concept Number = std::is_arithmetic_v<T>;

template <class T>
concept Integer = std::is_integral_v<T>;

template <Number T>
[[nodiscard]] ELEVATION_INLINE constexpr T smaller(T a, T b) {
    return b < a ? b : a;
}

template <Number T>
[[nodiscard]] ELEVATION_INLINE constexpr T larger(T a, T b) {
    return a < b ? b : a;
}

template <Number T>
[[nodiscard]] ELEVATION_INLINE constexpr T clamped(T value, T low, T high) {
    return smaller(larger(value, low), high);
}

template <Number T>
[[nodiscard]] ELEVATION_INLINE constexpr T magnitude(T value) {
    return value < 0 ? -value : value;
}

/// `count` divided by `step`, rounded up. Neither is negative.
template <Number T>
[[nodiscard]] ELEVATION_INLINE constexpr T divide_up(T count, T step) {
    return (count + step - 1) / step;
}

template <Number T>
[[nodiscard]] ELEVATION_INLINE constexpr T round_up(T count, T step) {
    return divide_up(count, step) * step;
}

[[nodiscard]] ELEVATION_INLINE constexpr std::int32_t saturate_int32(std::int64_t value) {
    return static_cast<std::int32_t>(clamped<std::int64_t>(value, INT32_MIN, INT32_MAX));
}

} // namespace elevation::detail
