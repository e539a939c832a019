#pragma once

// Checks on the frames, directions and outputs that calls on a surface take.

#include <elevation/core/frame.hpp>
#include <elevation/core/missing.hpp>
#include <elevation/core/validate.hpp>
#include <elevation/detail/base/std_impl.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// Beyond this many tiles, a double is too coarse to aim with.
inline constexpr double farthest_coordinate = 1e9;

/// For an output that has one value for each of the input's.
[[nodiscard]] inline Status require_one_each(std::size_t outputs, const char* input, std::size_t inputs) {
    if (outputs != inputs) {
        return Error{ErrorCode::size_mismatch, "out holds ", outputs, " values, and ", input, " holds ", inputs};
    }
    return {};
}

/// For an output that may be longer than it has to be.
[[nodiscard]] inline Status require_room_for(const char* name, std::size_t length, std::uint64_t needed) {
    if (length < needed) {
        return Error{ErrorCode::size_mismatch, name, " has room for ", length, " values, and needs it for ", needed};
    }
    return {};
}

inline Status require_sound_frame(const Frame& frame) {
    for (const double coordinate : {frame.origin.x, frame.origin.y, frame.origin.z}) {
        ELEVATION_TRY(require_finite("frame.origin", coordinate));
    }
    return require_positive("frame.tile_size", frame.tile_size);
}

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
