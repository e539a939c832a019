#pragma once

#include <elevation/core/limits.hpp>
#include <elevation/core/missing.hpp>
#include <elevation/core/validate.hpp>

namespace elevation {
namespace detail {

ELEVATION_API Status require_map_size(Size size) { return admit({.max_side = max_side}, size.width, size.height, 0); }

ELEVATION_API Status require_shape(const char* name, Size size, std::ptrdiff_t stride, Size expected) {
    if (size.empty()) {
        return Error{ErrorCode::size_mismatch, name, " is absent, and must be ", expected};
    }
    if (size != expected) {
        return Error{ErrorCode::size_mismatch, name, " is ", size, ", and must be ", expected};
    }
    if (size.height > 1 && stride < size.width && stride > -size.width) {
        return Error{ErrorCode::size_mismatch,    name,      " has a stride of ", stride,
                     ", less than its width of ", size.width};
    }
    return {};
}

ELEVATION_API Status require_made(const char* type, Size size) {
    if (size.empty()) {
        return Error{ErrorCode::invalid_argument, "this ", type, " was moved from, or not made by ", type, "::create"};
    }
    return {};
}

ELEVATION_API Status require_finite(const char* name, double value) {
    if (is_missing(value)) {
        return Error{ErrorCode::invalid_argument, name, " is ", value, ", and must be a finite number"};
    }
    return {};
}

ELEVATION_API Status require_positive(const char* name, double value) {
    ELEVATION_TRY(require_finite(name, value));
    if (value <= 0) {
        return Error{ErrorCode::invalid_argument, name, " is ", value, ", and must be above 0"};
    }
    return {};
}

ELEVATION_API Status require_between(const char* name, double value, double low, double high) {
    if (is_missing(value) || value < low || value > high) {
        return Error{ErrorCode::invalid_argument, name, " is ", value, ", and must be from ", low, " to ", high};
    }
    return {};
}

ELEVATION_API Status require_in_range(const char* name, std::int64_t value, std::int64_t low, std::int64_t high) {
    if (value < low || value > high) {
        return Error{ErrorCode::invalid_argument, name, " is ", value, ", and must be from ", low, " to ", high};
    }
    return {};
}

} // namespace detail

ELEVATION_API Status validate(const Tiers& tiers) {
    ELEVATION_TRY(detail::require_map_size(tiers.size));
    ELEVATION_TRY(detail::allow_grid("level", tiers.level, tiers.size));
    ELEVATION_TRY(detail::allow_grid("ramp", tiers.ramp, tiers.size));
    ELEVATION_TRY(detail::allow_grid("blocked", tiers.blocked, tiers.size));
    ELEVATION_TRY(detail::allow_grid("sight_blockers", tiers.sight_blockers, tiers.size));
    return detail::allow_grid("unbuildable", tiers.unbuildable, tiers.size);
}

ELEVATION_API Status validate(const Surface& surface) {
    ELEVATION_TRY(validate(surface.tiers));
    ELEVATION_TRY(detail::allow_grid("smooth", surface.smooth, surface.size().corners()));
    ELEVATION_TRY(detail::allow_grid("centres", surface.centres, surface.size()));
    ELEVATION_TRY(detail::allow_grid("holes", surface.holes, surface.size()));
    ELEVATION_TRY(detail::require_positive("tier_height", surface.tier_height));
    return detail::require_positive("smooth_scale", surface.smooth_scale);
}

} // namespace elevation
