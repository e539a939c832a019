#pragma once

#include <elevation/core/geometry.hpp>
#include <elevation/core/missing.hpp>
#include <elevation/detail/base/std_impl.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

[[nodiscard]] ELEVATION_INLINE double longest_part(Vector3 vector) {
    return larger(larger(std::fabs(vector.x), std::fabs(vector.y)), std::fabs(vector.z));
}

/// The bits of a double without its sign. They order as its magnitude does, with NaN last, under any compiler flags.
[[nodiscard]] ELEVATION_INLINE constexpr std::uint64_t magnitude_bits(double value) {
    return same_bits<std::uint64_t>(value) << 1U;
}

/// Whether products of its parts are safe in floats as well as doubles. Then it also `points_somewhere`.
[[nodiscard]] ELEVATION_INLINE bool has_modest_length(Vector3 vector) {
    return magnitude_bits(dot(vector, vector)) - magnitude_bits(1e-12) < magnitude_bits(1e18) - magnitude_bits(1e-12);
}

/// Finite, and not zero. A length too small to divide by counts as zero.
[[nodiscard]] ELEVATION_INLINE bool points_somewhere(Vector3 vector) {
    return all_finite(vector.x, vector.y, vector.z) && longest_part(vector) > 1e-300;
}

/// A vector that `points_somewhere`, scaled to a length of one without overflowing on the way.
[[nodiscard]] inline Vector3 unit_length(Vector3 vector) {
    int exponent = 0;
    static_cast<void>(std::frexp(longest_part(vector), &exponent));
    const Vector3 scaled{std::ldexp(vector.x, -exponent), std::ldexp(vector.y, -exponent),
                         std::ldexp(vector.z, -exponent)};
    return scaled * (1 / std::sqrt(dot(scaled, scaled)));
}

} // namespace elevation::detail::inline ELEVATION_ISA
