#pragma once

#include <elevation/core/grid.hpp>
#include <elevation/core/image_origin.hpp>
#include <elevation/core/workspace.hpp>

namespace elevation {
namespace detail {
struct PixelsReader;
} // namespace detail

/// The least and the greatest altitude, in tiles; each within ±1,000,000. Equal bounds give a uniform offset.
struct AltitudeBounds {
    float low = 0;
    float high = 8;
};

/// Altitude from seeded noise, stretched so that its lowest corner lies on one bound and its highest on the other.
/// It has a random stream of its own, so it may share a map's seed, and it is never symmetric.
struct AltitudeNoise {
    std::uint64_t seed = 0;
    AltitudeBounds bounds{};
    double frequency = 0.035; ///< Cells of the noise's lattice per tile; from 0.001 to 0.5.
};

/// One channel of an image, in any of three formats. It owns nothing. `gather` takes a channel out of a colour image.
class Pixels {
public:
    constexpr Pixels() = default;

    template <detail::ConvertsTo<Grid<const std::uint8_t>> Source>
    constexpr Pixels(const Source& from_0_to_255) : bytes_(from_0_to_255) {}

    template <detail::ConvertsTo<Grid<const std::uint16_t>> Source>
    constexpr Pixels(const Source& from_0_to_65535) : words_(from_0_to_65535) {}

    /// A value outside the range is an error.
    template <detail::ConvertsTo<Grid<const float>> Source>
    constexpr Pixels(const Source& from_0_to_1) : floats_(from_0_to_1) {}

private:
    friend struct detail::PixelsReader;

    Grid<const std::uint8_t> bytes_{};
    Grid<const std::uint16_t> words_{};
    Grid<const float> floats_{};
};

/// Altitude from an image, sampled bilinearly. The full range of the pixel format maps linearly onto the bounds,
/// whatever values the image holds.
struct AltitudeImage {
    Pixels pixels{};
    AltitudeBounds bounds{};
    ImageOrigin origin = ImageOrigin::bottom_left;

    /// The tiles that the image is stretched over, whatever its aspect; by default the map. Its outermost pixels lie
    /// on the footprint's edge, and hold beyond it.
    std::optional<Rect> footprint{};
};

/// Writes the raw field to each corner of a map, in tiles, with the same bits on every back end.
/// `Altitude::create` does this into memory of its own.
[[nodiscard]] ELEVATION_API Status fill_altitude(const AltitudeNoise& noise, CornerGrid<float> out,
                                                 Workspace& workspace);
[[nodiscard]] ELEVATION_API Status fill_altitude(const AltitudeImage& image, CornerGrid<float> out,
                                                 Workspace& workspace);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/altitude/altitude_sources.ipp>
#endif
