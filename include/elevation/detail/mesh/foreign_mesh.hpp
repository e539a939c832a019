#pragma once

// What is needed of any mesh that a user brings.

#include <elevation/core/frame.hpp>
#include <elevation/core/result.hpp>
#include <elevation/detail/shape/arguments.hpp>

namespace elevation::detail::inline ELEVATION_ISA::foreign_mesh {

inline Status require_triangles(std::span<const Float3> positions, std::span<const std::uint32_t> indices) {
    if (indices.size() % 3 != 0) {
        return Error{ErrorCode::size_mismatch, "indices holds ", indices.size(), " values, and must hold whole threes"};
    }
    for (std::size_t i = 0; i < indices.size(); ++i) {
        if (indices[i] >= positions.size()) {
            return Error{ErrorCode::invalid_argument, "index ",         i,           " is ", indices[i],
                         ", and there are ",          positions.size(), " positions"};
        }
    }
    for (std::size_t i = 0; i < positions.size(); ++i) {
        if (!all_finite(positions[i].x, positions[i].y, positions[i].z)) {
            return Error{ErrorCode::invalid_argument, "position ", i, " is not finite"};
        }
    }
    return {};
}

constexpr Point3 point_of(Float3 position) { return {position.x, position.y, position.z}; }

/// Out of a triangle's front, and twice its area long.
constexpr Vector3 facing(const Frame& frame, Float3 a, Float3 b, Float3 c) {
    const bool is_reversed = (frame.handedness == Handedness::left) != frame.clockwise_fronts;
    return cross(point_of(b) - point_of(a), point_of(c) - point_of(a)) * (is_reversed ? -1 : 1);
}

} // namespace elevation::detail::inline ELEVATION_ISA::foreign_mesh
