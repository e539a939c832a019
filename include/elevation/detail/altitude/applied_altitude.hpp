#pragma once

// A height that still equals its relief plus its offset is untouched, and goes back to the relief's very bits.
// Any other was edited while the altitude lay under it, and only loses the offset.

#include <elevation/core/map.hpp>
#include <elevation/core/missing.hpp>
#include <elevation/core/validate.hpp>

namespace elevation::detail::inline ELEVATION_ISA::applied {

inline float lifted(float relief, float offset) { return is_missing(relief) ? relief : relief + offset; }

/// Whether the height was edited.
inline bool lower(float& height, float relief, float offset) {
    const bool edited =
        detail::same_bits<std::uint32_t>(height) != detail::same_bits<std::uint32_t>(lifted(relief, offset));
    height = edited ? lifted(height, -offset) : relief;
    return edited;
}

/// The middle of a tile lies on the diagonal that splits it.
inline float centre_offset(CornerGrid<const float> offsets, Tile tile) {
    return static_cast<float>((double{offsets[{tile.x, tile.y}]} + offsets[{tile.x + 1, tile.y + 1}]) / 2);
}

inline Status require_sound(const Map& map) {
    ELEVATION_TRY(validate(map.surface()));
    ELEVATION_TRY(allow_grid("altitude.offsets", map.altitude.offsets.grid(), map.size.corners()));
    ELEVATION_TRY(allow_grid("the relief under the altitude", map.altitude.internal.smooth.grid(), map.size.corners()));
    return allow_grid("the centres under the altitude", map.altitude.internal.centres.grid(), map.size);
}

/// Takes `altitude` out of a map's heights, and gives the recipe that they then have.
inline std::optional<SmoothRecipe> lower_all(const AppliedAltitude& altitude, CornerLayer<float>& smooth,
                                             Layer<float>& centres) {
    const Size size = smooth.size();
    bool edited = smooth.empty();
    for (std::int32_t y = 0; y < size.height; ++y) {
        for (std::int32_t x = 0; x < size.width; ++x) {
            edited |=
                lower(smooth[{x, y}], altitude.internal.smooth.grid().value_or({x, y}, 0), altitude.offsets[{x, y}]);
        }
    }
    for (std::int32_t y = 0; y < centres.size().height; ++y) {
        for (std::int32_t x = 0; x < centres.size().width; ++x) {
            lower(centres[{x, y}], altitude.internal.centres.grid().value_or({x, y}, 0),
                  centre_offset(altitude.offsets, {x, y}));
        }
    }
    if (!edited && altitude.internal.smooth.empty()) {
        smooth = {};
    }
    return edited ? std::nullopt : altitude.internal.recipe;
}

/// `smooth` is allocated, and `centres` are wherever the relief has them.
inline void lift_all(const AppliedAltitude& altitude, CornerGrid<float> smooth, Grid<float> centres) {
    for (std::int32_t y = 0; y < smooth.height(); ++y) {
        for (std::int32_t x = 0; x < smooth.width(); ++x) {
            smooth[{x, y}] = lifted(altitude.internal.smooth.grid().value_or({x, y}, 0), altitude.offsets[{x, y}]);
        }
    }
    for (std::int32_t y = 0; y < centres.height(); ++y) {
        for (std::int32_t x = 0; x < centres.width(); ++x) {
            centres[{x, y}] = lifted(altitude.internal.centres[{x, y}], centre_offset(altitude.offsets, {x, y}));
        }
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA::applied
