#pragma once

#include <elevation/survey/contours.hpp>

namespace elevation {

struct SvgOptions {
    double pixels_per_tile = 1; ///< Above 0.
    double major_interval = 0;  ///< Metres. Contours at its multiples are drawn heavier. 0: none are.
    double major_base = 0;      ///< The height that those multiples count from, as `ContourOptions::base`.
};

/// A drawing of contours on a map of `tiles`, north up. Each is a path in tiles, with its height in `data-height`
/// and the class `minor` or `major`.
[[nodiscard]] ELEVATION_API Result<Buffer<std::byte>>
encode_svg(const Contours& contours, Size tiles, const SvgOptions& options = {}, Allocator allocator = {});

struct GeoJsonOptions {
    double cell_size = 1; ///< The width of a tile in the file's coordinates; above 0.
    Point2 origin{};      ///< Where the map's south-west corner lies in them.
};

/// A FeatureCollection with a LineString for each contour, and its height in the property `elevation`.
/// It names no coordinate system.
[[nodiscard]] ELEVATION_API Result<Buffer<std::byte>>
encode_geojson(const Contours& contours, const GeoJsonOptions& options = {}, Allocator allocator = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/formats/contour_files.ipp>
#endif
