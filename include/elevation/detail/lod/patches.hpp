#pragma once

// What is the same wherever one static patch is drawn many times: over a map, and over a world.

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/std_impl.hpp>
#include <elevation/surface/frustum.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

inline Status require_patch_quads(std::int32_t quads, std::int32_t least, std::int32_t most) {
    ELEVATION_TRY(require_in_range("patch_quads", quads, least, most));
    if (!std::has_single_bit(static_cast<std::uint32_t>(quads))) {
        return Error{ErrorCode::invalid_argument, "patch_quads is ", quads, ", and must be a power of two"};
    }
    return {};
}

inline Status require_frustum(const Frustum& frustum) {
    for (const HalfSpace& side : frustum.sides) {
        if (!all_finite(side.normal.x, side.normal.y, side.normal.z, side.offset)) {
            return Error{ErrorCode::invalid_argument, "a side of the frustum is not finite"};
        }
    }
    return {};
}

/// `select_into(patches)` writes as many as fit and counts them all. `out` is written only if it is long enough.
template <class Patch, class Select>
Result<std::size_t> select_patches(std::span<Patch> out, std::size_t most, Select select_into) {
    if (const std::size_t needed = out.size() < most ? select_into(std::span<Patch>{}) : 0; needed > out.size()) {
        return Error{ErrorCode::size_mismatch, "out has room for ", out.size(), " patches, and the view has ", needed};
    }
    return select_into(out);
}

/// How far an odd vertex has slid towards the even one, from 0 to 1.
inline double morph_at(double distance, float start, float end) {
    return end <= start ? 0 : clamped((distance - start) / (end - start), 0.0, 1.0);
}

/// A point of the map, at the height that a texture with linear filtering and clamped edges gives there.
inline Point3 filtered_point(const Surface& surface, double x, double y) {
    const CornerGrid<const float> heights = surface.smooth;
    if (heights.empty() || !all_finite(x, y)) {
        return {x, y, missing_height};
    }
    Point3 point{clamped<double>(x, 0, heights.width() - 1), clamped<double>(y, 0, heights.height() - 1), 0};
    const Corner base{static_cast<std::int32_t>(point.x), static_cast<std::int32_t>(point.y)};
    for (const Corner corner : {base, {base.x + 1, base.y}, {base.x, base.y + 1}, {base.x + 1, base.y + 1}}) {
        const double weight = (1 - magnitude(point.x - corner.x)) * (1 - magnitude(point.y - corner.y));
        if (weight > 0) {
            if (is_missing(heights[corner])) {
                return {point.x, point.y, missing_height};
            }
            point.z += weight * heights[corner] * surface.smooth_scale;
        }
    }
    return point;
}

} // namespace elevation::detail::inline ELEVATION_ISA
