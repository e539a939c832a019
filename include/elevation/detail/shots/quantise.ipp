#pragma once

#include <elevation/core/missing.hpp>
#include <elevation/detail/base/checks.hpp>
#include <elevation/tactics/quantise.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::shots {

/// A double holds the product of two floats exactly, so no compiler's flags change the result.
inline double in_256ths(float height, float scale) { return double{height} * double{scale} * 256; }

/// Halves go away from 0. Twice the value is exact, where adding a half would round.
inline std::int32_t nearest_whole(double value) {
    const auto twice = static_cast<std::int32_t>(2 * value);
    return (twice + (twice < 0 ? -1 : 1)) / 2;
}

template <class At>
Status require_quantisable(const char* name, Grid<const float, At> heights, float scale, Rect area) {
    const Grid<const float, At> part = heights.window(area);
    for (std::int32_t y = 0; y < part.height(); ++y) {
        for (std::int32_t x = 0; x < part.width(); ++x) {
            if (const float height = part[{x, y}];
                !is_missing(height) && magnitude(in_256ths(height, scale)) > max_shot_height) {
                return Error{ErrorCode::invalid_argument,
                             name,
                             " at ",
                             Tile{area.x0 + x, area.y0 + y},
                             " is ",
                             in_256ths(height, scale) / 256,
                             " tiles high, and shots allow ",
                             max_shot_height / 256};
            }
        }
    }
    return {};
}

template <class At>
void quantise(Grid<const float, At> heights, float scale, Grid<std::int32_t, At> out) {
    for (std::int32_t y = 0; y < out.height(); ++y) {
        for (std::int32_t x = 0; x < out.width(); ++x) {
            const float height = heights.value_or({x, y}, 0);
            out[{x, y}] = is_missing(height) ? missing_256ths : nearest_whole(in_256ths(height, scale));
        }
    }
}

} // namespace detail::inline ELEVATION_ISA::shots

ELEVATION_API Status quantise_smooth(const Surface& surface, CornerGrid<std::int32_t> smooth_256ths,
                                     Grid<std::int32_t> centres_256ths, Rect area) {
    ELEVATION_TRY(validate(surface));
    ELEVATION_TRY(detail::require_grid("smooth_256ths", smooth_256ths, surface.size().corners()));
    ELEVATION_TRY(detail::allow_grid("centres_256ths", centres_256ths, surface.size()));
    ELEVATION_TRY(detail::require_own_grid("centres_256ths", centres_256ths, "smooth_256ths", smooth_256ths));
    if (!centres_256ths.empty() && surface.centres.empty()) {
        return Error{ErrorCode::size_mismatch,
                     "centres_256ths must be absent, since the surface has no centre heights"};
    }
    const Rect tiles = area.clipped(Rect::of(surface.size()));
    const float scale = surface.smooth_scale;
    ELEVATION_TRY(detail::shots::require_quantisable("smooth", surface.smooth, scale, tiles));
    ELEVATION_TRY(
        detail::shots::require_quantisable("centres", surface.centres, scale, centres_256ths.empty() ? Rect{} : tiles));
    detail::shots::quantise(surface.smooth.window(tiles), scale, smooth_256ths.window(tiles));
    detail::shots::quantise(surface.centres.window(tiles), scale, centres_256ths.window(tiles));
    return {};
}

ELEVATION_API Result<ShotGround> shot_ground_of(const Surface& surface, CornerGrid<const std::int32_t> smooth_256ths,
                                                Grid<const std::int32_t> centres_256ths) {
    ELEVATION_TRY(validate(surface));
    // A map with no levels may have any `tier_height`.
    const float tier_height = surface.tiers.level.empty() ? 1 : surface.tier_height;
    ELEVATION_TRY(detail::require_between("tier_height", tier_height, 1.0 / 256, 128));
    const ShotGround ground{surface.tiers, detail::shots::nearest_whole(detail::shots::in_256ths(tier_height, 1)),
                            smooth_256ths, centres_256ths, surface.holes};
    ELEVATION_TRY(validate(ground));
    return ground;
}

} // namespace elevation
