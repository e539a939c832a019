#pragma once

#include <elevation/core/result.hpp>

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

} // namespace elevation::detail::inline ELEVATION_ISA
