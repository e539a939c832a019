#pragma once

// Stand-ins for std::min and its kin, which an engine's macros would break and a kernel would share between
// instruction sets.

#include <elevation/detail/base/std_basic.hpp>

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

// The same for SIMD batches. They stand here, and find xsimd through their arguments, so that a template that serves
// both scalars and batches may be defined before xsimd is included.
template <class T>
concept SimdBatch = std::is_class_v<typename T::arch_type>;

#include <elevation/detail/base/hide_macros.hpp>

template <SimdBatch T>
[[nodiscard]] ELEVATION_INLINE T smaller(T a, T b) {
    return min(a, b);
}

template <SimdBatch T>
[[nodiscard]] ELEVATION_INLINE T larger(T a, T b) {
    return max(a, b);
}

#include <elevation/detail/base/restore_macros.hpp>

template <class T>
[[nodiscard]] ELEVATION_INLINE constexpr T clamped(T value, T low, T high) {
    return smaller(larger(value, low), high);
}

template <Number T>
[[nodiscard]] ELEVATION_INLINE constexpr T magnitude(T value) {
    return value < 0 ? -value : value;
}

/// `std::bit_cast`, which Emscripten's standard library lacks.
template <class To, class From>
[[nodiscard]] ELEVATION_INLINE constexpr To same_bits(const From& from) {
    return __builtin_bit_cast(To, from);
}

/// `count` divided by `step`, rounded up. Neither is negative.
template <Number T>
[[nodiscard]] ELEVATION_INLINE constexpr T divide_up(T count, T step) {
    return (count + step - 1) / step;
}

/// Rounds down. `divisor` is above 0.
[[nodiscard]] ELEVATION_INLINE constexpr std::int64_t divide_down(std::int64_t value, std::int64_t divisor) {
    return value / divisor - (value % divisor < 0 ? 1 : 0);
}

/// Halves round up.
[[nodiscard]] ELEVATION_INLINE constexpr std::int64_t divide_nearest(std::int64_t value, std::int64_t divisor) {
    return divide_down(2 * value + divisor, 2 * divisor);
}

template <Number T>
[[nodiscard]] ELEVATION_INLINE constexpr T round_up(T count, T step) {
    return divide_up(count, step) * step;
}

[[nodiscard]] ELEVATION_INLINE constexpr std::int32_t saturate_int32(std::int64_t value) {
    return static_cast<std::int32_t>(clamped<std::int64_t>(value, INT32_MIN, INT32_MAX));
}

} // namespace elevation::detail
