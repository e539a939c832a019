#pragma once

#include <elevation/core/missing.hpp>
#include <elevation/core/samples.hpp>
#include <elevation/core/workspace.hpp>

namespace elevation {

/// Writes the slope at each sample in percent (100 is 45°), by Horn's method. `cell_size` is the distance between
/// samples in the unit of `heights`: metres, throughout the survey.
///
/// A missing height has a missing slope. Beside one, and on the border, the slope comes from the neighbours that
/// exist, so a plane has one slope everywhere. Only the tiles of `area` are written. Of corners, that is the
/// south-west one of each, and those on the map's north and east edges with its last tiles. Allocates nothing.
[[nodiscard]] ELEVATION_API Status measure_slope(Samples<const float> heights, double cell_size, Samples<float> out,
                                                 Workspace& workspace, Rect area = everywhere);

/// Follows an edit to the tiles of `dirty`, and returns the tiles that it wrote again.
[[nodiscard]] ELEVATION_API Result<Rect> update_slope(Samples<const float> heights, double cell_size, Rect dirty,
                                                      Samples<float> out, Workspace& workspace);

/// How hard ground is to build on. The numbers never change.
enum class SlopeClass : std::uint8_t {
    flat = 0,        ///< Under 5%.
    moderate = 1,    ///< Up to 10%.
    challenging = 2, ///< Up to 15%.
    severe = 3,      ///< Above 15%.
    missing = 4,     ///< No ground.
};

[[nodiscard]] constexpr SlopeClass slope_class(float percent) {
    if (is_missing(percent)) {
        return SlopeClass::missing;
    }
    if (percent < 5) {
        return SlopeClass::flat;
    }
    if (percent <= 10) {
        return SlopeClass::moderate;
    }
    return percent <= 15 ? SlopeClass::challenging : SlopeClass::severe;
}

/// The enumerator's own name, such as "moderate".
[[nodiscard]] ELEVATION_API const char* name_of(SlopeClass kind);

/// Red, green, blue and alpha in sRGB: green, yellow, orange and red, and clear for `missing`.
[[nodiscard]] constexpr std::array<std::uint8_t, 4> colour_of(SlopeClass kind) {
    switch (kind) {
    case SlopeClass::flat: return {34, 195, 88, 255};         // hsl(140, 70%, 45%)
    case SlopeClass::moderate: return {249, 208, 6, 255};     // hsl(50, 95%, 50%)
    case SlopeClass::challenging: return {249, 125, 16, 255}; // hsl(28, 95%, 52%)
    case SlopeClass::severe: return {232, 48, 48, 255};       // hsl(0, 80%, 55%)
    default: return {};
    }
}

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/survey/slope.ipp>
#endif
