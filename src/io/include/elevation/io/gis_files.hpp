#pragma once

// Files that a GIS opens in the right place. A place with a coordinate system needs a build with ELEVATION_PROJ, and
// is otherwise refused as `unsupported`.

#include <elevation/core/map.hpp>
#include <elevation/formats/asc.hpp>
#include <elevation/io/config.hpp>
#include <elevation/survey/contours.hpp>

namespace elevation {

/// The place to give the writers below: the map's own, in WGS 84 if it lies in degrees of no named system. A map that
/// has none, or one in an unknown unit, lies at (0, 0) with steps of its cell size, or else of 1.
[[nodiscard]] ELEVATION_IO_API Result<Georeference> georeference_of(const Map& map, Allocator allocator = {});

/// A GeoTIFF of 32-bit floats, which read back exactly. Missing heights are NaN, its no-data value. If `place` has a
/// system, the heights must be metres, and the file says so whatever the system's vertical unit was. Samples at
/// corners are then marked as points, and those of tiles as areas.
[[nodiscard]] ELEVATION_IO_API Result<Buffer<std::byte>>
encode_geotiff(Samples<const float> heights, const Georeference& place, Allocator allocator = {});

/// Writes an ESRI ASCII grid in its place, and its system, if it has one, to a `.prj` of the same name. The heights are
/// as for `encode_geotiff`. If either file cannot be replaced, both stay as they were.
[[nodiscard]] ELEVATION_IO_API Status save_asc(std::string_view path, Samples<const float> heights,
                                               const Georeference& place, Allocator allocator = {});

/// As `encode_geojson`, in the form of RFC 7946: longitude and latitude on WGS 84, to 8 decimals, with no `crs`.
/// A contour that crosses the antimeridian is cut there, into a MultiLineString. `place` must have a system on Earth.
[[nodiscard]] ELEVATION_IO_API Result<Buffer<std::byte>>
encode_wgs84_geojson(const Contours& contours, const Georeference& place, Allocator allocator = {});

namespace detail {

// The steps of `save_asc`, for a grid of any type.

[[nodiscard]] ELEVATION_IO_API AscOptions asc_options_of(const Georeference& place);

/// Empty if `place` has no system.
[[nodiscard]] ELEVATION_IO_API Result<Buffer<std::byte>> encode_prj(const Georeference& place, Allocator allocator);

/// Writes no `.prj` if `prj` is empty.
[[nodiscard]] ELEVATION_IO_API Status write_asc_and_prj(std::string_view path, const Result<Buffer<std::byte>>& grid,
                                                        std::span<const std::byte> prj, Allocator allocator);

} // namespace detail
} // namespace elevation
